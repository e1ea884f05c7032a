package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

func TestSitemapChecks(t *testing.T) {
	type fetches = []*evidence.Fetch
	list := func(root, entry string, locs ...string) string {
		text := "<" + root + ">"
		for _, loc := range locs {
			text += "<" + entry + "><loc>" + strings.Replace(loc, "~", origin, 1) + "</loc></" + entry + ">"
		}
		return text + "</" + root + ">"
	}
	pages := func(locs ...string) string { return list("urlset", "url", locs...) }
	dated := func(body string, n int) string {
		return strings.Replace(body, "</loc></url>", "</loc><lastmod>2026</lastmod></url>", n)
	}
	main := func(status int, body string) *evidence.Fetch {
		return served(evidence.ForSitemap, sitemap.Conventional, "/sitemap.xml", status, body)
	}
	declared := func(status int, body string) *evidence.Fetch {
		return served(evidence.ForSitemap, sitemap.Declared, "/map.xml", status, body)
	}
	index := func(locs ...string) *evidence.Fetch { return main(200, list("sitemapindex", "sitemap", locs...)) }
	child := func(path string, status int, body string) *evidence.Fetch {
		return served(evidence.ForSitemap, origin+"/sitemap.xml", path, status, body)
	}
	for name, test := range map[string]struct {
		fetches fetches
		wants   string
	}{
		"good": {fetches{main(200, dated(pages("~/products/a", "http://www.example.test/b", "~/c", "~/d"), 3))},
			"present:pass valid:pass=4 lastmod:pass=0.75 products:pass"},
		"half dated": {fetches{main(200, dated(pages("~/a", "~/b"), 1))}, "lastmod:fail=0.5 products:fail/absent"},
		"missing":    {fetches{main(404, "")}, "present:fail/absent valid:fail/absent products:fail/absent"},
		"a page":     {fetches{main(200, "<!doctype html><title>Home</title>")}, "present:fail/soft_404 valid:fail/soft_404"},
		"broken":     {fetches{main(200, "<urlset><url><lo")}, "present:fail/malformed"},
		"repairable": {fetches{main(200, pages("~/a?b&c"))}, "present:pass valid:fail/malformed"},
		"relative":   {fetches{main(200, pages("~/a", "/b"))}, "present:pass valid:fail/malformed"},
		"elsewhere":  {fetches{main(200, pages("https://example.test.other.test/products/a"))}, "valid:fail/off_site products:fail"},
		"empty":      {fetches{main(200, pages())}, "present:pass valid:fail/absent"},
		"cut": {fetches{cut(main(200, strings.TrimSuffix(pages("~/a", "~/b"), "</url></urlset>")))},
			"valid:pass=1 lastmod:fail=0 products:skip/too_large"},
		"a guess is refused":       {fetches{main(404, ""), served(evidence.ForSitemap, sitemap.Conventional, "/wp-sitemap.xml", 403, "")}, "present:fail/absent"},
		"the declared is refused":  {fetches{declared(403, ""), main(404, "")}, "present:skip/refused valid:skip/refused"},
		"the declared is gone":     {fetches{declared(404, ""), main(200, pages("~/a"))}, "present:pass valid:pass=1"},
		"a damaged archive":        {fetches{main(200, "\x1f\x8b\x08 is all that is left")}, "present:fail/malformed"},
		"one file, reached twice":  {fetches{main(200, pages("~/a")), main(200, pages("~/a"))}, "valid:pass=1"},
		"a child is unseen":        {fetches{index("~/1.xml"), child("/1.xml", 503, "")}, "present:pass valid:skip/server_error products:skip/server_error"},
		"a child is gone":          {fetches{index("~/1.xml"), child("/1.xml", 404, "")}, "present:pass valid:fail/absent"},
		"a child is unread":        {fetches{index("~/1.xml", "https://cdn.test/2.xml"), child("/1.xml", 200, pages("~/a"))}, "valid:pass=1 products:skip/budget"},
		"only tags are unread":     {fetches{index("~/1.xml", "~/tags.xml"), child("/1.xml", 200, pages("~/a"))}, "products:fail"},
		"named for products":       {fetches{index("~/products.xml"), child("/products.xml", 200, pages("~/kettle"))}, "products:pass"},
		"named so, but with none":  {fetches{index("~/products.xml"), child("/products.xml", 200, pages("~/"))}, "products:fail"},
		"a sampled bare slug":      {fetches{main(200, pages("~/kettle/")), sampledPage("/kettle", "<!doctype html><title>Kettle</title>")}, "products:pass"},
		"a sampled page, unlisted": {fetches{main(200, pages("~/kettles")), sampledPage("/kettle", "<!doctype html><title>Kettle</title>")}, "products:fail"},
	} {
		t.Run(name, func(t *testing.T) { expectAll(t, visitOf(finding.Ecommerce, test.fetches...), "sitemap.", test.wants) })
	}
}

func TestOnlyASitemapThatMattersIsWhyNoPageWasRead(t *testing.T) {
	for _, test := range []struct {
		mainStatus  int
		topic, path string // of a second sitemap, which is refused
		want        finding.Reason
	}{
		{404, sitemap.Conventional, "/wp-sitemap.xml", finding.NoCandidates},
		{503, sitemap.Conventional, "/wp-sitemap.xml", finding.ServerError},
		{404, sitemap.Declared, "/map.xml", finding.Refused},
		{200, origin + "/sitemap.xml", "/posts.xml", finding.Refused},
		{200, origin + "/sitemap.xml", "/tags.xml", finding.NoCandidates},
	} {
		visit := visitOf(finding.Publisher, homePage("<!doctype html><title>Home</title>"),
			served(evidence.ForSitemap, sitemap.Conventional, "/sitemap.xml", test.mainStatus, "<sitemapindex></sitemapindex>"),
			served(evidence.ForSitemap, test.topic, test.path, 403, ""))
		if got := Run(visit, &reply.Cache{}).Site.Reason; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}
