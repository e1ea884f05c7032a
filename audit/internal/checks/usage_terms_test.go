package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestLicenceOnAPage(t *testing.T) {
	withNoFiles := func(page *evidence.Fetch) fetches {
		return fetches{robotsReply(404, ""), document("/.well-known/tdmrep.json", 404, ""), page}
	}
	home := func(markup string, headers ...string) fetches {
		return withNoFiles(homePage("<!doctype html>"+markup, headers...))
	}

	expectEach(t, "licence.declared", []verdictCase{
		{"a TDMRep header", "pass", home("", "TDM-Reservation", "0")},
		{"a TDMRep meta tag", "pass", home(`<meta name=TDM-Reservation content=" 1">`)},
		{"on an article", "pass", withNoFiles(sampledPage("/a", `<!doctype html><meta name=tdm-reservation content=1>`))},
		{"another value", "fail/malformed", home("", "tdm-reservation", "yes")},
		{"an RSL link", "pass", home(`<link rel=license type=application/rsl+xml href=/terms.xml>`)},
		{"an RSL Link header", "pass", home("", "Link", `</terms.xml>; rel="license"; type="application/rsl+xml"`)},
		{"embedded RSL", "pass", home(`<script type="application/rsl+xml"><rsl><content url="/"/></rsl></script>`)},
		{"a licence for people", "fail/absent", home(`<link rel=license href=https://commons.test/by/4.0/>`)},
		{"the home page unseen", "skip/timeout", withNoFiles(failed(evidence.ForHome, "", "/", finding.Timeout))},
	})
}

func TestContentSignalsInAHeader(t *testing.T) {
	home := func(robotsStatus int, headers ...string) fetches {
		return fetches{robotsReply(robotsStatus, ""), homePage("<!doctype html>", headers...)}
	}
	expectEach(t, "robots.content_signals", []verdictCase{
		{"Content-Usage", "pass", home(404, "Content-Usage", "other=1", "Content-Usage", "train-ai=n")},
		{"Content-Signal, with robots.txt unseen", "pass", home(403, "Content-Signal", "ai-train=no")},
		{"no known preference", "fail/absent", home(404, "Content-Usage", "train-ai=maybe")},
		{"robots.txt unseen", "skip/refused", home(403)},
	})
}
