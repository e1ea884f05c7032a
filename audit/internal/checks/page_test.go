package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// pageCase is some HTML, served with pairs of header names and values, and a check's verdict on it.
type pageCase struct {
	check, want, html string
	headers           []string
}

func onHTML(check, want, html string, headers ...string) pageCase {
	return pageCase{check: check, want: want, html: "<!doctype html>" + html, headers: headers}
}

// expectOfSample serves each case as a site's one sampled page.
func expectOfSample(t *testing.T, vertical finding.Vertical, cases ...pageCase) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.check, func(t *testing.T) {
			t.Log(c.html, c.headers)
			expect(t, visitOf(vertical, homePage("<html>"), sampledPage("/tides", c.html, c.headers...)), c.check, c.want)
		})
	}
}

func TestPageChecks(t *testing.T) {
	canonical := func(href string) string { return `<link rel="canonical" href="` + href + `">` }
	expectOfSample(t, finding.Publisher,
		onHTML("page.title", "pass", "<p>late<title>Tides</title>"),
		onHTML("page.title", "fail/absent", "<title> </title><svg><title>Icon</title></svg>"),
		onHTML("page.description", "pass", `<p><meta name=DESCRIPTION content=Tides>`),
		onHTML("page.description", "fail", `<meta name=description content=" "><meta property=og:description content=Tides>`),
		onHTML("page.lang", "pass", "<html lang=en>"),
		onHTML("page.lang", "fail", "<html lang><p lang=en>"),

		onHTML("page.canonical", "pass", canonical("/tides")+canonical(origin+"/tides#top")),
		onHTML("page.canonical", "pass", canonical("http://www.example.test/tides")),
		onHTML("page.canonical", "pass", `<base href="https://cdn.test/">`, "Link", "</tides>; rel=canonical"),
		onHTML("page.canonical", "pass", canonical("/tides")+canonical(origin+":443/tides")),
		onHTML("page.canonical", "warn/conflicting", canonical("/tides"), "Link", "</moon>; rel=canonical"),
		onHTML("page.canonical", "warn/other_site", canonical("https://other.test/tides")),
		onHTML("page.canonical", "warn/home_page", canonical(origin)),
		onHTML("page.canonical", "pass", canonical("/?p=12")),
		onHTML("page.canonical", "fail/malformed", canonical("")),

		onHTML("page.headings", "pass", "<h1>a</h1><h2>b</h2><h3>c</h3><h1>d</h1>"),
		onHTML("page.headings", "warn/skipped_level", "<h1>a</h1><h3>b</h3>"),
		onHTML("page.headings", "warn/no_h1", "<h1> </h1><h2>b</h2>"),
		onHTML("page.headings", "fail", "<h2>a</h2><h4>b</h4>"),
		onHTML("page.headings", "fail", "<p>a"),
		onHTML("page.heading_anchors", "pass", "<h2>menu</h2><main><h2 id=a>a</h2><h3>b</h3></main>"),
		onHTML("page.heading_anchors", "pass", "<a name=a></a><h2>a</h2><h2><span id=b>b</span></h2><h4>c</h4>"),
		onHTML("page.heading_anchors", "warn", "<h2 id=a>a</h2><h2>b</h2><h2>c</h2>"),
		onHTML("page.heading_anchors", "fail", `<h2 id=a>menu</h2><main id=main><h2 id="">a</h2></main>`),
		onHTML("page.heading_anchors", "warn", "<h2 id=a>a</h2><h2 id=a>b</h2><h2 id=a>c</h2>"),
		onHTML("page.main_block", "pass", "<div role=main>a</div>"),
		onHTML("page.main_block", "fail", "<main><script>a()</script></main>b"),

		onHTML("page.indexable", "pass", `<meta name=robots content="index, max-image-preview: none">`),
		onHTML("page.indexable", "pass", "", "X-Robots-Tag", "otherbot: noindex, none"),
		onHTML("page.indexable", "fail", `<meta name=ROBOTS content=NONE>`),
		onHTML("page.indexable", "fail", "", "X-Robots-Tag", "unavailable_after: 1 May 2030 15:00:00 GMT, noindex"),
		onHTML("page.indexable", "fail", "", "X-Robots-Tag", "GPTBot: noindex"),
		onHTML("page.indexable", "pass", `<meta name=robots content="max-image-preview : none">`),
		onHTML("page.indexable", "fail", `<noscript><meta name=robots content=noindex></noscript>`),
		onHTML("page.server_rendered", "fail=0", "<head><noscript><p>"+strings.Repeat("Turn it on. ", 30)+"</noscript>"),
		onHTML("page.indexable", "warn", `<meta name=robots content="noai,noimageai">`),
		onHTML("page.open_graph", "pass", `<meta property=og:title content=a><meta name=og:type content=a>`+
			`<meta property=og:image content=a><meta property=og:url content=a>`),
		onHTML("page.open_graph", "warn", `<meta property=og:title content=a>`),
		onHTML("page.open_graph", "fail", `<meta property=og:title content="">`),
		onHTML("page.server_rendered", "pass=200", strings.Repeat("潮", 200)),
		onHTML("page.server_rendered", "fail=199", strings.Repeat("潮", 199)),
		onHTML("page.title", "skip/no_page", strings.Repeat("<div>", 600)),
	)
}
