package address

import (
	"strings"
	"testing"
)

func TestKindOf(t *testing.T) {
	for want, paths := range map[Kind]string{
		Article: `/2026/05/08/river /2026/05/flood.html /world/2026/may/08/flood /news/2026-05-08-flood /20260508/flood /?p=123
			/blogs/news/how-we-test /blog/five-autumn-walks /news/council-votes-on-tram-line /news/world-12345678
			/index.php?article_id=7 /why-rivers-rise-in-spring/2026/05 /новости/река-вышла-из-берегов-ночью
			/story/opinion/contributors/2026/05/08/flood/1234 /about/news/flood-closes-the-office
			/category/news/2026/05/council-votes-on-new-tram-line /legal/2026/05/08/ruling /authors/2026-05-08-flood`,
		Post:  `/blog/recipes /news/flood /articles/c7x2k`,
		Piece: `/article/3834 /artikel/kessel /index.php?option=com_content&view=article&id=12`,
		Product: `/products/kettle /en-gb/collections/sale/products/kettle /products/cart /product/kettle/ /?product=kettle
			/catalog/product/view/id/12 /on/demandware.store/Sites-a-Site/en/Product-Show?pid=K1 /Kessel/SW10001.2
			/index.php?id_product=4&controller=product /index.php?route=product/product&path=20&product_id=4
			/product/kettle/12.html?cgid=kitchen /products/new-kettle
			/product-page/kettle /enamel-kettle/p /enamel-kettle-p-123.html /товар/чайник /商品/やかん /products/kettle?variant=1&s=09`,
		Item: `/p/kettle /shop/p/kettle /item/12 /detail/018b2f6a3c4d7e8f9a0b1c2d3e4f5a6b`,
		Numbered: `/kitchen/12-kettle.html /enamel-kettle/AB-1234.html /kueche/27/kessel /kettle-63396 /node/12 /show.php?id=7
			/kessel/018b2f6a3c4d7e8f9a0b1c2d3e4f5a6b`,
		Slug: `/enamel-camping-kettle /contact-lens-solution /shipping/tanker-rates-fall-again-in-may /legal/court-rules-on-the-tram-line
			/autoren/a-writer/what-the-river-taught-us /川の水位が上昇しています /privacy-is-not-dead-yet
			/2026/a-story /2026/flood.html /browse/kitchen/623679 /landingPage/018b2f6a3c4d7e8f9a0b1c2d3e4f5a6b`,
		Plain: `/threads/silk-100 /tv /ai /my-tv /topics/birds/best-heron-hides /forum/flood
			/kettle.html /arts-and-culture /3-kitchen /videos/river-levels-rise-after-storms`,
		Home: `/ /index.html /de/ /en-us/index.php /zh_hans /ch/fr /us-en/ /?utm_source=x`,
		Listing: `/collections/all /products /products/category/kitchen /product-category/kitchen/ /shop/
			/dresses/cat2780 /product/manufacturer /?route=product/special /produkte/marken /kitchen-c-12.html /?id_category=3
			/acme?route=product/manufacturer.info /index.php?route=product/special /products/new-arrivals /produit/fabricants`,
		Section: `/tag/weather /tag/article /category/local-news /author/a-staff-writer /page/2 /news/page/2/ /2026/05/ /2026/05/08
			/blog /blogs/news /blogs/news/tagged/tea /blog/2026/05 /news /news/local-news /blog/archive /?cat=3
			/?paged=2 /kitchen.html?p=2`,
		Thread: `/threads/best-boots.4057/ /t/best-boots/4057 /viewtopic.php?t=7 /forums/topic/best-boots
			/questions/7809/how-to-dry-boots /thread-4057.html /t5/boots/best-boots/td-p/4057`,
		Search: `/search /?s=river /catalogsearch/result/?q=a`,
		Policy: `/privacy-policy /terms-of-service /policies/refund-policy /de/impressum /shipping-and-returns
			/content/3-terms-and-conditions`,
		About: `/about /pages/our-long-story /contact-us.html /about-the-estuary-post /write-for-us /code-of-ethics
			/frequently-asked-questions /newsletter-sign-up /qui-sommes-nous`,
		Service: `/wiki.php?id=start&do=register /cart
			/account/login /feed/ /products/kettle?add-to-cart=4 /2026/05/flood/feed /index.php?route=checkout/cart`,
		File: `/files/report.pdf /products/kettle.JPG /2026/05/photo.webp /products/kettle.json`,
	} {
		for path := range strings.FieldsSeq(paths) {
			if got := KindOf(Resolve(nil, "https://example.test"+path)); got != want {
				t.Errorf("%s is %s, want %s", path, got, want)
			}
		}
	}
}

func TestResolveRefusesWhatIsNoPage(t *testing.T) {
	for _, reference := range []string{"", "/relative", "mailto:a@a.test", "ftp://a.test/", "https://user:secret@a.test/", "https://"} {
		if u := Resolve(nil, reference); u != nil {
			t.Errorf("%q gave %s", reference, u)
		}
	}
}

func TestSamePage(t *testing.T) {
	page := Resolve(nil, "https://a.test/é?id=1")
	for other, want := range map[string]bool{
		"http://www.A.test/%C3%A9/?utm_source=x&id=1#top": true,
		"https://a.test/é?id=2":                           false,
		"/é":                                              false,
	} {
		if SamePage(page, Resolve(nil, other)) != want {
			t.Errorf("%s: want %t", other, want)
		}
	}
}

func TestTranslationsShareAnIdentity(t *testing.T) {
	page := IdentityInAnyLanguage(Resolve(nil, "https://www.a.test/flood?id=1"))
	for other, want := range map[string]bool{
		"https://a.test/es/flood/?id=1":        true,
		"https://a.test/ch/FR/flood?id=1":      true,
		"https://pt-br.a.test/flood?id=1":      true,
		"https://a.test/flood?lang=de&id=1":    true,
		"https://a.test/zh-Hant-TW/flood?id=1": true,
		"https://a.test/tv/flood?id=1":         false,
		"https://a.test/es/flood?id=2":         false,
	} {
		if same := IdentityInAnyLanguage(Resolve(nil, other)) == page; same != want {
			t.Errorf("%s: want %t", other, want)
		}
	}
}

func TestALanguageMayStandAnywhereInAPath(t *testing.T) {
	identity := func(path string) string { return IdentityInAnyLanguage(Resolve(nil, "https://a.test"+path)) }
	for paths, want := range map[string]bool{
		"/blog/flood /blog/de/flood":               true,
		"/blog/flood.html /blog/flood.pt-br.html":  true,
		"/blog/spring-flood /blog/spring-flood/fr": true,
		"/offices/de /offices/fr":                  false,
		"/blog/node.js.html /blog/node.html":       false,
	} {
		one, other, _ := strings.Cut(paths, " ")
		if same := identity(one) == identity(other); same != want {
			t.Errorf("%s: want %t", paths, want)
		}
	}
}

func FuzzKindOf(f *testing.F) {
	f.Add("/blog/2026/05/08/a-b-c.html?page=2&id=3")
	f.Add("/collections/a/products/2026-05-08-p-123/sw10001")
	f.Fuzz(func(t *testing.T, path string) {
		if u := Resolve(nil, "https://a.test/"+path); u != nil && KindOf(u) == "" {
			t.Errorf("%s has no kind", u)
		}
	})
}
