package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const (
	signInPage = `<!doctype html><title>Sign in</title><form><input type=password><button>Go</button></form>`
	parkedPage = `<!doctype html><h1>This domain is for sale</h1><a href="/buy">Buy now</a>`
)

var openPage = "<!doctype html><title>Tides</title><p>" + strings.Repeat("The tide came in. ", 30)

func TestPlaceholderSiteHasOnlySkips(t *testing.T) {
	result := run(t, visitOf(finding.Ecommerce, homePage(parkedPage), robotsReply(200, "User-agent: *\nAllow: /")))

	if result.Site.Reason != finding.Placeholder {
		t.Errorf("the site's reason is %q", result.Site.Reason)
	}
	for _, f := range result.Findings {
		if f.Status != finding.Skip || f.Reason != finding.Placeholder {
			t.Errorf("%s is %s/%s", f.Check, f.Status, f.Reason)
		}
	}
}

func TestOnePlaceholderPageIsNoPlaceholderSite(t *testing.T) {
	for name, made := range map[string]fetches{
		"an inner page":                 {homePage(openPage), sampledPage("/a", parkedPage)},
		"a home page with pages behind": {homePage(parkedPage), sampledPage("/a", openPage)},
	} {
		if site := run(t, visitOf(finding.Publisher, made...)).Site; site.Reason == finding.Placeholder {
			t.Errorf("%s makes the site a placeholder", name)
		}
	}
}

func TestSignInPageAtUnknownPaths(t *testing.T) {
	behind := func(home string) *evidence.Visit {
		return visitOf(finding.Ecommerce,
			homePage(home),
			served(evidence.ForNotFound, "", "/made-up", 200, signInPage),
			document("/llms.txt", 200, signInPage),
			served(evidence.ForPolicy, "returns", "/returns", 200, signInPage),
		)
	}
	for _, id := range []string{"llms.present", "http.not_found", "policy.returns"} {
		expect(t, behind(openPage), id, "fail/soft_404")
		expect(t, behind(signInPage), id, "skip/gated")
	}
}

func TestEvidenceOfAWallsHostIsNotJudged(t *testing.T) {
	const gate = "https://login.group.test"
	home := served(evidence.ForHome, "", "/", 302, "", "Location", gate+"/")
	last := homePage(signInPage).Last()
	last.URL = gate + "/"
	home.Hops = append(home.Hops, last)

	visit := visitOf(finding.Publisher, home, document("/llms.txt", 404, ""))
	expect(t, visit, "llms.present", "fail/absent")
	visit.Origin = gate
	expect(t, visit, "llms.present", "skip/gated")
}

func TestRefreshThatWasNotFollowed(t *testing.T) {
	const stub = `<!doctype html><meta http-equiv=refresh content="0; url=https://example.test/en/">`
	plain := served(evidence.ForPlainHTTP, "", "/", 200, stub)
	plain.Last().URL = "http://example.test/"
	visit := visitOf(finding.Publisher, homePage(stub), document("/llms.txt", 200, stub), plain)

	expect(t, visit, "feed.present", "skip/redirects")
	expect(t, visit, "llms.present", "fail/soft_404")
	expect(t, visit, "https.enforced", "pass")
}

func TestPinnedFileIsNoPage(t *testing.T) {
	result := run(t, visitOf(finding.Publisher, homePage(openPage), sampledPage("/report", "%PDF-1.7", "Content-Type", "application/pdf")))
	if result.Site.Pages != 0 || result.Site.Reason != finding.NoPage {
		t.Errorf("%d pages were read, for the reason %q", result.Site.Pages, result.Site.Reason)
	}
}
