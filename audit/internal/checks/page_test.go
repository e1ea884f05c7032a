package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// pageCase is some HTML, served with pairs of header names and values, and a check's verdict on it.
type pageCase struct {
	check, want, html string
	headers           []string
}

func onHTML(check, want, html string, headers ...string) pageCase {
	return pageCase{check, want, "<!doctype html>" + html, headers}
}

func jsonldScript(json string) string {
	return `<script type="application/ld+json">` + json + "</script>"
}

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
		onHTML("page.canonical", "fail/absent", canonical("")),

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
		onHTML("page.open_graph", "pass", `<meta property=og:title content=a><meta name=og:type content=a><meta property=og:image content=a><meta property=og:url content=a>`),
		onHTML("page.open_graph", "warn", `<meta property=og:title content=a>`),
		onHTML("page.open_graph", "fail", `<meta property=og:title content="">`),
		onHTML("page.server_rendered", "pass=200", strings.Repeat("潮", 200)),
		onHTML("page.server_rendered", "fail=199", strings.Repeat("潮", 199)),
		onHTML("page.title", "skip/no_page", strings.Repeat("<div>", 600)),
	)
}

func TestJSONLDChecks(t *testing.T) {
	good := jsonldScript(`{"@type":"Article"}`)
	expectOfSample(t, finding.Publisher,
		onHTML("jsonld.present", "pass", `<script type="Application/LD+JSON; charset=utf-8">{}</script>`),
		onHTML("jsonld.present", "fail", "<!--"+good+"-->"),
		onHTML("jsonld.present", "pass", "<noscript>"+good+"</noscript>"),
		onHTML("jsonld.valid", "pass", good),
		onHTML("jsonld.valid", "warn", good+jsonldScript("")),
		onHTML("jsonld.valid", "fail/malformed", jsonldScript("{};")),
		onHTML("jsonld.valid", "fail/absent", ""),
		onHTML("jsonld.vocabulary", "pass", jsonldScript(`{"@type":"https://schema.org/SearchAction","query-input":"q","dc:title":"a"}`)),
		onHTML("jsonld.vocabulary", "warn", jsonldScript(`{"@type":"Article","headLine":"a"}`)),
		onHTML("jsonld.vocabulary", "fail", jsonldScript(`{"@type":"review"}`)),
		onHTML("jsonld.page_kind", "pass", good),
		onHTML("jsonld.page_kind", "warn", jsonldScript(`{"@type":"BreadcrumbList"}`)),
		onHTML("jsonld.page_kind", "fail", jsonldScript(`{"@type":"WebSite"}`)),
	)
	expect(t, visitOf(finding.Publisher, homePage(jsonldScript(`{"@type":"OnlineStore"}`))), "home:jsonld.page_kind", "pass")
}

func TestArticleChecks(t *testing.T) {
	article := func(more string) string { return jsonldScript(`{"@type":"BlogPosting",` + more + `}`) }
	writer := jsonldScript(`{"@id":"#w","@type":"Person","name":"Staff Writer","sameAs":"https://social.test/w"}`)
	expectOfSample(t, finding.Publisher,
		onHTML("article.schema", "pass", `<p vocab="http://schema.org/" typeof=Report>`),
		onHTML("article.schema", "fail", jsonldScript(`{"@type":"ItemList","itemListElement":{"@type":"Article"}}`)),
		onHTML("article.headline", "pass", article(`"headline":["Tides"]`)),
		onHTML("article.headline", "fail/absent", writer),
		onHTML("article.date_published", "pass", article(`"datePublished":"2026-05-08"`)),
		onHTML("article.date_modified", "warn", article(`"dateModified":"8 May 2026"`)),
		onHTML("article.date_modified", "fail", article(`"dateModified":""`)),
		onHTML("article.author", "pass", article(`"author":"Staff Writer"`)),
		onHTML("article.author", "pass", article(`"author":"#w"`)+writer),
		onHTML("article.author", "fail", article(`"author":{"@id":"#missing"}`)+writer),
		onHTML("article.author", "fail", article(`"author":"https://social.test/w"`)),
		onHTML("article.author", "fail", article(`"comment":{"author":"A reader"}`)),
		onHTML("article.publisher", "pass", article(`"publisher":{"name":"Example Press"}`)),
		onHTML("article.author_profile", "pass", article(`"author":[{"name":"A"},{"@id":"#w"}]`)+writer),
		onHTML("article.author_profile", "fail", article(`"url":"/tides","author":{"name":"A","sameAs":[]}`)),
	)
}

