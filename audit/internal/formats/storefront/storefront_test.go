package storefront

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const origin = "https://shop.test"

var paragraph = "<p>" + strings.Repeat("Goods may be sent back within thirty days. ", 8) + "</p>"

func pageAt(path, title, body string) *reply.Reply {
	return new(reply.Cache).Read(&evidence.Exchange{
		URL:    origin + path,
		Status: http.StatusOK,
		Header: http.Header{"Content-Type": {"text/html; charset=utf-8"}},
		Limit:  1 << 20,
		Body:   []byte("<!doctype html><title>" + title + "</title>" + body),
	})
}

func storeWith(home string) Store {
	return Store{Origin: &url.URL{Scheme: "https", Host: "shop.test"}, Home: pageAt("/", "Shop", home)}
}

func link(href, text string) string { return fmt.Sprintf("<a href=%q>%s</a> ", href, text) }

func anywhere(*url.URL) bool { return true }

func TestPolicyLinksInManyLanguages(t *testing.T) {
	for policy, names := range map[Policy][]string{
		Returns: {
			"Returns & Exchanges", "30-day returns", "Start a return", "Refund policy", "Widerrufsbelehrung",
			"Rückgabe", "Politique de remboursement", "Cambios y devoluciones", "Trocas e devoluções",
			"Diritto di recesso", "Retourneren", "Öppet köp", "Zwroty i reklamacje", "Vrácení zboží", "Возврат",
			"Πολιτική επιστροφών", "返品・交換について", "退换货政策", "Chính sách đổi trả",
		},
		Shipping: {
			"Delivery information", "Delivery and collection", "Worldwide shipping", "Zahlung und Versand",
			"Modes de livraison", "Envíos", "Spedizioni", "Verzending", "Frakt", "Koszty wysyłki", "Szállítás",
			"Доставка и оплата", "配送・送料について", "運送政策", "배송안내", "การจัดส่ง",
		},
		Privacy: {
			"PRIVACY NOTICE", "Your privacy rights", "How we use your data", "Datenschutzerklärung",
			"Données personnelles", "Política de privacidad", "Informativa sulla privacy", "Privacybeleid",
			"Integritetspolicy", "Tietosuojaseloste", "Polityka prywatności", "Ochrana osobních údajů",
			"プライバシーポリシー", "ﾌﾟﾗｲﾊﾞｼｰ", "隐私政策", "개인정보처리방침", "سياسة الخصوصية",
		},
		Terms: {
			"Terms & Conditions", "T&Cs", "Terms of Business", "AGB", "Allgemeine Geschäftsbedingungen",
			"Conditions générales de vente", "Términos y condiciones", "Termini e condizioni",
			"Syarat dan Ketentuan", "이용약관",
			"Algemene voorwaarden", "Kjøpsvilkår", "Regulamin", "ÁSZF", "ご利用規約", "特定商取引法に基づく表記", "服务条款",
		},
	} {
		for _, name := range names {
			places := storeWith(link("/info/x", name)).PolicyPlaces(anywhere)
			for _, other := range Policies() {
				got := places[other][0] == origin+"/info/x"
				if got != (other == policy) {
					t.Errorf("%q taken for %s: %v", name, other, got)
				}
			}
		}
	}
}

func TestLinksThatOnlySoundLikePolicies(t *testing.T) {
	usual := storeWith("").PolicyPlaces(anywhere)
	for _, anchor := range []string{
		link("/products/shipping", "Shipping"),
		link("/privacy-screens", "Privacy screens"),
		link("/sofas", "Free delivery on sofas"),
		link("/offers/week-7", "Free delivery"),
		link("/collections/livraison-gratuite", "Livraison gratuite"),
		link("/news/7", "Ministers review shipping policy"),
		"<nav>" + link("/queue", "A fast messaging service for ingestion and delivery"),
		link("/news/8", "Storms and shipping"),
		link("#top", "Return"),
		link("/", "Retour"),
		link("/search/term/popular/", "Search Terms"),
		link("/pages/opt-out", "Your privacy choices"),
		link("https://policies.google.com/privacy", "Privacy Policy"),
		link("mailto:returns@shop.test", "Returns"),
		link("/S8CGV.htm", "Tea"),
		link("/gp/order-history", "Returns & Orders"),
		link("https://other.test/terms", "Our friends"),
	} {
		for policy, places := range storeWith(anchor).PolicyPlaces(anywhere) {
			if !slices.Equal(places, usual[policy]) {
				t.Errorf("%s was taken for %s", anchor, policy)
			}
		}
	}
}

