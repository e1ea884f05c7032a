package genre

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

const (
	dateline   = "<p>8 May 2026</p>"
	offer      = "<p>€24.50</p><button>Add to cart</button>"
	shell      = `<title>Acme Software</title><script src="/app.js"></script><div id="root"></div>`
	forumPosts = "<p>Registriert: 2019</p><p>Beiträge: 412</p><p>Mitglied</p><p>Beiträge: 7</p>"
)

var (
	grid    = times(6, `<div><a href="/shelf-%d">Oak shelf %[1]d</a><p>€%[1]d9.00</p></div>`)
	teasers = times(8, `<h2><a href="/%d">Council votes on tram line number %[1]d</a></h2><p>`+strings.Repeat("A teaser. ", 20)+"</p>")

	datedTeasers  = strings.ReplaceAll(teasers, "</h2>", "</h2>"+dateline)
	unlinkedTiles = times(6, `<p>Lamp %d</p><p>€%[1]d9.00</p><button>Add to cart</button>`)
)

func pageOf(name, body string) string {
	return fmt.Sprintf(`<title>%s | Estuary</title><nav><a href="/">Estuary</a></nav><h1>%[1]s</h1>%s`, name, body)
}

// judge decides on a page as if it were in a sitemap whose name says nothing.
func judge(t *testing.T, g Genre, path, markup string) Decision {
	t.Helper()
	u := address.Resolve(nil, "https://a.test"+path)
	fit := g.FitOf(u, address.KindOf(u))
	if fit == address.Unfit {
		t.Fatalf("%s is no address for a page of the genre %s", path, g)
	}
	return parse(t, markup).Judge(g, Address{URL: u, Fit: fit})
}

// judgement is a page, and words from the reason for taking or refusing it.
type judgement struct {
	path, markup string
	fits         bool
	why          string
}

func expectJudgements(t *testing.T, g Genre, tests []judgement) {
	t.Helper()
	for _, test := range tests {
		if got := judge(t, g, test.path, test.markup); got.Fits != test.fits || !strings.Contains(got.Why, test.why) {
			t.Errorf("%s: got %+v, want fits %t for %q", test.path, got, test.fits, test.why)
		}
	}
}

