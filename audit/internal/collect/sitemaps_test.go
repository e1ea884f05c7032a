package collect

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestEveryDeclaredSitemapCountsWhateverTheSeed(t *testing.T) {
	stories := numbered("/2026/05/story-%d", 2*enoughCandidates)
	site := fakeSite{
		"/robots.txt": "Sitemap: ~/a.txt\nSitemap: ~/b.xml\nSitemap: ~/c.txt",
		"/a.txt":      each("~%s\n", stories),
		"/b.xml":      indexOf("/dated.xml"),
		"/c.txt":      each("~%s/\n", stories),
		"/dated.xml":  strings.ReplaceAll(urlset(stories...), "</loc>", "</loc><lastmod>2026-05-01</lastmod>"),
	}
	for seed := range int64(6) {
		visit := serve(t, site, finding.Publisher)
		visit.Settings.Seed = seed
		pin(visit, "/")
		auditOf(t, visit, loopbackOptions()).expect(t, "sitemap.lastmod pass=1", "sitemap.valid pass=200")
	}
}

func TestSitemapsInAListOfPagesAreFollowed(t *testing.T) {
	for list, want := range map[string]string{
		urlset("/maps/1.xml?from=1"):            "sitemap.valid pass=1",
		"~/maps/1.xml?from=1\n":                 "sitemap.valid pass=1",
		urlset("/sitemap", "/sitemap-2.xml.gz"): "sitemap.valid pass=2",
	} {
		site := fakeSite{"/sitemap.xml": list, "/maps/1.xml?from=1": urlset("/products/a"), "/sitemap-2.xml.gz": urlset("/products/a")}
		auditOf(t, serve(t, site, finding.Ecommerce), loopbackOptions()).expect(t, want, "sitemap.products pass")
	}
}
