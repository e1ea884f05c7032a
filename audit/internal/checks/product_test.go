package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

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
