package checks

import (
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

var speedChecks = []check{{
	Check: finding.Check{
		ID: "page.js_parity", Revision: 1, Class: finding.Heuristic, Collector: finding.Render, Scope: finding.OncePerSite,
		Title:       "The text is there without JavaScript",
		PassesWhen:  "the home page's raw HTML holds 80% of the main text that a browser shows; warn from 50%",
		Unit:        "share",
		Source:      "AgentSpeed methodology, with our own measure",
		Severity:    finding.SeverityHigh,
		Remediation: "Render the main content on the server, or ahead of time: most agents run no JavaScript.",
	},
	site: onRender(jsParity),
}, {
	Check: finding.Check{
		ID: "perf.ttfb", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "The server answers quickly",
		PassesWhen:  "the home page's first byte comes within 800 ms of the request; warn up to 1,800 ms",
		Unit:        "ms",
		Source:      "https://web.dev/articles/ttfb",
		Severity:    finding.SeverityLow,
		Remediation: "Cache the home page, at a CDN if you can, so that it is not built anew for each request.",
	},
	site: onHome(func(_ *site, home sight) verdict {
		took := milliseconds(home.fetch.Last().TTFB)
		return within(took, 800, 1800, "slow").saying("first byte after %.0f ms", took).asRead()
	}),
}, {
	Check: finding.Check{
		ID: "perf.render", Revision: 1, Class: finding.Heuristic, Collector: finding.Render, Scope: finding.OncePerSite,
		Title:       "The page loads quickly in a browser",
		PassesWhen:  "the home page's load event comes within 3 s; warn up to 6 s",
		Unit:        "ms",
		Source:      "AgentSpeed methodology, with our own thresholds",
		Severity:    finding.SeverityLow,
		Remediation: "Defer the scripts, fonts and images that the first screen does not need.",
	},
	site: onRender(func(s *site, _ *page.Page) verdict {
		took := milliseconds(s.Render.Load)
		return within(took, 3000, 6000, "slow").saying("loaded after %.0f ms", took)
	}),
}, {
	Check: finding.Check{
		ID: "perf.weight", Revision: 1, Class: finding.Heuristic, Collector: finding.Render, Scope: finding.OncePerSite,
		Title:       "The page is light",
		PassesWhen:  "a browser receives at most 2 MB for the home page; warn up to 5 MB",
		Unit:        "bytes",
		Source:      "AgentSpeed methodology, with our own thresholds",
		Severity:    finding.SeverityLow,
		Remediation: "Compress and resize images, load video on demand, and drop unused scripts.",
	},
	site: onRender(func(s *site, _ *page.Page) verdict {
		bytes := float64(s.Render.Bytes)
		return within(bytes, 2e6, 5e6, "heavy").saying("%.2f MB received", bytes/1e6)
	}),
}}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// within judges a measure of which less is better.
func within(value, good, fair float64, reason finding.Reason) verdict {
	switch {
	case value <= good:
		return pass("").measuring(value)
	case value <= fair:
		return warn(reason, "").measuring(value)
	}
	return fail(reason, "").measuring(value)
}

// onRender makes a site's check of a function that reads the home page as a browser showed it.
func onRender(judge func(s *site, rendered *page.Page) verdict) func(*site) verdict {
	return func(s *site) verdict {
		switch {
		case s.home.blind != "":
			return s.home.skipped()
		case s.Render == nil:
			return skip(finding.NotCollected)
		case s.Render.Failure != "":
			return skip(s.Render.Failure).saying("the browser could not load the page").quoting(s.Render.Error)
		}
		var v verdict
		if rendered, blind := s.renderedPage(); blind != "" {
			v = skip(blind).saying("the browser was not given the page (HTTP %d)", s.Render.Status)
		} else {
			v = allowForMissingParts(judge(s, rendered), s.Render)
		}
		v.evidence = s.Render.ID
		return v
	}
}

func (s *site) renderedPage() (*page.Page, finding.Reason) {
	shown := s.replies.Read(s.Render)
	if obstacle := shown.Obstacle(); obstacle != "" {
		return nil, obstacle
	}
	if !shown.OK() {
		return nil, finding.NoPage
	}
	rendered, err := shown.Page()
	if err != nil {
		return nil, finding.TooLarge
	}
	return rendered, ""
}

// allowForMissingParts rests on this: the rest of a page could only have made it slower, heavier and more scripted.
func allowForMissingParts(v verdict, render *evidence.Render) verdict {
	switch {
	case render.Cut && v.status != finding.Fail:
		return skip(finding.TooLarge).saying("the page reached a limit of the browser's before it had loaded")
	case render.Cut || render.RefusedHosts > 0:
		return v.atMost(finding.Medium)
	}
	return v
}
