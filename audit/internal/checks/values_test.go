package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestThePriceIsTheProductsOwn(t *testing.T) {
	offer := func(price string) string {
		return jsonldScript(`{"@type":"Product","offers":{"price":"` + price + `","priceCurrency":"EUR"}}`)
	}
	const title = "<meta charset=utf-8><main><h1>Teapot</h1>"
	expectOfSample(t, finding.Ecommerce,
		onHTML("product.price", "fail/malformed", offer("1990")+title+"<p>19,90 €"),
		onHTML("product.price", "pass=19.9", offer("19.90")+title+"<p>€19<sup>90</sup>"),
		onHTML("product.price", "pass=500", offer("500")+title+"<p>Wrapping €5<p>€500"),
		onHTML("product.price", "pass=1990", "<html lang=nl>"+offer("1.990")+title+"<p>€ 1.990"),

		onHTML("product.price_visible", "fail", "<header>Teapots €20</header>"+title),
		onHTML("product.price_visible", "fail", title+"<p>Livraison offerte dès 40 €"),
		onHTML("product.price_visible", "fail", title+"<h2>Das könnte Ihnen auch gefallen</h2><p>Tasse<p>9 €"),
		onHTML("product.price_visible", "fail", title+"<p><a href=/products/mug>Blue mug</a><p>€9"),
		onHTML("product.price_visible", "fail", title+"<h2>Tableware</h2><a href=/products/mug>Mug</a> €9"),
		onHTML("product.price_visible", "fail", title+"<h2>Tableware</h2><a href=/mug><img></a><a href=/mug>Mug</a> €9"),
		onHTML("product.price_visible", "fail", "<meta charset=utf-8><a href=/cart>2 items €31</a><h1>Teapot</h1>"),
		onHTML("product.price_visible", "pass", title+"<a href=/potters><img>The Potters</a><p>€19"),
		onHTML("product.price_visible", "pass", title+"<h2>Buy it</h2><a href=/sizes>Size guide</a><p>€19"),
		onHTML("product.price_visible", "pass", title+"<p><a href=/products/teapot-red>Red</a><p>€19"),
		onHTML("product.price_visible", "pass", "<html lang=es-GT>"+title+"<p>Q125"),
	)
}

func TestAnItemInABrokenBlockIsMalformed(t *testing.T) {
	broken := func(types string) string { return jsonldScript(`{"@type":` + types + `,"name":"A 9" pan"}`) }
	expectOfSample(t, finding.Ecommerce,
		onHTML("product.schema", "fail/malformed", broken(`["ProductGroup"]`)),
		onHTML("product.brand", "fail/malformed", broken(`"Product"`)),
		onHTML("jsonld.page_kind", "fail/malformed", broken(`"Product"`)),
		onHTML("product.schema", "fail/absent", broken(`"WebSite"`)),
		onHTML("product.schema", "fail/absent", broken(`"ItemList","itemListElement":{"@type":"Product"}`)),
	)
}

func TestWhatIsUnfilledIsNoValue(t *testing.T) {
	article := func(more string) string { return jsonldScript(`{"@type":"Article",` + more + `}`) }
	expectOfSample(t, finding.Publisher,
		onHTML("page.title", "fail/malformed", "<title>undefined | Example</title>"),
		onHTML("page.description", "fail/malformed", `<meta name=description content="{{ page.summary }}">`),
		onHTML("page.open_graph", "fail", `<meta property=og:title content="%%title%%"><meta property=og:url content=/undefined>`),
		onHTML("page.canonical", "fail/malformed", `<link rel=canonical href="`+origin+`/{{ slug }}">`),
		onHTML("page.canonical", "fail/malformed", `<link rel=canonical href="https://`+origin+`/tides">`),
		onHTML("article.author", "fail", article(`"author":{"name":"{{author}}"}`)),
		onHTML("article.date_published", "fail/malformed", article(`"datePublished":"1970-01-01T00:00:00Z"`)),
		onHTML("article.date_published", "pass", article(`"datePublished":["0001-01-01","2026-05-08"]`)),
	)
}
