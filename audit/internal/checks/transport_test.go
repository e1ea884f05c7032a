package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestMadeUpPath(t *testing.T) {
	answered := func(status int) fetches {
		return fetches{served(evidence.ForNotFound, "", "/made-up", status, "Sorry")}
	}
	expectEach(t, "http.not_found", []verdictCase{
		{"404", "pass", answered(404)},
		{"410", "pass", answered(410)},
		{"200", "fail/soft_404", answered(200)},
		{"403", "skip/refused", answered(403)},
	})
}

func TestMarkdownNegotiation(t *testing.T) {
	answered := func(status int, mediaType, body string) fetches {
		return fetches{served(evidence.ForMarkdown, "", "/", status, body, "Content-Type", mediaType)}
	}
	expectEach(t, "markdown.negotiation", []verdictCase{
		{"Markdown", "pass", answered(200, "text/Markdown; charset=utf-8", "Welcome.")},
		{"the wrong type", "pass", answered(200, "text/plain", "---\ntitle: Home\n---\n")},
		{"HTML called Markdown", "fail/absent", answered(200, "text/markdown", "<!doctype html><h1>Home</h1>")},
		{"empty", "fail/absent", answered(200, "text/markdown", " ")},
		{"JSON", "fail/absent", answered(200, "application/json", `{"page":"home"}`)},
		{"not acceptable", "fail/absent", answered(406, "text/plain", "")},
		{"refused", "skip/refused", answered(403, "text/plain", "")},
	})
}

func TestHTTPSEnforced(t *testing.T) {
	const plainOrigin = "http://example.test"
	otherScheme := func(status int, location string) *evidence.Fetch {
		return served(evidence.ForPlainHTTP, "", "/", status, "Home", "Location", location)
	}
	for _, c := range []struct {
		origin string
		fetch  *evidence.Fetch
		want   string
	}{
		{origin, otherScheme(301, origin+"/"), "pass"},
		{origin, notConnected(plainOrigin, finding.Network), "pass"},
		{origin, notConnected(plainOrigin, finding.Timeout), "skip/timeout"},
		{origin, notConnected(plainOrigin, finding.DNS), "skip/dns"},
		{origin, otherScheme(404, ""), "pass"},
		{origin, otherScheme(200, ""), "warn/both_serve"},
		{origin, otherScheme(503, ""), "skip/server_error"},
		{origin, otherScheme(301, plainOrigin+"/"), "skip/redirects"},
		{origin, failed(evidence.ForPlainHTTP, "", "/", finding.Timeout), "skip/timeout"},
		{origin + ":8443", homePage(""), "pass"},
		{plainOrigin, notConnected(origin, finding.Network), "fail/absent"},
		{plainOrigin, notConnected(origin, finding.TLS), "fail/absent"},
		{plainOrigin, notConnected(origin, finding.Timeout), "skip/timeout"},
		{plainOrigin, otherScheme(302, plainOrigin+"/"), "fail/absent"},
		{plainOrigin, otherScheme(200, ""), "warn/both_serve"},
		{plainOrigin + ":8080", homePage(""), "fail/absent"},
	} {
		visit := visitOf(finding.Publisher, c.fetch)
		visit.Origin = c.origin
		expect(t, visit, "https.enforced", c.want)
	}
}