func TestWhatIsAnArticle(t *testing.T) {
	expectJudgements(t, Article, []judgement{
		{"/2026/05/flood", pageOf("Flood", essay), true, "an article's address"},
		{"/2026/05/storm", shell, true, "next to no text"},
		{"/river-levels-rise-after-storms", pageOf("Rivers", "<p>Subscribe to read on.</p>"+times(30, "<p>Line %d</p>")), true, "headline"},
		{"/news/flood", pageOf("Flood", essay), true, "a likely address"},
		{"/flut", pageOf("Flut", "<p>8. Mai 2026</p>"+essay+teasers), true, "a date"},
		{"/洪水", pageOf("洪水", essay+"<p>2026年5月8日</p>"), true, "a date"},
		{"/паводок", pageOf("Паводок", "<p>Автор: Анна</p>"+essay+essay), true, "a byline"},
		{"/services/why-the-bus-is-late", pageOf("Why the bus is late", dateline+essay), true, "a date"},
		{"/temas/donde-ver-garzas", pageOf("Garzas", dateline+essay), true, "a date"},
		{"/products/2026/05/08/kettles", pageOf("Kettles", dateline+essay), true, "a date"},
		{"/town-loses-its-night-bus-services", pageOf("Town loses its night bus services", essay), true, "headline"},
		{"/town-loses-its-ferry-services", shell, true, "next to no text"},
		{"/news/ferry", dateline + pageOf("Ferry", "<p>It is off today.</p>"+teasers), true, "a date"},
		{"/nahr", pageOf("النهر", "<p>٨ مايو ٢٠٢٦</p>"+essay), true, "a date"},
		{"/kawa", pageOf("川", "<p>令和8年5月8日</p>"+essay), true, "a date"},
		{"/nam", pageOf("น้ำท่วม", "<p>8 พ.ค. 2569</p>"+essay), true, "a date"},

		{"/themen/natur/reiher", pageOf("Reiher", datedTeasers), false, "headlines"},
		{"/news/harbour", pageOf("Harbour", datedTeasers), false, "headlines"},
		{"/ash-shelves-for-every-room", pageOf("Ash shelves", dateline+grid+essay), false, "a grid"},
		{"/elm-shelves-for-every-room", pageOf("Elm shelves", essay+essay+"<p>Trier par</p>"+grid), false, "a grid"},
		{"/onze-diensten/dak-en-gevel-laten-reinigen", pageOf("Dakreiniging", "<p>By region</p>"+essay), false, "services"},
		{"/services/roofs-cleaned-in-a-day", pageOf("Roofs", essay+essay+"<footer>"+dateline+"</footer>"), false, "services"},
		{"/roof-and-gutter-cleaning-services", pageOf("Roofs", essay+"<p>Request a quote</p>"), false, "services"},
		{"/talk/4057001-where-to-see-herons", pageOf("Herons", dateline+"<p>Dabei seit 2019</p>"+essay), false, "thread"},
		{"/garden", pageOf("Garden", essay), false, "says little"},
		{"/house-rules-explained", pageOf("House rules", essay), false, "says little"},
		{"/inhalt/12345", pageOf("Datenschutz", dateline+essay), false, "a policy"},
		{"/leistungen/dach-und-fassade-reinigen-lassen", pageOf("Dachreinigung", essay), false, "services"},
		{"/oak-shelves-for-every-room", pageOf("Oak shelves for every room", grid+essay), false, "a grid"},
		{"/enamel-kettle-in-deep-blue", pageOf("Enamel kettle", offer+essay), false, "for sale"},
		{"/forum/wo-sieht-man-otter-im-winter", pageOf("Wo sieht man Otter?", dateline+forumPosts+essay), false, "thread"},
		{"/community/where-to-see-otters-in-winter", pageOf("Otters in winter", "<p>Joined 2019</p>"+essay), false, "thread"},
		{"/nettoyage-toiture-facade-lyon", pageOf("Nettoyage", `<p><a href="/d">Devis gratuit</a></p>`+essay), false, "a quote"},
		{"/pine-shelves-for-every-room", pageOf("Shelves", times(12, "<p>Shelf %d</p><p>€%[1]d9.00</p>")+essay), false, "a grid"},
		{"/weather", pageOf("Weather", teasers), false, "headlines"},
	})
}

func TestWhatIsAProduct(t *testing.T) {
	expectJudgements(t, Product, []judgement{
		{"/products/kettle", pageOf("Kettle", essay), true, "a product's address"},
		{"/products/enamel-camping-kettle", pageOf("Kettle", grid), true, "a product's address"},
		{"/products/mug", shell, true, "next to no text"},
		{"/kettle/AB-1234.html", shell, true, "next to no text"},
		{"/kettle", pageOf("Kettle", offer+essay), true, "a price or button"},
		{"/yakan", pageOf("やかん", "<p>在庫あり</p><button>カートに入れる</button>"+essay), true, "stock"},
		{"/products/mug", pageOf("Mug", "<p>Enamel.</p>"+offer+"<h2>Also bought</h2>"+unlinkedTiles), true, "a price or button"},
		{"/products/jug", pageOf("Jug", "<p>Enamel.</p>"+offer+unlinkedTiles), true, "a product's address"},
		{"/products/herons", pageOf("Herons", "<p>By Ann Lee</p>"+essay+essay), true, "a product's address"},

		{"/products/lamps", pageOf("Lamps", times(6, `<a href="/%d"><img src="a.png"></a>`)+unlinkedTiles), false, "a listing"},
		{"/kitchen", pageOf("Kitchen", "<p>All for the cook.</p>"+unlinkedTiles), false, "a listing"},
		{"/p/herons-at-dusk", pageOf("Herons", "<p>By Ann Lee</p>"+essay+essay+"<p>$5</p>"), false, "essay"},
		{"/p/contact.html", pageOf("Contact", essay), false, "about the site"},
		{"/p/why-the-otters-came-back", pageOf("Otters", dateline+essay), false, "essay"},
		{"/info/3", pageOf("Returns", "<p>€4.95</p>"+essay), false, "a policy"},
		{"/ordering-in-bulk", pageOf("Bulk", "<p>Mindestbestellwert 150 €</p>"+essay), false, "too little"},
		{"/products/shelves", pageOf("Shelves", grid), false, "a listing"},
		{"/products/oak-wall-shelves", pageOf("Shelves", "<p>Trier par</p>"+grid), false, "sorted"},
		{"/garden", pageOf("Garden", essay), false, "too little"},
	})
}

