package collect

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// fakeSite maps a path and query to a body, to "status 403", or to "redirect /elsewhere".
// The entry "*" answers all other paths, and "~" in a body stands for the origin.
type fakeSite map[string]string

func (site fakeSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	target, _ := url.PathUnescape(r.RequestURI)
	body, found := site[target]
	if !found {
		body, found = site["*"]
	}
	if !found {
		body = "status 404"
	}

	command, argument, _ := strings.Cut(body, " ")
	switch command {
	case "redirect":
		http.Redirect(w, r, argument, http.StatusFound)
	case "status":
		status, _ := strconv.Atoi(argument)
		w.WriteHeader(status)
	default:
		fmt.Fprint(w, strings.ReplaceAll(body, "~", "http://"+r.Host))
	}
}

// with adds a page, named after its path, at each of the paths. It returns the same site.
func (site fakeSite) with(page func(name string) string, paths ...string) fakeSite {
	for _, path := range paths {
		site[path] = page(path)
	}
	return site
}

func plainPage(name, markup string) string {
	text := strings.Repeat("Words on "+name+". ", 60)
	return fmt.Sprintf("<!doctype html><title>%s</title><h1>%s</h1>%s<p>%s</p>", name, name, markup, text)
}

func storyPage(name string) string { return plainPage(name, "") }

func productPage(name string) string {
	return plainPage(name, "<p>€24.50</p><button>Add to cart</button>")
}

func listingOf(paths ...string) string {
	return "<!doctype html><title>Kitchen</title><h1>Kitchen</h1>" + each(`<p><a href="%s">The %[1]s</a></p><p>€9.50</p>`, paths)
}

// each formats every path, and joins the results.
func each(format string, paths []string) string {
	var text strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&text, format, path)
	}
	return text.String()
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

// numbered returns n paths, formatted from the numbers below n.
func numbered(format string, n int) []string {
	var paths []string
	for i := range n {
		paths = append(paths, fmt.Sprintf(format, i))
	}
	return paths
}

func crawlSite(t *testing.T, site http.Handler, vertical finding.Vertical) *evidence.Visit {
	t.Helper()

	visit := serve(t, site, vertical)
	visitWith(t, fetch.NewClient(loopbackOptions()), Plan{}, visit)
	return visit
}

// revisit makes a new visit to the same server, after a change to its entry or settings.
func revisit(t *testing.T, earlier *evidence.Visit, change func(*evidence.Visit)) *evidence.Visit {
	t.Helper()

	visit := &evidence.Visit{Entry: earlier.Entry, Settings: earlier.Settings}
	change(visit)
	visitWith(t, fetch.NewClient(loopbackOptions()), Plan{}, visit)
	return visit
}

// pathsFor returns the paths that were fetched for a purpose, sorted.
func pathsFor(visit *evidence.Visit, purpose evidence.Purpose) []string {
	var paths []string
	for _, f := range visit.All(purpose) {
		path, _ := url.PathUnescape(strings.TrimPrefix(f.URL, visit.Origin))
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return paths
}
