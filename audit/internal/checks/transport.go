package checks

import (
	"bytes"
	"net/http"
	"net/url"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var transportChecks = []check{
	{
		Check: finding.Check{
			ID:         "http.not_found",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.Core,
			Scope:      finding.OncePerSite,
			Title:      "Missing pages say so",
			PassesWhen: "a made-up path gets 404 or 410",
			Source:     "RFC 9110, section 15.5.5",
			Severity:   finding.SeverityMedium,
			Remediation: "Answer unknown paths with status 404, not with 200 or a redirect to the home page, " +
				"so that an agent can tell a wrong guess from a page.",
		},
		judgeSite: judgeNotFound,
	},
	{
		Check: finding.Check{
			ID:         "markdown.negotiation",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.WellKnown,
			Scope:      finding.OncePerSite,
			Title:      "Markdown on request",
			PassesWhen: "the home page answers Accept: text/markdown with Markdown",
			Source:     "RFC 9110, section 12.5.1; RFC 7763",
			Severity:   finding.SeverityLow,
			Remediation: "Answer Accept: text/markdown with a Markdown version of the page, as Content-Type: " +
				"text/markdown and with Vary: Accept.",
		},
		judgeSite: judgeMarkdown,
	},
	{
		Check: finding.Check{
			ID:            "https.enforced",
			Revision:      2,
			Class:         finding.Deterministic,
			Collector:     finding.WellKnown,
			AlsoCollector: finding.Commerce,
			Scope:         finding.OncePerSite,
			Title:         "HTTPS is enforced",
			PassesWhen:    "https works, and plain http redirects to it or refuses connections; warns if both serve the site",
			Source:        "RFC 9110, section 4.2.2; RFC 6797, section 7.2",
			Severity:      finding.SeverityHigh,
			Remediation:   "Serve the site over https with a valid certificate, and redirect every plain http request there.",
		},
		judgeSite: judgeHTTPS,
	},
}

func judgeNotFound(view *visitView) verdict {
	fetched := view.readMadeUpPath()
	switch {
	case fetched.obstacle != "":
		return fetched.skipped()
	case !fetched.ok():
		return pass("HTTP %d", fetched.Status).withEvidence(fetched)
	case fetched.URL.String() != fetched.fetch.URL:
		return fail(finding.Soft404, "a made-up path redirects to a page with HTTP %d", fetched.Status).withEvidence(fetched)
	}
	return fail(finding.Soft404, "a made-up path gets HTTP %d", fetched.Status).withEvidence(fetched)
}

func judgeMarkdown(view *visitView) verdict {
	fetched := view.read(view.Find(evidence.ForMarkdown, ""))
	switch {
	case declinesMediaType(fetched):
		return fail(finding.Absent, "HTTP %d", fetched.Status).withEvidence(fetched)
	case fetched.obstacle != "":
		return fetched.skipped()
	case !fetched.ok():
		return fail(finding.Absent, "HTTP %d", fetched.Status).withEvidence(fetched)
	case fetched.IsHTML():
		return fail(finding.Absent, "the reply is HTML").withEvidence(fetched)
	}

	mediaType := fetched.MediaType()
	body := bytes.TrimSpace(fetched.Text())
	switch {
	case len(body) == 0:
		return fail(finding.Absent, "the reply is empty").basedOn(fetched)
	case mediaType == "text/markdown", mediaType == "text/x-markdown":
		return pass("the reply is Markdown").basedOn(fetched)
	case opensAsMarkdown(body):
		return pass("the reply is Markdown, under another Content-Type").withQuote(mediaType).basedOn(fetched)
	}
	return fail(finding.Absent, "the reply is not Markdown").withQuote(mediaType).withEvidence(fetched)
}

// declinesMediaType reports whether the site itself, and not a wall, says that it has no such format.
func declinesMediaType(fetched fetchView) bool {
	if fetched.Reply == nil || fetched.obstacle == finding.Challenged {
		return false
	}
	return fetched.Status == http.StatusNotAcceptable || fetched.Status == http.StatusUnsupportedMediaType
}

// opensAsMarkdown reports whether a body starts with a heading or front matter.
func opensAsMarkdown(body []byte) bool {
	for _, opening := range []string{"# ", "## ", "---\n", "---\r\n"} {
		if bytes.HasPrefix(body, []byte(opening)) {
			return true
		}
	}
	return false
}

// judgeHTTPS compares the site's two schemes. A site on a port of its own has only one.
func judgeHTTPS(view *visitView) verdict {
	own, err := url.Parse(view.Origin)
	switch {
	case err != nil:
		return skip(finding.NotApplicable)
	case own.Scheme == "http" && own.Port() != "":
		return fail(finding.Absent, "the site's own port speaks plain http")
	case own.Scheme == "http":
		return view.judgePlainSite("https://" + own.Host)
	case view.neverConnected(view.Origin):
		return view.skipForRobotsFetch(view.Origin)
	case own.Port() != "":
		return pass("the site's own port speaks https alone")
	case view.isClosed("http://" + own.Host):
		return pass("plain http is closed")
	case view.neverConnected("http://" + own.Host):
		return view.skipForRobotsFetch("http://" + own.Host).withDetail("plain http neither took nor refused a connection")
	}

	plain := view.read(view.Find(evidence.ForPlainHTTP, ""))
	demandsUpgrade := plain.Reply != nil && plain.Status == http.StatusUpgradeRequired
	switch {
	case redirectsTo(plain, "https"):
		return pass("plain http redirects to https").withEvidence(plain)
	case plain.ok():
		return warn(finding.BothServe, "plain http serves the site too").withEvidence(plain)
	case plain.obstacle == "", demandsUpgrade:
		return pass("plain http serves nothing: HTTP %d", plain.Status).withEvidence(plain)
	}
	return plain.skipped()
}

// judgePlainSite judges a site whose home page is served over plain http.
// For such a site, the fetch of the other scheme is the one over https.
func (view *visitView) judgePlainSite(secureOrigin string) verdict {
	if view.isClosed(secureOrigin) {
		request := view.Find(evidence.ForRobots, secureOrigin)
		return fail(finding.Absent, "https cannot connect").withQuote(request.Error)
	}
	if view.neverConnected(secureOrigin) {
		return view.skipForRobotsFetch(secureOrigin).withDetail("https neither took nor refused a connection")
	}

	secure := view.read(view.Find(evidence.ForPlainHTTP, ""))
	switch {
	case redirectsTo(secure, "http"):
		return fail(finding.Absent, "https redirects to plain http").withEvidence(secure)
	case secure.ok():
		return warn(finding.BothServe, "plain http serves the site too").withEvidence(secure)
	case secure.obstacle == "":
		return fail(finding.Absent, "https serves nothing: HTTP %d", secure.Status).withEvidence(secure)
	}
	return secure.skipped()
}

// neverConnected reports whether an origin took no connection for our first request, which is for robots.txt.
func (view *visitView) neverConnected(origin string) bool {
	request := view.Find(evidence.ForRobots, origin)
	return request != nil && request.NoConnection && request.Last() == nil
}

// isClosed reports whether an origin is known to take no connection: it refused one, or the
// handshake failed. A timeout or a failed look-up shows nothing, since either may be ours.
func (view *visitView) isClosed(origin string) bool {
	if !view.neverConnected(origin) {
		return false
	}
	obstacle := view.robotsObstacle(view.Find(evidence.ForRobots, origin))
	return obstacle == finding.Network || obstacle == finding.TLS
}

// skipForRobotsFetch is the verdict when the request for an origin's robots.txt met an obstacle.
func (view *visitView) skipForRobotsFetch(origin string) verdict {
	return view.read(view.Find(evidence.ForRobots, origin)).skipped()
}

func redirectsTo(fetched fetchView, scheme string) bool {
	if fetched.Reply == nil {
		return false
	}
	target := fetched.RedirectTarget()
	return target != nil && target.Scheme == scheme
}