func TestALinkThatNamesAPolicyCountsAtAnyAddress(t *testing.T) {
	for href, c := range map[string]struct {
		text   string
		policy Policy
	}{
		"/collections/legal-7": {"Datenschutz", Privacy},
		"/?page_id=8":          {"Returns", Returns},
		"/doc?id=2":            {"Moorland terms of sale", Terms},
		"/doc?id=3":            {"Shop delivery", Shipping},
		"/free-shipping":       {"Free shipping", Shipping},
	} {
		if got := storeWith(link(href, c.text)).PolicyPlaces(anywhere)[c.policy][0]; got != origin+href {
			t.Errorf("%q: looked first at %s", c.text, got)
		}
	}
}

func TestAFooterLinkMayNameAPolicyAmongOtherWords(t *testing.T) {
	for href, text := range map[string]string{"/info/7": "Versand & Verfügbarkeit", "/delivery-to-islands": "Delivery to islands"} {
		if got := storeWith("<footer>" + link(href, text)).PolicyPlaces(anywhere)[Shipping][0]; got != origin+href {
			t.Errorf("%q: looked first at %s", text, got)
		}
	}
}

func TestPolicyPlacesAreRankedAndBounded(t *testing.T) {
	store := storeWith(link("https://legal.test/shop", "Privacy") +
		link("/closed/privacy", "Privacy") + link("/pages/privacy#data", "More"))
	got := store.PolicyPlaces(func(u *url.URL) bool { return !strings.HasPrefix(u.Path, "/closed") })[Privacy]
	want := []string{origin + "/pages/privacy", origin + "/closed/privacy", origin + "/policies/privacy-policy"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReadPolicy(t *testing.T) {
	store := storeWith(paragraph + link("/info/7", "Returns"))
	onlyMenu := "<nav>" + paragraph + "</nav><main>Loading</main>"
	catchAll := store
	catchAll.MadeUp = pageAt("/made-up", "Shop", "<main>We have no made-up."+paragraph)
	for name, c := range map[string]struct {
		store     Store
		requested string
		reply     *reply.Reply
		want      Outcome
	}{
		"a page":                   {store, "/returns", pageAt("/returns", "Shop", "<main><h1>Our promise</h1>"+paragraph), Found},
		"a redirect home":          {store, "/returns", pageAt("/en/", "Shop", "<main>Hello"+paragraph), Soft404},
		"a redirect elsewhere":     {store, "/returns", pageAt("/sale", "Sale", "<main>Sale"+paragraph), OtherPage},
		"a redirect to a story":    {store, "/returns", pageAt("/returns-of-geese", "Returns of geese | Shop", paragraph), OtherPage},
		"a redirect to its name":   {store, "/returns", pageAt("/help/4", "Refund policy | Shop", paragraph), Found},
		"a product at the path":    {store, "/returns", pageAt("/returns", "Tray", paragraph+"<button>Add to cart</button>"), OtherPage},
		"a redirect to a tag":      {store, "/returns", pageAt("/tag/returns", "Returns", paragraph), OtherPage},
		"an error page":            {store, "/info/7", pageAt("/info/7", "Seite nicht gefunden", paragraph), Soft404},
		"a menu around nothing":    {store, "/info/7", pageAt("/info/7", "Returns", onlyMenu), Unreadable},
		"links alone":              {store, "/info/7", pageAt("/info/7", "Returns", "<h1>Returns</h1>"+link("/a", paragraph)), Unreadable},
		"an echo of the path":      {catchAll, "/info/7", pageAt("/info/7", "Shop", "<main>We have no info/7."+paragraph), Soft404},
		"a guess, among any path":  {catchAll, "/returns", pageAt("/returns", "Shop", "<main><h1>Try these</h1>"+paragraph), OtherPage},
		"a guess that is so named": {catchAll, "/returns", pageAt("/returns", "Returns | Shop", "<main>"+paragraph), Found},
		"a link, among any path":   {catchAll, "/info/7", pageAt("/info/7", "Shop", "<main><h1>Our promise</h1>"+paragraph), Found},
	} {
		if got, _ := c.store.ReadPolicy(Returns, origin+c.requested, c.reply); got != c.want {
			t.Errorf("%s: outcome %d, want %d", name, got, c.want)
		}
	}
}

func TestListingPlaces(t *testing.T) {
	for home, want := range map[string]string{
		link("/collections", "All") + link("/collections/mugs", "Mugs") + link("/collections/all", "Shop"): "/collections/all",
		"<nav>" + link("/about", "About") + link("/garden", "Garden") + link("/kitchen.html", "Kitchen"):   "/kitchen.html",
		"<nav>" + link("/about", "About") + link("/garden", "Garden"):                                      "/garden",
		link("https://other.test/collections/hats", "Hats"):                                                "/collections/all",
	} {
		store := storeWith(home)
		store.SampledProducts = true
		store.Sample = []*reply.Reply{pageAt("/kitchen/kettle.html", "Kettle", "")}
		if got := store.ListingPlaces(anywhere); got[0] != origin+want || len(got) > listingTries {
			t.Errorf("%s: got %q, want %s first", home, got, want)
		}
	}
}

func TestReadListing(t *testing.T) {
	kettle := link("/products/kettle", "Kettle")
	bare := link("/kettle", "Kettle") + link("/mug", "Mug")
	for body, want := range map[string]int{
		"<main>" + kettle + kettle + link("/products/mug", "Mug"):                                                                  2,
		"<main>Mugs<article><header>" + kettle + "</header></article>":                                                             1,
		"<main>" + link("/kettle", "Kettle") + "€24.50" + link("/mug", "Mug") + "€9.00":                                            2,
		link("/kettle", "Kettle") + "<button>In den Warenkorb</button>" + link("/mug", "Mug") + link("/cart?add=2", "Add to cart"): 2,
		"<main>€24.50 €9.00" + bare:                                                                                                0,
		"<main>" + bare + "Free shipping over €50":                                                                                 0,
		"<nav>" + kettle + "</nav><main>Loading</main><footer>" + kettle:                                                           0,
		"<main>" + link("https://other.test/products/kettle", "Someone else"):                                                      0,
	} {
		outcome, got := storeWith("").ReadListing(pageAt("/collections/all", "All", body))
		if got != want || (outcome == Found) != (want > 0) {
			t.Errorf("%s: outcome %d with %d products, want %d", body, outcome, got, want)
		}
	}
}

func TestWhatBelongsToATile(t *testing.T) {
	for tile, want := range map[string]int{
		"<a href=/mug-#>Mug</a><input type=submit value='Add to cart'>": 2,
		"<a href=/mug-#>Mug</a><a href=/brands/acme>Acme</a> €9":        2,
		"<a href='/mug-#/2000195.html?cgid=mugs'>Mug</a> €9":            2,
		"<a href=/mug-#>Mug €9</a>":                                     2,
		"<a href=/mugs-#>€10 - €19</a>":                                 0,
		"<a href='/products/{{ item#.handle }}'>Mug</a>":                0,
	} {
		grid := strings.ReplaceAll(tile, "#", "a") + strings.ReplaceAll(tile, "#", "b")
		if _, got := storeWith("").ReadListing(pageAt("/collections/all", "All", grid)); got != want {
			t.Errorf("%s: %d products, want %d", tile, got, want)
		}
	}
}

func TestSampledArticlesAreNoProducts(t *testing.T) {
	store := storeWith("")
	store.Sample = []*reply.Reply{pageAt("/tide", "Tide", paragraph)}
	for _, sampledProducts := range []bool{false, true} {
		store.SampledProducts = sampledProducts
		outcome, _ := store.ReadListing(pageAt("/archive", "Archive", link("/tide", "Tide")+link("/p/moon", "Moon")))
		if (outcome == Found) != sampledProducts {
			t.Errorf("with SampledProducts %t, the outcome is %d", sampledProducts, outcome)
		}
	}
}

func TestUsualPathsFollowThePlatform(t *testing.T) {
	store := storeWith(`<meta name="generator" content="WooCommerce 9.4">`)
	if got := store.PolicyPlaces(anywhere)[Returns][0]; got != origin+"/refund_returns/" {
		t.Errorf("looked first at %s", got)
	}
}
