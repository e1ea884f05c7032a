package page

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

var served = &url.URL{Scheme: "https", Host: "example.test", Path: "/news/tides"}

const whole = `<!doctype html><html lang=de><title> Tides
	today </title><base href="/news/2026/"><meta NAME=Description content=" High water ">
	<link rel="Alternate" type="application/rss+xml; charset=utf-8" href="../feed"><style>p{}</style>
	<nav><a href="/" rel=Home><img alt="Start"></a></nav>
	<main><h1>High <em>wa</em>ter</h1><section id=times><h2>Times</h2><table><tr><td>6<td>18</table></section><h3> </h3>
	<svg><title>Chart</title><text>9</text></svg><template>Later</template><noscript>Enable it</noscript>
	<form toolname=search><input type=submit value=Go></form><a href="moon#top">The&nbsp;moon</a></main>
	<footer><h2>More</h2><div role=button>Close</div></footer><script src=/app.js></script>`

func parsed(t *testing.T, text string) *Page {
	t.Helper()
	p, err := Parse([]byte(text), served)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestParse(t *testing.T) {
	p := parsed(t, whole)
	want := &Page{
		Visible: Visible{
			Title: "Tides today",
			Text:  "High water\nTimes\n6 18\nThe moon\nMore\nClose",
			Headings: []Heading{
				{Level: 1, Text: "High water"},
				{Level: 2, Text: "Times", Linkable: true},
				{Level: 2, Text: "More"},
			},
			Anchors: []Control{
				{Href: "/", Label: "Start", Rel: "home", Region: Navigation, Area: Navigation, HasPicture: true},
				{Href: "moon#top", Text: "The moon", Order: 2},
			},
			Buttons: []Control{
				{Text: "Go", Submits: true, Order: 1},
				{Text: "Close", Region: Footer, Area: Footer, Order: 3},
			},
		},
		HasMain:  true,
		Lang:     "de",
		Metas:    []Meta{{Name: "description", Content: "High water"}},
		Links:    []Link{{Rel: "alternate", Type: "application/rss+xml", Href: "../feed"}},
		Scripts:  []string{"/app.js"},
		Tools:    Tools{Declared: []string{"search"}},
		Noscript: "Enable it",
	}
	if diff := cmp.Diff(want, p, cmpopts.IgnoreUnexported(Page{}, Heading{}), cmpopts.IgnoreTypes(Place{})); diff != "" {
		t.Error(diff)
	}
	got := fmt.Sprint(p.Feeds(), p.Resolve("moon#top"), p.Resolve("javascript:go()"))
	if got != "[https://example.test/news/feed] https://example.test/news/2026/moon <nil>" {
		t.Errorf("resolved %s", got)
	}
}

func TestRegisteredTools(t *testing.T) {
	for text, want := range map[string]int{
		`<script>document.modelContext.registerTool({name:"a"}); navigator.modelContext?.registerTool(b)</script>`: 2,
		`<script>navigator.modelContext = {registerTool(tool) {}}</script>`:                                        0,
		`<script>// document.modelContext.registerTool({})</script>`:                                               0,
		`<script type="text/plain">document.modelContext.registerTool({})</script>`:                                0,
		`<pre>document.modelContext.registerTool({})</pre>`:                                                        0,
	} {
		if got := parsed(t, text).Tools.Registered; got != want {
			t.Errorf("%s registers %d tools", text, got)
		}
	}
}

func TestHeaderLinks(t *testing.T) {
	got := HeaderLinks([]string{
		`</a,b>; title="x, <y>; rel=no"; REL="Service-Doc next", </feed>;rel=alternate;type="application/atom+xml"`,
		"junk",
	})
	want := []Link{{Rel: "service-doc next", Href: "/a,b"}, {Rel: "alternate", Type: "application/atom+xml", Href: "/feed"}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func numbered(format string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i)
	}
	return b.String()
}

func TestPagesBeyondOurLimits(t *testing.T) {
	for name, text := range map[string]string{
		"deep":             strings.Repeat("<div>", 600),
		"many elements":    strings.Repeat("<br>", 400_000),
		"reopened":         "<p>" + numbered("<b id=%d>", 400) + strings.Repeat("<p>x", 20_000),
		"repeated body":    numbered("<body a%d>", 50_000),
		"JSON-LD values":   `<script type="application/ld+json">[` + strings.Repeat("{},", 300_000) + "1]</script>",
		"shared microdata": strings.Repeat("<p itemscope itemref=a>", 2000) + "<div id=a>" + strings.Repeat("<br>", 2000),
	} {
		if _, err := Parse([]byte(text), served); !errors.Is(err, ErrTooLarge) {
			t.Errorf("%s: the error is %v", name, err)
		}
	}
	long := "<script>" + numbered(`"<b id=%d>a<\/b>",`, 2000) + "</script>" +
		"<table>" + strings.Repeat("<tr><td><font size=2><b>Tide</b><td><font size=1>table", 5000)
	if parsed(t, long).IsShell() {
		t.Error("a long page is a shell")
	}
}

func FuzzParse(f *testing.F) {
	f.Add(whole)
	f.Add(`<div itemscope itemtype=//schema.org/Product itemref=o><a itemprop=name href=/>$5</a></div>` +
		`<p id=o itemprop=offers itemscope><b itemprop=price>1,5 €`)
	f.Add(`<p vocab=http://schema.org/ typeof=Article><span rel=author><a typeof=Person resource=#a property=author>Rs. 5:-</a>`)
	f.Fuzz(func(t *testing.T, text string) {
		HeaderLinks([]string{text})
		text = strings.ToValidUTF8(text, "")
		for price := range Prices(text) {
			if !utf8.ValidString(price) {
				t.Errorf("the price %q splits a character", price)
			}
		}
		p, err := Parse([]byte(text), served)
		if err != nil {
			return
		}
		if !utf8.ValidString(p.Text) || strings.Contains(p.Text, "  ") {
			t.Errorf("the text is not valid and collapsed: %q", p.Text)
		}
		expectOwnIsPartOfPage(t, p)
		p.Feeds()
		p.About("Article")
		p.About("Product").WithVariants().Offers().LowestPrice(schemaorg.Setting{Lang: p.Lang, Shown: p.ProductPrices()})
	})
}
