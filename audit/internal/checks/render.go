package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// renderJudge gives a verdict on the home page as a browser showed it.
type renderJudge func(view *visitView, rendered *page.Page) verdict

// onRender makes a site's judge of a function that needs both the raw home page and the browser's.
func onRender(judge renderJudge) siteJudge {
	return func(view *visitView) verdict {
		render := view.Render
		switch {
		case view.home.obstacle != "":
			return view.home.skipped()
		case render == nil:
			return skip(finding.NotCollected)
		case render.Failure != "":
			return skip(render.Failure).withDetail("the browser could not load the page").withQuote(render.Error)
		}

		var v verdict
		rendered, obstacle := parsePage(view.replies.Read(render))
		if obstacle != "" {
			v = skip(obstacle).withDetail("the browser was not given the page (HTTP %d)", render.Status)
		} else {
			v = allowForMissingParts(judge(view, rendered), render)
		}
		v.evidence = render.ID
		return v
	}
}

// allowForMissingParts weakens a verdict on a page that the browser did not load whole. A fail
// stands, because the missing parts could only have made the page slower, heavier and more scripted.
func allowForMissingParts(v verdict, render *evidence.Render) verdict {
	switch {
	case render.Cut && v.status != finding.Fail:
		return skip(finding.TooLarge).withDetail("the page reached a limit of the browser's before it had loaded")
	case render.Cut || render.RefusedHosts > 0:
		return v.capConfidence(finding.Medium)
	}
	return v
}
