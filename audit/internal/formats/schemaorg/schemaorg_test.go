package schemaorg

import (
	"encoding/json"
	"fmt"
	"math"
	"net/url"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

var (
	base  = &url.URL{Scheme: "https", Host: "example.test", Path: "/kettle"}
	clues = Clues{Addresses: []*url.URL{base}, Titles: []string{"Kettle | Example"}}
)

// read takes JSON-LD scripts, and HTML if it starts with a tag.
func read(t *testing.T, sources ...string) *Data {
	t.Helper()
	if !strings.HasPrefix(sources[0], "<div") {
		return Read(sources, Markup{}, base)
	}
	document, err := html.Parse(strings.NewReader(sources[0]))
	if err != nil {
		t.Fatal(err)
	}
	markup, err := ReadMarkup(document)
	if err != nil {
		t.Fatal(err)
	}
	return Read(sources[1:], markup, base)
}

func TestRepairs(t *testing.T) {
	const article = `{"@type":"Article","headline":"a, ] // b;"}`
	for script, want := range map[string]Block{
		article:                               Strict,
		"//<![CDATA[\n" + article + "\n//]]>": Repaired,
		"/* <![CDATA[ */" + article + "/* ]]> */":                     Repaired,
		"<![CDATA[[" + article + "]]]>":                               Repaired,
		"<!--" + article + "-->":                                      Repaired,
		article + ";":                                                 Repaired,
		article + article:                                             Repaired,
		"[" + article + ",\n]":                                        Repaired,
		article[:len(article)-1] + ",\"a\":\"\n\"}":                   Repaired,
		strings.ReplaceAll(article, `"`, "&quot;"):                    Repaired,
		strings.Replace(article, `"Article"`, "&#34;Article&#34;", 1): Repaired,
		"// <![CDATA[ " + article + " // ]]>":                         Repaired,
		" ":                                                           Broken,
		article[:20]:                                                  Broken,
	} {
		data := Read([]string{script}, Markup{}, base)
		subject := data.About("Article", clues)
		if data.Blocks[0] != want {
			t.Errorf("%q is %d, want %d", script, data.Blocks[0], want)
		}
		if want == Broken {
			continue
		}
		if len(subject) == 0 {
			t.Errorf("%q has no article", script)
			continue
		}
		if it := subject[0]; it.Text("headline") != "a, ] // b;" || it.Repaired != (want == Repaired) {
			t.Errorf("%q has the headline %q; repaired: %t", script, it.Text("headline"), it.Repaired)
		}
	}
}

func TestThePriceOfThePagesProduct(t *testing.T) {
	offer := func(price string) string { return `{"@type":"Offer","price":"` + price + `","priceCurrency":"EUR"}` }
	product := func(name, more string) string { return `{"@type":"Product","name":"` + name + `",` + more + `}` }
	kettle := func(offers string) string { return product("Kettle", `"offers":`+offers) }
	const scope = `<div itemscope itemtype=//schema.org/Product><h1 itemprop=name>Kettle</h1>`
	marked := func(price string) string {
		return `<p itemprop=offers itemscope><b itemprop=price>` + price + `</b></p>`
	}
	mug := product("Mug", `"@id":"#mug","url":"/mug","offers":`+offer("3"))
	for name, c := range map[string]struct {
		sources []string
		want    string
	}{
		"beside another": {[]string{mug, kettle(offer("20"))}, "20 EUR"},
		"related":        {[]string{product("Kettle", `"isRelatedTo":`+mug)}, "0 "},
		"listed by id":   {[]string{mug, `{"@type":"ItemList","itemListElement":[{"item":{"@id":"#mug"}}]}`}, "none"},
		"only tiles":     {[]string{mug, product("Pan", `"url":"/pan"`)}, "none"},
		"another colour": {[]string{
			product("Kettle", `"url":"/kettle-red","offers":`+offer("9")),
			kettle(offer("20")),
		}, "20 EUR"},
		"described twice": {[]string{product("Kettle", `"sku":"1","brand":"A"`), kettle(offer("20"))}, "20 EUR"},
		"nameless tile":   {[]string{kettle(offer("20")), `{"@type":"Product","offers":` + offer("3") + `}`}, "20 EUR"},
		"stub and tile": {[]string{
			`{"@type":"Product","url":"/kettle"}`,
			kettle(offer("20")),
			product("Mug", `"offers":`+offer("3")),
		}, "20 EUR"},
		"variants by group": {[]string{
			product("Red", `"inProductGroupWithID":"k","offers":`+offer("20")),
			product("Blue", `"inProductGroupWithID":"k","offers":`+offer("18")),
		}, "18 EUR"},
		"numbered graph": {[]string{`{"@graph":{"1":` + kettle(offer("20")) + `}}`}, "20 EUR"},
		"part of the page": {[]string{
			`{"@type":"WebPage","hasPart":` + kettle(offer("20")) + `,"mentions":` + mug + `}`,
		}, "20 EUR"},
		"other context": {[]string{
			`{"@context":"https://other.test/ns","@graph":[` + kettle(offer("20")) + `]}`,
		}, "none"},
		"two contexts": {[]string{
			`[{"@context":"https://other.test/ns"},{"@context":["https://other.test/ns","http://schema.org"],
			"@graph":[` + kettle(offer("20")) + `]}]`,
		}, "20 EUR"},
		"tile within": {[]string{
			`<div itemscope itemtype=//schema.org/Product><b itemprop=name>K1</b><p itemprop=offers itemscope><b itemprop=price>20</b></p>
			<div itemscope itemtype=//schema.org/Product><b itemprop=name>M1</b><b itemprop=sku>1</b>
			<p itemprop=offers itemscope><b itemprop=price>3</b>`,
		}, "20 "},
		"main entity": {[]string{`{"@type":"ItemPage","mainEntity":` + kettle(offer("20")) + `}`}, "20 EUR"},
		"offer by id": {[]string{
			kettle(`{"@id":"#o"}`), `{"@id":"https://example.test/kettle#o","price":20,"priceCurrency":"eur"}`,
		}, "20 EUR"},
		"offer first": {[]string{`{"@type":"Offer","price":20,"itemOffered":{"@type":"Car"}}`}, "20 "},
		"variants in graph": {[]string{
			`{"@graph":[{"@type":"ProductGroup","@id":"#g","name":"Kettle"},` +
				product("Red", `"isVariantOf":{"@id":"#g"},"offers":`+offer("18")) + `]}`,
		}, "18 EUR"},
		"zero and others": {[]string{
			kettle(`[` + offer("0") + `,` + offer("20") + `,{"price":15,"priceCurrency":"GBP"}]`),
		}, "20 EUR"},
		"within aggregate": {[]string{
			kettle(`{"@type":"AggregateOffer","priceCurrency":"EUR","offers":[{"price":21},{"price":19}]}`),
		}, "19 EUR"},
		"specifications": {[]string{
			kettle(`{"priceSpecification":[{"price":5,"priceType":"https://schema.org/ListPrice"},
			{"price":2,"referenceQuantity":{"value":1}},
			{"@type":"DeliveryChargeSpecification","price":4},
			{"price":6,"validForMemberTier":"gold"},{"price":20,"priceCurrency":"EUR"}]}`),
		}, "20 EUR"},
		"prefixed": {[]string{
			`{"@context":{"s":"http://schema.org/"},"@type":"s:Product","s:offers":{"s:price":{"@value":"20"}}}`,
		}, "20 "},
		"cycle": {[]string{`{"@type":"Product","@id":"#a","hasVariant":{"@id":"#a"},"offers":{"@id":"#a"}}`}, "0 "},
		"itemref": {[]string{
			`<div itemscope itemtype="http://schema.org/Product" itemref="o"></div>
			<p id=o itemprop=offers itemscope><b itemprop=price> 19,90 €</b><meta itemprop=priceCurrency content=EUR>`,
		}, "19.9 EUR"},
		"raised cents": {[]string{
			`<div itemscope itemtype="http://schema.org/Product"><p itemprop=offers itemscope><b itemprop=price>42<sup>50</sup></b>`,
		}, "0 "},
		"discontinued": {[]string{
			kettle(`[` + offer("20") + `,{"price":3,"priceCurrency":"EUR","availability":"Discontinued"}]`),
		}, "20 EUR"},
		"only discontinued":   {[]string{kettle(`{"price":3,"availability":"Discontinued"}`)}, "3 "},
		"an ended sale":       {[]string{kettle(`[{"price":20},{"price":3,"priceValidUntil":"2026-05-07"}]`)}, "20 "},
		"a sale's last day":   {[]string{kettle(`[{"price":20},{"price":3,"priceValidUntil":"2026-05-08"}]`)}, "3 "},
		"cents in a span":     {[]string{scope + `<p itemprop=offers itemscope><b itemprop=price><i>42</i><i>50</i></b>`}, "0 "},
		"cents after a comma": {[]string{scope + `<p itemprop=offers itemscope><b itemprop=price>42,<sup>50</sup></b>`}, "42.5 "},
		"suggestions in scope": {[]string{
			scope + marked("20") + `<ul><li><a href=/a>A</a>` + marked("3") + `<li><a href=/b>B</a>` + marked("4"),
		}, "20 "},
		"named suggestions alone": {[]string{
			scope + `<ul><li><a href=/a itemprop=name>A</a>` + marked("3") + `<li><a href=/b itemprop=name>B</a>` + marked("4"),
		}, "0 "},
		"sellers":        {[]string{scope + `<ul><li><a href=/a>A</a>` + marked("21") + `<li><a href=/b>B</a>` + marked("20")}, "20 "},
		"a brand's link": {[]string{scope + `<div><a href=/acme itemprop=name>Acme</a>` + marked("20")}, "20 "},
		"JSON-LD of a variant": {[]string{
			`<div itemscope itemtype=//schema.org/Product><b itemprop=name>Kettle Example</b>`,
			product("Kettle", `"url":"/kettle-1","offers":`+offer("20")),
		}, "20 EUR"},
		"a grid": {[]string{
			`<div itemscope itemtype=//schema.org/SomeProducts><div itemscope itemtype=//schema.org/Product>` + marked("3"),
		}, "none"},
		"sold in bulk": {[]string{`{"@type":"SomeProducts","name":"Kettle","offers":` + offer("20") + `}`}, "20 EUR"},
		"microdata list": {[]string{
			`<div itemscope itemtype="http://schema.org/ItemList"><p itemscope itemtype="http://schema.org/Product">`,
		}, "none"},
		"other vocabulary": {[]string{
			`<div itemscope itemtype="http://data-vocabulary.org/Product"><p vocab="http://other.test/" typeof=Product>`,
		}, "none"},
		"RDFa": {[]string{
			`<div vocab="https://schema.org/" typeof=Product><p property=offers typeof=Offer>
			<b property=price content=20>twenty</b><b property=priceCurrency>EUR</b>`,
		}, "20 EUR"},
		"RDFa with rel": {[]string{
			`<div typeof="schema:Product"><div rel="schema:offers"><p typeof="schema:Offer"><b property="schema:price">20</b>`,
		}, "20 "},
	} {
		got := "none"
		if subject := read(t, c.sources...).About("Product", clues); len(subject) > 0 {
			price := subject.WithVariants().Offers().LowestPrice(Setting{Today: "2026-05-08"})
			got = fmt.Sprintf("%v %s", price.Amount, price.Currency)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLiterals(t *testing.T) {
	for name, c := range map[string]struct {
		valid     func(string) bool
		good, bad []string
	}{
		"date": {
			valid: IsDate,
			good: []string{
				"2026-05-08", "2026-05", "20260508T0930Z",
				"2026-05-08T09:30:00.123+0200", "2026-05-08T09:30-05:00", "2026-05-08T09:30&#x2B;02:00",
			},
			bad: []string{"2026-02-30", "2026-05-08 09:30", "08/05/2026", "1778232600", "2026-05-08T25:00", "2026T09"},
		},
		"GTIN": {
			valid: IsGTIN,
			good:  []string{"4006381333931", "036000291452", "96385074", "978-0-306-40615-7"},
			bad:   []string{"4006381333932", "0000000000000", "17", "x96385074"},
		},
		"availability": {
			valid: IsAvailability,
			good:  []string{"http://schema.org/InStock", "Out of stock", "schema:PreOrder"},
			bad:   []string{"https://schema.org/", "soon"},
		},
		"rating": {valid: IsRating, good: []string{"4.6", "4,667", "4/5"}, bad: []string{"0", "0.0", "good"}},
	} {
		for _, text := range c.good {
			if !c.valid(text) {
				t.Errorf("%q was refused as a %s", text, name)
			}
		}
		for _, text := range c.bad {
			if c.valid(text) {
				t.Errorf("%q was taken for a %s", text, name)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(`{"@context":{"s":"http://schema.org/"},` +
		`"@graph":[{"@type":["s:Product"],"@id":"#a","url":"/kettle","hasVariant":"#a","offers":{"price":"1.349,50"}}]}`)
	f.Add("//<![CDATA[\n" + `{"@type":"Article","author":[{"@id":"#p"},],` +
		`"publisher":{"@type":"Organization"},"datePublished":"2026-05-08T09:30Z"};`)
	f.Add(`{"@type":"Offer","priceSpecification":{"price":1e3},"itemOffered":{"@type":"Product","isRelatedTo":{"item":{"@id":"/"}}}}`)
	f.Fuzz(func(t *testing.T, script string) {
		data := Read([]string{script}, Markup{}, base)
		strict := data.Blocks[0] == Strict
		if strict != json.Valid([]byte(script)) {
			t.Errorf("strict is %v", strict)
		}
		if strict && !json.Valid([]byte(repair(script))) {
			t.Errorf("repair broke it: %q", repair(script))
		}
		for _, term := range data.Terms {
			term.Known()
		}
		for _, author := range data.About("Article", clues).Values("author") {
			IsDate(author.Name() + author.Address())
		}
		data.Owners()
		IsDate(script)
		lowest := data.About("Product", clues).WithVariants().Offers().LowestPrice(Setting{Today: "2026-05-08"})
		for _, amount := range []float64{plainAmount(numeralIn(script)), lowest.Amount} {
			if amount < 0 || math.IsNaN(amount) || math.IsInf(amount, 0) {
				t.Errorf("the amount is %v", amount)
			}
		}
	})
}
