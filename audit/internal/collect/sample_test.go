package collect

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var (
	threeStories = numbered("/2026/05/story-%d", 3)
	bareSlugs    = []string{"/kettle.html", "/mug/", "/чайник"}
)

// sampleCase is an invented site, and the paths of its sample.
type sampleCase struct {
	site fakeSite
	want []string
}

func testSamples(t *testing.T, vertical finding.Vertical, cases map[string]sampleCase) {
	for name, test := range cases {
		t.Run(name, func(t *testing.T) {
			visit := crawlSite(t, test.site, vertical)
			if diff := cmp.Diff(test.want, pathsFor(visit, evidence.ForSample)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestAPublishersSampleIsOfArticles(t *testing.T) {
	const shell = `<!doctype html><title>App</title><script src="/app.js"></script><div id="root"></div>`
	others := []string{"/tag/weather", "/about", "/privacy-policy", "/report.pdf", "/services", "/products/mug"}
	mixed := slices.Concat(others, threeStories[:2])
	otherSite := serve(t, fakeSite{"*": storyPage("Elsewhere")}, finding.Publisher).Entry.Domain

	testSamples(t, finding.Publisher, map[string]sampleCase{
		"by address": {
			site: fakeSite{"/sitemap.xml": urlset(mixed...)}.with(storyPage, mixed...),
			want: threeStories[:2],
		},
		"by the sitemap's name": {
			site: fakeSite{
				"/sitemap.xml":      indexOf("/sitemap.xml", "/page-sitemap.xml", "/post-sitemap.xml"),
				"/page-sitemap.xml": urlset("/what-we-stand-for"),
				"/post-sitemap.xml": urlset("/flood", "/blog"),
			}.with(storyPage, "/what-we-stand-for", "/flood", "/blog"),
			want: []string{"/flood"},
		},
		"by a dateline": {
			site: fakeSite{
				"/":      linksTo("/flood", "/services"),
				"/flood": plainPage("The flood", "<p>8 May 2026</p>"),
			}.with(storyPage, "/services"),
			want: []string{"/flood"},
		},
		"from a feed": {
			site: fakeSite{
				"/": `<!doctype html><link rel="alternate" type="application/atom+xml" href="/atom">`,
				"/atom": `<feed><entry><link href="` + otherSite + `/2026/05/a"/>` +
					`<link rel="related" href="/flood?utm_source=feed"/></entry></feed>`,
			}.with(storyPage, "/flood"),
			want: []string{"/flood"},
		},
		"from links when the sitemap is stale": {
			site: fakeSite{
				"/":            linksTo(threeStories...),
				"/sitemap.xml": urlset(numbered("/2020/01/gone-%d", 200)...),
			}.with(storyPage, threeStories...),
			want: threeStories,
		},
		"deep in a stale sitemap": {
			site: fakeSite{
				"/sitemap.xml": urlset(slices.Concat(numbered("/2020/01/gone-%d", 30), threeStories)...),
			}.with(storyPage, threeStories...),
			want: threeStories,
		},
		"beside an empty declared sitemap": {
			site: fakeSite{
				"/robots.txt":  "Sitemap: ~/news.xml",
				"/news.xml":    urlset(),
				"/sitemap.xml": urlset(threeStories...),
			}.with(storyPage, threeStories...),
			want: threeStories,
		},
		"not from its shop": {
			site: fakeSite{
				"/sitemap.xml": urlset("/shop/enamel-camping-kettle", "/p/mug", "/p/flood"),
			}.with(productPage, "/shop/enamel-camping-kettle", "/p/mug").with(storyPage, "/p/flood"),
			want: []string{"/p/flood"},
		},
		"moved, or sent to a section": {
			site: fakeSite{
				"/sitemap.xml":   urlset("/2026/05/flood", "/2026/05/storm"),
				"/2026/05/flood": "redirect /flood/",
				"/2026/05/storm": "redirect /weather",
			}.with(storyPage, "/flood/", "/weather"),
			want: []string{"/2026/05/flood"},
		},
		"filed by topic, or among its products": {
			site: fakeSite{
				"/sitemap.xml":                   urlset("/topics/birds/best-heron-hides", "/products/boots-tested", "/products/tin-mug"),
				"/topics/birds/best-heron-hides": plainPage("Heron hides", "<p>8 May 2026</p>"),
				"/products/boots-tested":         plainPage("Boots tested", "<p>8 May 2026</p>"),
			}.with(storyPage, "/products/tin-mug"),
			want: []string{"/products/boots-tested", "/topics/birds/best-heron-hides"},
		},
		"shells": {
			site: fakeSite{"/sitemap.xml": urlset(threeStories...), "*": shell},
			want: threeStories,
		},
	})
}

func TestAStoresSampleIsOfProducts(t *testing.T) {
	posts := []string{"/blogs/news/how-we-test", "/pages/about-us", "/how-we-test-our-kettles", "/collections/all"}
	products := numbered("/products/kettle-%d", 3)
	mixed := slices.Concat(posts, products)

	testSamples(t, finding.Ecommerce, map[string]sampleCase{
		"by address": {
			site: fakeSite{"/sitemap.xml": urlset(mixed...)}.with(storyPage, mixed...),
			want: products,
		},
		"none from its blog": {
			site: fakeSite{"/sitemap.xml": urlset(posts...)}.with(storyPage, posts...),
			want: nil,
		},
		"bare slugs": {
			site: fakeSite{
				"/sitemap.xml":  urlset(slices.Concat(posts, bareSlugs, []string{"/kitchen.html"})...),
				"/kitchen.html": listingOf(bareSlugs...),
			}.with(storyPage, posts...).with(productPage, bareSlugs...),
			want: bareSlugs,
		},
		"through a listing": {
			site: fakeSite{"/": linksTo("/kitchen", "/cart"), "/kitchen": listingOf(bareSlugs...)}.with(productPage, bareSlugs...),
			want: bareSlugs,
		},
		"a listing at a product's address": {
			site: fakeSite{"/": linksTo("/products/kitchen"), "/products/kitchen": listingOf(products...)}.with(productPage, products...),
			want: products,
		},
	})
}

func TestACandidateThatIsLeftOutSaysWhy(t *testing.T) {
	otherSite := serve(t, fakeSite{"*": storyPage("Elsewhere")}, finding.Publisher).Entry.Domain
	site := fakeSite{"/": storyPage("Home"), "*": storyPage("Hoppla"), "/robots.txt": "status 404", "/tag/a": storyPage("Tag")}

	want := map[string]string{}
	for path, test := range map[string]struct{ served, topic string }{
		"/2026/05/a": {"status 410", "absent"},
		"/2026/05/b": {"status 403", "refused"},
		"/2026/05/c": {"redirect /", "redirected_home"},
		"/2026/05/d": {"redirect " + otherSite + "/2026/05/d", "off_site"},
		"/2026/05/e": {storyPage("Page not found"), "soft_404"},
		"/2026/05/f": {storyPage("Hoppla"), "soft_404"},
		"/2026/05/g": {storyPage("Home"), "soft_404"},
		"/2026/05/h": {"redirect /tag/a", "other_kind"},
		"/2026/05/i": {"%PDF-1.7", "not_html"},
	} {
		site[path] = test.served
		want[path] = test.topic
	}
	site["/sitemap.xml"] = urlset(slices.Collect(maps.Keys(want))...)

	visit := crawlSite(t, site, finding.Publisher)

	got := map[string]string{}
	for _, f := range visit.All(evidence.ForCandidate) {
		got[strings.TrimPrefix(f.URL, visit.Origin)] = f.Topic
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnePageCountsOnce(t *testing.T) {
	story := storyPage("A")
	site := fakeSite{
		"/sitemap.xml":  urlset("/2026/05/a", "/2026/05/a/", "/2026/05/old", "/2026/05/copy"),
		"/2026/05/a":    story,
		"/2026/05/a/":   story,
		"/2026/05/old":  "redirect /2026/05/a",
		"/2026/05/copy": story,
	}

	visit := crawlSite(t, site, finding.Publisher)

	if got := pathsFor(visit, evidence.ForSample); len(got) != 1 {
		t.Errorf("sampled %q", got)
	}
}

func TestAShortProductAddressInTheFooterMustShowAProduct(t *testing.T) {
	site := fakeSite{
		"/":            linksTo("/product/mug") + `<footer><a href="/product/care">Care</a><a href="/product/jug">Jug</a></footer>`,
		"/product/jug": productPage("Jug"),
	}.with(storyPage, "/product/mug", "/product/care")

	got := pathsFor(crawlSite(t, site, finding.Ecommerce), evidence.ForSample)
	if want := []string{"/product/jug", "/product/mug"}; !slices.Equal(got, want) {
		t.Errorf("sampled %q, want %q", got, want)
	}
}

func TestTranslationsCountOnce(t *testing.T) {
	announcing := func(name, other string) string {
		return plainPage(name, `<link rel="alternate" hreflang="x" href="`+other+`">`)
	}
	byPrefix := []string{"/2026/05/flood", "/de/2026/05/flood", "/pt-br/2026/05/flood"}

	for name, site := range map[string]fakeSite{
		"by a language in the address": fakeSite{"/sitemap.xml": urlset(byPrefix...)}.with(storyPage, byPrefix...),
		"by alternate links": {
			"/sitemap.xml":        urlset("/2026/05/flood", "/2026/05/hochwasser"),
			"/2026/05/flood":      announcing("Flood", "/2026/05/hochwasser"),
			"/2026/05/hochwasser": announcing("Hochwasser", "/2026/05/flood"),
		},
	} {
		visit := crawlSite(t, site, finding.Publisher)
		if got := pathsFor(visit, evidence.ForSample); len(got) != 1 || len(visit.All(evidence.ForCandidate)) != 0 {
			t.Errorf("%s: sampled %q, and left out %q", name, got, pathsFor(visit, evidence.ForCandidate))
		}
	}
}

func TestTheMadeUpPathsShellIsNoPageWhereOthersComeWhole(t *testing.T) {
	const shell = `<!doctype html><title>Shop</title><script src="/app.js"></script><p>Loading</p>`
	whole := numbered("/products/kettle-%d", 2)
	site := fakeSite{"/sitemap.xml": urlset(whole[0], whole[1], "/products/gone"), "/": storyPage("Home"), "*": shell}
	first := crawlSite(t, site.with(productPage, whole...), finding.Ecommerce)

	for seed := range int64(8) { // the shell is drawn first under some seeds, and later under others
		visit := revisit(t, first, func(v *evidence.Visit) { v.Settings.Seed = seed })
		got := pathsFor(visit, evidence.ForSample)
		if !slices.Equal(got, whole) || visit.Find(evidence.ForCandidate, string(finding.Soft404)) == nil {
			t.Errorf("seed %d sampled %q", seed, got)
		}
	}
}

func TestAPageThatIsTakenSaysWhy(t *testing.T) {
	site := fakeSite{"/sitemap.xml": indexOf("/post-sitemap.xml"), "/post-sitemap.xml": urlset("/flood")}
	site["/flood"] = plainPage("Flood", "<p>8 May 2026</p>")

	sample := crawlSite(t, site, finding.Publisher).All(evidence.ForSample)

	if len(sample) != 1 {
		t.Fatalf("sampled %d pages", len(sample))
	}
	if why := sample[0].Topic; !strings.HasPrefix(why, "listed among the site's articles; ") || !strings.Contains(why, "a date") {
		t.Errorf("it was taken for %q", why)
	}
}

// firstByHash returns the three paths that docs/sampling.md says are drawn, sorted.
func firstByHash(seed int64, origin string, paths []string) []string {
	hashOf := func(path string) string {
		return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%d %s%s", seed, origin, path)))
	}

	byHash := slices.Clone(paths)
	slices.SortFunc(byHash, func(a, b string) int { return strings.Compare(hashOf(a), hashOf(b)) })
	return slices.Sorted(slices.Values(byHash[:3]))
}

func TestTheDrawIsByTheHashOfSeedAndAddress(t *testing.T) {
	stories := numbered("/2026/05/story-%d", 20)
	site := fakeSite{"/sitemap.xml": urlset(stories...)}.with(storyPage, stories...)
	first := crawlSite(t, site, finding.Publisher)

	for seed := range int64(20) {
		visit := revisit(t, first, func(v *evidence.Visit) { v.Settings.Seed = seed })

		want := firstByHash(seed, visit.Origin, stories)
		if got := pathsFor(visit, evidence.ForSample); !slices.Equal(got, want) {
			t.Errorf("seed %d drew %q, want %q", seed, got, want)
		}
	}
}

func TestNeitherMarkupNorTheSitemapsOrderSteersTheDraw(t *testing.T) {
	stories := numbered("/2026/05/story-%d", 20)
	site := fakeSite{"/sitemap.xml": urlset(stories...)}.with(storyPage, stories...)
	first := crawlSite(t, site, finding.Publisher)
	want := firstByHash(first.Settings.Seed, first.Origin, stories)

	// The pages not drawn gain markup, and the sitemap is turned around.
	for _, path := range stories {
		if !slices.Contains(want, path) {
			site[path] = plainPage(path, `<main><script type="application/ld+json">{"@type":"NewsArticle"}</script></main>`)
		}
	}
	slices.Reverse(stories)
	site["/sitemap.xml"] = urlset(stories...)

	second := revisit(t, first, func(*evidence.Visit) {})

	if got := pathsFor(second, evidence.ForSample); !slices.Equal(got, want) {
		t.Errorf("drew %q, want %q", got, want)
	}
}

func TestPinnedPagesAreTheSampleAndSeeTheSameSitemaps(t *testing.T) {
	children := numbered("/posts-%d.xml", 4)
	site := fakeSite{"/sitemap.xml": indexOf(children...)}.with(storyPage, threeStories...)
	for _, child := range children {
		gone := numbered("/2020/01"+child+"/gone-%d", 60)
		site[child] = urlset(slices.Concat(gone, threeStories)...)
	}

	drawn := crawlSite(t, site, finding.Publisher)
	pinned := revisit(t, drawn, func(v *evidence.Visit) { pin(v, "/about") })

	if got := pathsFor(pinned, evidence.ForSample); !slices.Equal(got, []string{"/about"}) {
		t.Errorf("sampled %q", got)
	}
	whenPinned := pathsFor(pinned, evidence.ForSitemap)
	whenDrawn := pathsFor(drawn, evidence.ForSitemap)
	if !slices.Equal(whenPinned, whenDrawn) || len(whenPinned) != 3 {
		t.Errorf("read %q when pinned and %q when not; want the index and the two that give enough", whenPinned, whenDrawn)
	}
}

func TestTheBestSitemapsAreReadWithinTheAllowance(t *testing.T) {
	indexes := numbered("/index-%d.xml", 10)
	site := fakeSite{"/robots.txt": each("Sitemap: ~%s\n", indexes), "/products.xml": urlset(bareSlugs...)}.with(storyPage, bareSlugs...)
	for _, index := range indexes {
		site[index] = indexOf(append(numbered("/tags-%d.xml", 50), "/products.xml")...)
	}

	visit := crawlSite(t, site, finding.Ecommerce)

	read := visit.All(evidence.ForSitemap)
	if len(read) != 6 || !strings.HasSuffix(read[1].URL, "/products.xml") {
		t.Errorf("read %q, want six, with the products second", pathsFor(visit, evidence.ForSitemap))
	}
	if got := pathsFor(visit, evidence.ForSample); !slices.Equal(got, bareSlugs) {
		t.Errorf("sampled %q", got)
	}
}

func TestASiteWithNoReadablePageCostsLittle(t *testing.T) {
	const beforeSample = 4 // robots.txt, the home page, the made-up path and the sitemap
	many := urlset(numbered("/2026/05/story-%d", 500)...)

	for name, test := range map[string]struct {
		site        fakeSite
		maxRequests int
		topic       string
	}{
		"all gone":   {fakeSite{}, 55, "absent"},
		"all loops":  {fakeSite{"*": "redirect /loop"}, 55, "redirects"},
		"all walled": {fakeSite{"*": "status 403"}, beforeSample + 12, "refused"},
		"forbidden":  {fakeSite{"/robots.txt": "User-agent: *\nDisallow: /2026/"}, beforeSample, "robots"},
	} {
		t.Run(name, func(t *testing.T) {
			test.site["/"] = linksTo()
			test.site["/sitemap.xml"] = many

			visit := crawlSite(t, test.site, finding.Publisher)

			if requests := len(audited{Visit: visit}.requests()); requests > test.maxRequests {
				t.Errorf("made %d requests, want at most %d", requests, test.maxRequests)
			}
			if visit.Find(evidence.ForCandidate, test.topic) == nil {
				t.Errorf("no candidate was left out as %s", test.topic)
			}
		})
	}
}
