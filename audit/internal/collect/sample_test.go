package collect

import (
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// web maps a path and query to a body, to "status 403", or to "go /elsewhere". "*" answers all others,
// and "~" in a body stands for the origin.
type web map[string]string

func (site web) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	target, _ := url.PathUnescape(r.RequestURI)
	body, found := site[target]
	if !found {
		body, found = site["*"]
	}
	status := http.StatusNotFound
	if location, ok := strings.CutPrefix(body, "go "); ok {
		http.Redirect(w, r, location, http.StatusFound)
	} else if n, _ := fmt.Sscanf(body, "status %d", &status); n == 1 || !found {
		w.WriteHeader(status)
	} else {
		fmt.Fprint(w, strings.ReplaceAll(body, "~", "http://"+r.Host))
	}
}

func (site web) with(page func(name string) string, paths ...string) web {
	for _, path := range paths {
		site[path] = page(path)
	}
	return site
}

func plainPage(name, body string) string {
	return fmt.Sprintf("<!doctype html><title>%s</title><h1>%[1]s</h1>%s<p>%s</p>", name, body, strings.Repeat("Words on "+name+". ", 60))
}

func storyPage(name string) string { return plainPage(name, "") }

func productPage(name string) string {
	return plainPage(name, "<p>€24.50</p><button>Add to cart</button>")
}

func listingOf(paths ...string) string {
	return "<!doctype html><title>Kitchen</title><h1>Kitchen</h1>" + each(`<p><a href="%s">The %[1]s</a></p><p>€9.50</p>`, paths)
}

func each(format string, paths []string) (text string) {
	for _, path := range paths {
		text += fmt.Sprintf(format, path)
	}
	return text
}

func linksTo(paths ...string) string {
	return plainPage("Home", each(`<p><a href="%s">Read</a></p>`, paths))
}

func urlset(paths ...string) string {
	return "<urlset>" + each("<url><loc>~%s</loc></url>", paths) + "</urlset>"
}

func indexOf(paths ...string) string {
	return "<sitemapindex>" + each("<sitemap><loc>~%s</loc></sitemap>", paths) + "</sitemapindex>"
}

func numbered(format string, n int) (paths []string) {
	for i := range n {
		paths = append(paths, fmt.Sprintf(format, i))
	}
	return paths
}

func crawlSite(t *testing.T, site http.Handler, vertical string) *evidence.Visit {
	t.Helper()
	return revisit(t, serve(t, site, finding.Vertical(vertical)), func(*evidence.Visit) {})
}

// revisit makes a new visit to the same server.
func revisit(t *testing.T, earlier *evidence.Visit, change func(*evidence.Visit)) *evidence.Visit {
	t.Helper()
	visit := &evidence.Visit{Entry: earlier.Entry, Settings: earlier.Settings}
	change(visit)
	visitWith(t, fetch.NewClient(loopbackOptions()), Plan{}, visit)
	return visit
}

