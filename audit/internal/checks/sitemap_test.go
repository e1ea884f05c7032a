package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

// sitemapXML lists addresses under a root element. A "~" in one stands for the site's origin.
func sitemapXML(root, entry string, locs ...string) string {
	text := "<" + root + ">"
	for _, loc := range locs {
		text += "<" + entry + "><loc>" + strings.Replace(loc, "~", origin, 1) + "</loc></" + entry + ">"
	}
	return text + "</" + root + ">"
}

func urlset(locs ...string) string { return sitemapXML("urlset", "url", locs...) }

// withLastmod dates the first n entries of a urlset.
func withLastmod(body string, n int) string {
	return strings.Replace(body, "</loc></url>", "</loc><lastmod>2026</lastmod></url>", n)
}

func mainSitemap(status int, body string) *evidence.Fetch {
	return served(evidence.ForSitemap, sitemap.Conventional, "/sitemap.xml", status, body)
}

// sitemapCase is a visit's fetches, and the wants of [expectAll] for the sitemap checks.
type sitemapCase struct {
	fetches fetches
	wants   string
}

func expectOfSitemaps(t *testing.T, cases map[string]sitemapCase) {
	t.Helper()
	for name, c := range cases {
		t.Run(name, func(t *testing.T) { expectAll(t, visitOf(finding.Ecommerce, c.fetches...), "sitemap.", c.wants) })
	}
}

func TestASingleSitemap(t *testing.T) {
	file := func(body string) fetches { return fetches{mainSitemap(200, body)} }
	good := withLastmod(urlset("~/products/a", "http://www.example.test/b", "~/c", "~/d"), 3)
	unfinished := strings.TrimSuffix(urlset("~/a", "~/b"), "</url></urlset>")

	expectOfSitemaps(t, map[string]sitemapCase{
		"good":        {file(good), "present:pass valid:pass=4 lastmod:pass=0.75 products:pass"},
		"half dated":  {file(withLastmod(urlset("~/a", "~/b"), 1)), "lastmod:fail=0.5 products:fail/absent"},
		"missing":     {fetches{mainSitemap(404, "")}, "present:fail/absent valid:fail/absent products:fail/absent"},
		"a page":      {file("<!doctype html><title>Home</title>"), "present:fail/soft_404 valid:fail/soft_404"},
		"broken":      {file("<urlset><url><lo"), "present:fail/malformed"},
		"broken gzip": {file("\x1f\x8b\x08 is all that is left"), "present:fail/malformed"},
		"repairable":  {file(urlset("~/a?b&c")), "present:pass valid:fail/malformed"},
		"relative":    {file(urlset("~/a", "/b")), "present:pass valid:fail/malformed"},
		"elsewhere":   {file(urlset("https://example.test.other.test/products/a")), "valid:fail/off_site products:fail"},
		"empty":       {file(urlset()), "present:pass valid:fail/absent"},
		"cut":         {fetches{cut(mainSitemap(200, unfinished))}, "valid:pass=1 lastmod:fail=0 products:skip/too_large"},
	})
}

func TestSitemapsAtSeveralPaths(t *testing.T) {
	declared := func(status int) *evidence.Fetch {
		return served(evidence.ForSitemap, sitemap.Declared, "/map.xml", status, "")
	}
	troubledGuess := served(evidence.ForSitemap, sitemap.Conventional, "/wp-sitemap.xml", 502, "")
	refusedGuess := served(evidence.ForSitemap, sitemap.Conventional, "/wp-sitemap.xml", 403, "")

	expectOfSitemaps(t, map[string]sitemapCase{
		"a guess is refused":      {fetches{mainSitemap(404, ""), refusedGuess}, "present:fail/absent"},
		"a guess is in trouble":   {fetches{mainSitemap(404, ""), troubledGuess}, "present:skip/server_error"},
		"dates may be unseen":     {fetches{declared(503), mainSitemap(200, urlset("~/a"))}, "valid:pass lastmod:skip/server_error"},
		"the declared is refused": {fetches{declared(403), mainSitemap(404, "")}, "present:skip/refused valid:skip/refused"},
		"the declared is gone":    {fetches{declared(404), mainSitemap(200, urlset("~/a"))}, "present:pass valid:pass=1"},
		"one file, reached twice": {fetches{mainSitemap(200, urlset("~/a")), mainSitemap(200, urlset("~/a"))}, "valid:pass=1"},
	})
}

func TestASitemapIndex(t *testing.T) {
	// indexOf is an index of which one child was requested, and the others were not.
	indexOf := func(child string, status int, body string, others ...string) fetches {
		index := sitemapXML("sitemapindex", "sitemap", append([]string{"~" + child}, others...)...)
		return fetches{mainSitemap(200, index), served(evidence.ForSitemap, origin+"/sitemap.xml", child, status, body)}
	}

	expectOfSitemaps(t, map[string]sitemapCase{
		"a child is unseen":       {indexOf("/1.xml", 503, ""), "present:pass valid:skip/server_error products:skip/server_error"},
		"a child is gone":         {indexOf("/1.xml", 404, ""), "present:pass valid:fail/absent"},
		"a child is unread":       {indexOf("/1.xml", 200, urlset("~/a"), "https://cdn.test/2.xml"), "valid:pass=1 products:skip/budget"},
		"only tags are unread":    {indexOf("/1.xml", 200, urlset("~/a"), "~/tags.xml"), "products:fail"},
		"named for products":      {indexOf("/products.xml", 200, urlset("~/kettle")), "products:pass"},
		"named so, but with none": {indexOf("/products.xml", 200, urlset("~/")), "products:fail"},
	})
}

func TestAStoresSampleShowsThatABareSlugIsAProduct(t *testing.T) {
	sampled := sampledPage("/kettle", "<!doctype html><title>Kettle</title>")
	expectOfSitemaps(t, map[string]sitemapCase{
		"listed":   {fetches{mainSitemap(200, urlset("~/kettle/")), sampled}, "products:pass"},
		"unlisted": {fetches{mainSitemap(200, urlset("~/kettles")), sampled}, "products:fail"},
	})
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
		if got := run(t, visit).Site.Reason; got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestASiteOfWhichNoPageWasAskedSaysSo(t *testing.T) {
	visit := visitOf(finding.Publisher, homePage("<!doctype html><title>Home</title>"),
		served(evidence.ForSitemap, sitemap.Conventional, "/sitemap.xml", 503, ""))
	visit.Settings.PagesPerSite = 0
	if got := run(t, visit).Site.Reason; got != finding.NotSampled {
		t.Errorf("got %s", got)
	}
}