func TestProductChecks(t *testing.T) {
	product := func(more string) string { return jsonldScript(`{"@type":"Product",` + more + `}`) }
	expectOfSample(t, finding.Ecommerce,
		onHTML("product.schema", "pass", product(`"name":"Kettle"`)),
		onHTML("product.price", "pass=19.9", product(`"offers":{"price":"19,90","priceCurrency":"EUR"}`)),
		onHTML("product.price", "warn=9", product(`"offers":{"price":9}`)),
		onHTML("product.price", "fail/malformed", product(`"offers":{"price":"1,349","priceCurrency":"EUR"}`)),
		onHTML("product.price", "fail/absent", ""),
		onHTML("product.availability", "pass", product(`"hasVariant":{"offers":{"availability":{"@id":"schema:SoldOut"}}}`)),
		onHTML("product.availability", "fail/malformed", product(`"offers":{"availability":"ask us"}`)),
		onHTML("product.image", "pass", product(`"image":{"@type":"ImageObject","contentUrl":"/a.jpg"}`)),
		onHTML("product.image", "fail", product(`"image":{"@type":"ImageObject","width":9}`)),
		onHTML("product.image", "fail", product(`"image":{"@id":"https://example.test/tides#primaryimage"}`)),
		onHTML("product.identifier", "fail", product(`"mpn":"Does not apply","sku":"N/A"`)),
		onHTML("product.price_visible", "pass", "<div id=price></div><noscript><b>$24.50</b></noscript>"),
		onHTML("product.brand", "pass", product(`"brand":"Example"`)),
		onHTML("product.brand", "fail", product(`"brand":{"@type":"Brand","name":null}`)),
		onHTML("product.rating", "pass", product(`"aggregateRating":{"ratingValue":"4,5","ratingCount":3}`)),
		onHTML("product.rating", "fail", product(`"aggregateRating":{"ratingValue":5,"reviewCount":0}`)),
		onHTML("product.reviews", "pass", product(`"review":[{"reviewRating":{"ratingValue":4}}]`)),
		onHTML("product.reviews", "fail", product(`"review":[{"@type":"Review"}]`)),
		onHTML("product.identifier", "pass", product(`"gtin13":4006381333931`)),
		onHTML("product.identifier", "pass", product(`"gtin":"1","offers":{"sku":"K-1"}`)),
		onHTML("product.identifier", "fail/malformed", product(`"gtin13":"4006381333932"`)),
		onHTML("product.price_visible", "pass", "<span>24,50</span><span>&nbsp;€</span>"),
		onHTML("product.price_visible", "fail", "<p>Cart: $0.00<script>price='$5'</script>"),
	)
}

func TestHomeChecks(t *testing.T) {
	for _, c := range []pageCase{
		onHTML("http.link_header", "pass", "", "Link", `</a.css>; rel=preload, </.well-known/api-catalog>; rel="api-catalog"`),
		onHTML("http.link_header", "fail", `<link rel=api-catalog href=/a>`, "Link", "</a.css>; rel=preload"),
		onHTML("feed.present", "pass", `<link rel=alternate type=application/atom+xml href=/a>`),
		onHTML("feed.present", "pass", `<a href=/feed/>RSS</a>`),
		onHTML("feed.present", "fail", `<a href=/feed>Your feed</a><link rel=alternate hreflang=de href=/de>`),
		onHTML("merchant.identity", "pass", jsonldScript(`{"@type":"WebSite","publisher":{"@type":"Store","name":"Example"}}`)),
		onHTML("merchant.identity", "fail", jsonldScript(`{"@type":"Product","brand":{"@type":"Organization","name":"Other"}}`)),
		onHTML("merchant.identity", "pass", jsonldScript(`[{"@type":"Organization","@id":"#o","name":"Example","url":"/"},{"@type":"Product","brand":{"@id":"#o"}}]`)),
		onHTML("merchant.contact", "pass", jsonldScript(`{"@type":"Organization","contactPoint":{"telephone":"1"}}`)),
		onHTML("merchant.contact", "pass", `<a href=/k>お問い合わせ</a>`),
		onHTML("merchant.contact", "fail", `<a href="mailto:?subject=Look">Share</a><a href=/contact-lenses>Contact lenses</a>`),
		onHTML("pricing.reachable", "pass", "<p>From £9 a month"),
		onHTML("pricing.reachable", "pass", jsonldScript(`{"@type":"Offer","price":9}`)),
		onHTML("pricing.reachable", "pass", `<a href=/p>Preise</a>`),
		onHTML("pricing.reachable", "fail", `<a href=/2026/council-looks-at-road-pricing>The council looks at road pricing for $5 million</a>`),
		onHTML("cta.link", "pass", `<button class="btn btn-primary">Accept all</button><main><a href=/new>Get started</a></main>`),
		onHTML("cta.link", "fail/script_only", `<nav><a href=/new>Sign up</a></nav><main><button>Buy now</button></main>`),
		onHTML("cta.link", "fail/script_only", `<a href="#" class=cta>Go on</a>`),
		onHTML("cta.link", "fail/no_text", `<a href=/new class=cta><svg></svg></a>`),
		onHTML("cta.link", "fail/absent", `<a href=/>Home</a>`),
		onHTML("webmcp.tools", "pass=2", `<form toolname=a></form><script>document.modelContext.registerTool({})</script>`),
		onHTML("webmcp.tools", "fail", `<code>&lt;form toolname=a&gt;</code>`),
	} {
		t.Run(c.check, func(t *testing.T) {
			t.Log(c.html)
			expect(t, visitOf(finding.Ecommerce, homePage(c.html, c.headers...)), c.check, c.want)
			expect(t, visitOf(finding.Ecommerce, failed(evidence.ForHome, "", "/", finding.Timeout)), c.check, "skip/timeout")
		})
	}
}

func TestCutOrRepairedPagesAreLessCertain(t *testing.T) {
	for _, sampled := range []*evidence.Fetch{
		sampledPage("/tides", jsonldScript(`{"@type":"Article","headline":"Tides",}`)),
		cut(sampledPage("/tides", jsonldScript(`{"@type":"Article","headline":"Tides"}`))),
	} {
		if f := findingOf(t, visitOf(finding.Publisher, sampled), "article.headline"); f.Status != finding.Pass || f.Confidence != finding.Medium {
			t.Errorf("%s at confidence %s", f.Status, f.Confidence)
		}
	}
	expect(t, visitOf(finding.Publisher, cut(sampledPage("/tides", "<html>"))), "article.schema", "skip/too_large")
}