// markup is what checks reward and the sampler must not see.
type markup struct {
	head, open, close, headingID string
}

func randomMarkup(random *rand.Rand) markup {
	pick := func(options ...string) string { return options[random.IntN(len(options))] }
	block := pick("div", "main", "article", `div role="main"`, `div itemscope itemtype="https://schema.org/Product"`)
	tag, _, _ := strings.Cut(block, " ")
	return markup{
		head: pick("", `<link rel="canonical" href="/2026/05/flood">`, `<link rel="canonical" href="/products/kettle">`) +
			pick("", `<meta property="og:type" content="article">`, `<meta property="product:price:amount" content="5">`) +
			pick("", `<script type="application/ld+json">{"@type":"NewsArticle","datePublished":"2026-05-08"}</script>`,
				`<script type="application/ld+json">{"@type":"Product","offers":{"price":"24.50"}}</script>`),
		open:      "<" + block + ">",
		close:     "</" + tag + ">",
		headingID: pick("", ` id="top"`),
	}
}

func TestMarkupNeverChangesADecision(t *testing.T) {
	paths := []string{"/flood", "/river-levels-rise", "/p/enamel-kettle", "/kettle-63396", "/river-levels-rise-after-spring-storms"}
	parts := []string{dateline, offer, essay, essay, grid, teasers, forumPosts, "<p>By A. Writer</p>", "<p>In stock</p>",
		"<header><p>€9.50</p></header>", `<footer><a href="/cart">Cart</a></footer>`, "<aside>" + essay + "</aside>"}
	random := rand.New(rand.NewPCG(1, 2))
	someParts := func(most int) (text string) {
		for range random.IntN(most + 1) {
			text += parts[random.IntN(len(parts))]
		}
		return text
	}

	outcomes := map[string]bool{}
	for range 300 {
		path := paths[random.IntN(len(paths))]
		above := someParts(1)
		inside := someParts(4)
		below := someParts(2)
		render := func(m markup) string {
			const layout = `<title>Estuary</title>%s%s%s<h1%s>Flood</h1>%s%s%s`
			within := strings.ReplaceAll(inside, "<h2>", "<h2"+m.headingID+">")
			return fmt.Sprintf(layout, m.head, above, m.open, m.headingID, within, m.close, below)
		}

		marked := render(randomMarkup(random))
		for _, g := range fileColumns {
			want := judge(t, g, path, render(markup{open: "<div>", close: "</div>"}))
			if got := judge(t, g, path, marked); got != want {
				t.Fatalf("%s at %s: %+v with markup and %+v without:\n%s", g, path, got, want, marked)
			}
			outcomes[fmt.Sprint(g, want.Fits)] = true
		}
	}
	if len(outcomes) != 2*len(fileColumns) {
		t.Errorf("the pages reached only %v", outcomes)
	}
}

func TestTheWeightsAreThoseOfTheSigns(t *testing.T) {
	model := fittedWeights()
	if model.String() != weightsFile {
		t.Errorf("weights.tsv does not list the signs; fit it again:\n%s", model)
	}
	for g, weights := range model {
		for _, sign := range signs {
			points := weights.BySign[sign.Name]
			if points != 0 && (points > 0) != (sign.Role(g) == For) {
				t.Errorf("%s has %d points for a page of the genre %s, against its role", sign.Name, points, g)
			}
		}
	}
}

func TestPhrasesMatchAsWholeWordsOnlyInScriptsThatHaveSpaces(t *testing.T) {
	list := words(`our, наш, 我们, 저희`)
	for text, want := range map[string]bool{
		"our": true, "(our) team": true, "это наш дом": true, "欢迎来到我们的店": true, "저희는": true,
		"": false, "four hours": false, "ourselves": false, "нашествие": false, "éour": false,
	} {
		if list.in(text) != want {
			t.Errorf("%q: want %t", text, want)
		}
	}
}
