package checks

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

var transportChecks = []check{
	{Check: finding.Check{
		ID: "http.not_found", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Missing pages say so",
		PassesWhen:  "a made-up path gets 404 or 410",
		Source:      "RFC 9110, section 15.5.5",
		Severity:    finding.SeverityMedium,
		Remediation: "Answer unknown paths with status 404, not with 200 or a redirect to the home page, so that an agent can tell a wrong guess from a page.",
	}, site: judgeNotFound},
	{Check: finding.Check{
		ID: "markdown.negotiation", Revision: 1, Class: finding.Deterministic, Collector: finding.WellKnown, Scope: finding.OncePerSite,
		Title:       "Markdown on request",
		PassesWhen:  "the home page answers Accept: text/markdown with Markdown",
		Source:      "RFC 9110, section 12.5.1; RFC 7763",
		Severity:    finding.SeverityLow,
		Remediation: "Answer Accept: text/markdown with a Markdown version of the page, as Content-Type: text/markdown and with Vary: Accept.",
	}, site: judgeMarkdown},
	{Check: finding.Check{
		ID: "https.enforced", Revision: 1, Class: finding.Deterministic, Collector: finding.WellKnown, AlsoCollector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "HTTPS is enforced",
		PassesWhen:  "https works, and plain http redirects to it or is closed; warns if both serve the site",
		Source:      "RFC 9110, section 4.2.2; RFC 6797, section 7.2",
		Severity:    finding.SeverityHigh,
		Remediation: "Serve the site over https with a valid certificate, and redirect every plain http request there.",
	}, site: judgeHTTPS},
}

func judgeNotFound(s *site) verdict {
	seen := s.look(s.Find(evidence.ForNotFound, ""))
	switch {
	case seen.blind != "":
		return seen.skipped()
	case !seen.ok():
		return pass("HTTP %d", seen.Status).citing(seen)
	case seen.URL.String() != seen.fetch.URL:
		return fail(finding.Soft404, "a made-up path redirects to a page with HTTP %d", seen.Status).citing(seen)
	}
	return fail(finding.Soft404, "a made-up path gets HTTP %d", seen.Status).citing(seen)
}

func judgeMarkdown(s *site) verdict {
	seen := s.look(s.Find(evidence.ForMarkdown, ""))
	switch {
	case seen.Reply != nil && seen.blind != finding.Challenged && (seen.Status == http.StatusNotAcceptable || seen.Status == http.StatusUnsupportedMediaType):
		return fail(finding.Absent, "HTTP %d", seen.Status).citing(seen)
	case seen.blind != "":
		return seen.skipped()
	case !seen.ok():
		return fail(finding.Absent, "HTTP %d", seen.Status).citing(seen)
	case seen.IsHTML():
		return fail(finding.Absent, "the reply is HTML").citing(seen)
	}
	mediaType := seen.MediaType()
	switch body := bytes.TrimSpace(seen.Text()); {
	case len(body) == 0:
		return fail(finding.Absent, "the reply is empty").from(seen)
	case mediaType == "text/markdown", mediaType == "text/x-markdown":
		return pass("the reply is Markdown").from(seen)
	case opensAsMarkdown(body):
		return pass("the reply is Markdown, under another Content-Type").quoting(mediaType).from(seen)
	}
	return fail(finding.Absent, "the reply is not Markdown").quoting(mediaType).citing(seen)
}

// opensAsMarkdown looks for a heading or front matter.
func opensAsMarkdown(body []byte) bool {
	return slices.ContainsFunc([]string{"# ", "## ", "---\n", "---\r\n"}, func(opening string) bool { return bytes.HasPrefix(body, []byte(opening)) })
}

func judgeHTTPS(s *site) verdict {
	own, err := url.Parse(s.Origin)
	switch {
	case err != nil:
		return skip(finding.NotApplicable)
	case own.Scheme == "http" && own.Port() != "":
		return fail(finding.Absent, "the site's own port speaks plain http")
	case own.Scheme == "http":
		return s.judgePlainSite(own.Host)
	case s.neverConnected(s.Origin):
		return s.look(s.Find(evidence.ForRobots, s.Origin)).skipped()
	case own.Port() != "":
		return pass("the site's own port speaks https alone")
	case s.neverConnected("http://" + own.Host):
		return pass("plain http is closed")
	}
	plain := s.look(s.Find(evidence.ForPlainHTTP, ""))
	switch {
	case redirectsTo(plain, "https"):
		return pass("plain http redirects to https").citing(plain)
	case plain.ok():
		return warn("both_serve", "plain http serves the site too").citing(plain)
	case plain.blind == "", plain.Reply != nil && plain.Status == http.StatusUpgradeRequired:
		return pass("plain http serves nothing: HTTP %d", plain.Status).citing(plain)
	}
	return plain.skipped()
}

// judgePlainSite judges a site whose home page is served over plain http.
func (s *site) judgePlainSite(host string) verdict {
	if s.neverConnected("https://" + host) {
		return fail(finding.Absent, "https cannot connect").quoting(s.Find(evidence.ForRobots, "https://"+host).Error)
	}
	secure := s.look(s.Find(evidence.ForPlainHTTP, ""))
	switch {
	case redirectsTo(secure, "http"):
		return fail(finding.Absent, "https redirects to plain http").citing(secure)
	case secure.ok():
		return warn("both_serve", "plain http serves the site too").citing(secure)
	case secure.blind == "":
		return fail(finding.Absent, "https serves nothing: HTTP %d", secure.Status).citing(secure)
	}
	return secure.skipped()
}

// neverConnected reports whether an origin took no connection for our first request, which is for robots.txt.
func (s *site) neverConnected(origin string) bool {
	knock := s.Find(evidence.ForRobots, origin)
	return knock != nil && knock.NoConnection && knock.Last() == nil
}

func redirectsTo(seen sight, scheme string) bool {
	if seen.Reply == nil || seen.Status/100 != 3 {
		return false
	}
	target := address.Resolve(seen.URL, seen.Header.Get("Location"))
	return target != nil && target.Scheme == scheme
}