func pathsFor(visit *evidence.Visit, purpose evidence.Purpose) (paths []string) {
	for _, f := range visit.All(purpose) {
		path, _ := url.PathUnescape(strings.TrimPrefix(f.URL, visit.Origin))
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}

var (
	threeStories = numbered("/2026/05/story-%d", 3)
	bareSlugs    = []string{"/kettle.html", "/mug/", "/чайник"}
)

func TestTheSampleFitsTheVertical(t *testing.T) {
	others := []string{"/tag/weather", "/about", "/privacy-policy", "/report.pdf", "/services", "/products/mug"}
	shopPosts := []string{"/blogs/news/how-we-test", "/pages/about-us", "/how-we-test-our-kettles", "/collections/all"}
	products := numbered("/products/kettle-%d", 3)
	const shell = `<!doctype html><title>App</title><script src="/app.js"></script><div id="root"></div>`
	for name, test := range map[string]struct {
		vertical string
		site     web
		want     []string
	}{
		"by address": {"publisher", web{"/sitemap.xml": urlset(slices.Concat(others, threeStories[:2])...)}.
			with(storyPage, others...).with(storyPage, threeStories...), threeStories[:2]},
		"by the sitemap's name": {"publisher", web{"/sitemap.xml": indexOf("/sitemap.xml", "/page-sitemap.xml", "/post-sitemap.xml"),
			"/page-sitemap.xml": urlset("/what-we-stand-for"), "/post-sitemap.xml": urlset("/flood", "/blog")}.
			with(storyPage, "/what-we-stand-for", "/flood", "/blog"), []string{"/flood"}},
		"by a dateline": {"publisher", web{"/": linksTo("/flood", "/services"), "/flood": plainPage("The flood", "<p>8 May 2026</p>")}.
			with(storyPage, "/services"), []string{"/flood"}},
		"from a feed": {"publisher", web{"/": `<!doctype html><link rel="alternate" type="application/atom+xml" href="/atom">`,
			"/atom": `<feed><entry><link href="https://other.test/2026/05/a"/><link rel="related" href="/flood?utm_source=feed"/></entry></feed>`}.
			with(storyPage, "/flood"), []string{"/flood"}},
		"from links when the sitemap is stale": {"publisher", web{"/sitemap.xml": urlset(numbered("/2020/01/gone-%d", 200)...),
			"/": linksTo(threeStories...)}.with(storyPage, threeStories...), threeStories},
		"deep in a stale sitemap": {"publisher", web{"/sitemap.xml": urlset(append(numbered("/2020/01/gone-%d", 30), threeStories...)...)}.
			with(storyPage, threeStories...), threeStories},
		"beside an empty declared sitemap": {"publisher", web{"/robots.txt": "Sitemap: ~/news.xml", "/news.xml": urlset(),
			"/sitemap.xml": urlset(threeStories...)}.with(storyPage, threeStories...), threeStories},
		"a publisher's shop": {"publisher", web{"/sitemap.xml": urlset("/shop/enamel-camping-kettle", "/p/mug", "/p/flood")}.
			with(productPage, "/shop/enamel-camping-kettle", "/p/mug").with(storyPage, "/p/flood"), []string{"/p/flood"}},
		"moved, or sent to a section": {"publisher", web{"/sitemap.xml": urlset("/2026/05/flood", "/2026/05/storm"),
			"/2026/05/flood": "go /flood/", "/2026/05/storm": "go /weather"}.with(storyPage, "/flood/", "/weather"), []string{"/2026/05/flood"}},
		"shells":                   {"publisher", web{"/sitemap.xml": urlset(threeStories...), "*": shell}, threeStories},
		"products by address":      {"ecommerce", web{"/sitemap.xml": urlset(slices.Concat(shopPosts, products)...)}.with(storyPage, shopPosts...).with(storyPage, products...), products},
		"a store with only a blog": {"ecommerce", web{"/sitemap.xml": urlset(shopPosts...)}.with(storyPage, shopPosts...), nil},
		"bare slugs": {"ecommerce", web{"/sitemap.xml": urlset(slices.Concat(shopPosts, bareSlugs, []string{"/kitchen.html"})...),
			"/kitchen.html": listingOf(bareSlugs...)}.with(storyPage, shopPosts...).with(productPage, bareSlugs...), bareSlugs},
		"through a listing": {"ecommerce", web{"/": linksTo("/kitchen", "/cart"), "/kitchen": listingOf(bareSlugs...)}.
			with(productPage, bareSlugs...), bareSlugs},
		"a listing at a product's address": {"ecommerce", web{"/": linksTo("/products/kitchen"), "/products/kitchen": listingOf(products...)}.
			with(productPage, products...), products},
	} {
		t.Run(name, func(t *testing.T) {
			if diff := cmp.Diff(test.want, pathsFor(crawlSite(t, test.site, test.vertical), evidence.ForSample)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestADroppedPageSaysWhy(t *testing.T) {
	elsewhere := serve(t, web{"*": storyPage("Elsewhere")}, "publisher").Entry.Domain
	site := web{"/": storyPage("Home"), "*": storyPage("Hoppla"), "/robots.txt": "status 404", "/tag/a": storyPage("Tag")}
	want := map[string]string{}
	for path, test := range map[string][2]string{
		"/2026/05/a": {"status 410", "absent"}, "/2026/05/b": {"status 403", "refused"}, "/2026/05/c": {"go /", "redirected_home"},
		"/2026/05/d": {"go " + elsewhere + "/2026/05/d", "off_site"}, "/2026/05/e": {storyPage("Page not found"), "soft_404"},
		"/2026/05/f": {storyPage("Hoppla"), "soft_404"}, "/2026/05/g": {storyPage("Home"), "soft_404"},
		"/2026/05/h": {"go /tag/a", "other_kind"}, "/2026/05/i": {"%PDF-1.7", "not_html"},
	} {
		site[path], want[path] = test[0], test[1]
	}
	site["/sitemap.xml"] = urlset(slices.Collect(maps.Keys(want))...)
	visit, got := crawlSite(t, site, "publisher"), map[string]string{}
	for _, f := range visit.All(evidence.ForCandidate) {
		got[strings.TrimPrefix(f.URL, visit.Origin)] = f.Topic
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestOnePageCountsOnce(t *testing.T) {
	site := web{"/sitemap.xml": urlset("/2026/05/a", "/2026/05/a/", "/2026/05/old", "/2026/05/copy"),
		"/2026/05/old": "go /2026/05/a"}.with(func(string) string { return storyPage("A") }, "/2026/05/a", "/2026/05/a/", "/2026/05/copy")
	if got := pathsFor(crawlSite(t, site, "publisher"), evidence.ForSample); len(got) != 1 {
		t.Errorf("sampled %q", got)
	}
}

func TestOnlyTheSeedSteersTheDraw(t *testing.T) {
	paths := numbered("/2026/05/story-%d", 20)
	site := web{"/sitemap.xml": urlset(paths...)}.with(storyPage, paths...)
	first := crawlSite(t, site, "publisher")
	want := pathsFor(first, evidence.ForSample)

	// The pages not drawn gain markup, and the sitemap is turned around.
	for _, path := range paths {
		if !slices.Contains(want, path) {
			site[path] = plainPage(path, `<main><script type="application/ld+json">{"@type":"NewsArticle"}</script></main>`)
		}
	}
	slices.Reverse(paths)
	site["/sitemap.xml"] = urlset(paths...)
	if got := pathsFor(revisit(t, first, func(*evidence.Visit) {}), evidence.ForSample); !slices.Equal(got, want) {
		t.Errorf("drew %q, then %q", want, got)
	}

	drawn := map[string]int{}
	for seed := range int64(100) {
		for _, path := range pathsFor(revisit(t, first, func(v *evidence.Visit) { v.Settings.Seed = seed }), evidence.ForSample) {
			drawn[path]++
		}
	}
	for _, path := range paths {
		if drawn[path] < 1 || drawn[path] > 40 { // 15 are expected; by chance this fails once in half a million runs
			t.Errorf("%s was drawn for %d of 100 seeds", path, drawn[path])
		}
	}
}

func TestPinnedPagesAreTheSampleAndSeeTheSameSitemaps(t *testing.T) {
	children := numbered("/posts-%d.xml", 4)
	site := web{"/sitemap.xml": indexOf(children...), "*": "status 404"}.with(storyPage, threeStories...)
	for _, path := range children {
		site[path] = urlset(append(numbered("/2020/01"+path+"/gone-%d", 60), threeStories...)...)
	}
	drawn := crawlSite(t, site, "publisher")
	pinned := revisit(t, drawn, func(v *evidence.Visit) {
		v.Entry.Pinned, v.Entry.Pages = true, []string{drawn.Origin + "/about"}
	})
	if got := pathsFor(pinned, evidence.ForSample); !slices.Equal(got, []string{"/about"}) {
		t.Errorf("sampled %q", got)
	}
	if got, want := pathsFor(pinned, evidence.ForSitemap), pathsFor(drawn, evidence.ForSitemap); !slices.Equal(got, want) || len(got) != 3 {
		t.Errorf("read %q when pinned and %q when not; want the index and the two that give plenty", got, want)
	}
}

func TestTheBestSitemapsAreReadWithinTheAllowance(t *testing.T) {
	site := web{"/robots.txt": each("Sitemap: ~%s\n", numbered("/index-%d.xml", 10)), "/products.xml": urlset(bareSlugs...)}.
		with(func(string) string { return indexOf(append(numbered("/tags-%d.xml", 50), "/products.xml")...) }, numbered("/index-%d.xml", 10)...).
		with(storyPage, bareSlugs...)
	visit := crawlSite(t, site, "ecommerce")
	if read := visit.All(evidence.ForSitemap); len(read) != maxSitemaps || !strings.HasSuffix(read[1].URL, "/products.xml") {
		t.Errorf("read %q", pathsFor(visit, evidence.ForSitemap))
	}
	if got := pathsFor(visit, evidence.ForSample); !slices.Equal(got, bareSlugs) {
		t.Errorf("sampled %q", got)
	}
}

func TestAHopelessSiteCostsLittle(t *testing.T) {
	many := urlset(numbered("/2026/05/story-%d", 500)...)
	for name, test := range map[string]struct {
		site         web
		mostRequests int
		why          string
	}{
		"all gone":   {web{"/": linksTo(), "/sitemap.xml": many}, 100 - reservedRequests, "absent"},
		"all loops":  {web{"/": linksTo(), "/sitemap.xml": many, "*": "go /loop"}, 100 - reservedRequests, "redirects"},
		"all walled": {web{"/": linksTo(), "/sitemap.xml": many, "*": "status 403"}, 4 + maxPenalty, "refused"},
		"forbidden":  {web{"/": linksTo(), "/sitemap.xml": many, "/robots.txt": "User-agent: *\nDisallow: /2026/"}, 4, "robots"},
	} {
		t.Run(name, func(t *testing.T) {
			visit, requests := crawlSite(t, test.site, "publisher"), 0
			for _, f := range visit.Fetches {
				requests += len(f.Hops)
			}
			if requests > test.mostRequests || visit.Find(evidence.ForCandidate, test.why) == nil {
				t.Errorf("%d requests, want at most %d and a candidate left out as %s", requests, test.mostRequests, test.why)
			}
		})
	}
}
