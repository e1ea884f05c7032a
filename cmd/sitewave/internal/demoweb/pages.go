package demoweb

import (
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
)

var (
	stories = []string{
		"/2026/11/18/ferry-timetable-changes-for-the-winter", "/2026/11/12/orchard-growers-report-a-late-harvest",
		"/2026/11/03/old-signal-box-reopens-as-a-museum", "/2026/10/27/flood-defences-pass-their-first-test",
		"/2026/10/15/night-classes-return-to-the-institute",
	}
	products = []string{
		"/products/cast-iron-skillet", "/products/striped-picnic-blanket", "/products/brass-pocket-compass",
		"/products/stoneware-milk-jug", "/products/beechwood-hand-brush",
	}
	policyPaths = []string{"/policies/refund-policy", "/policies/shipping-policy", "/policies/privacy-policy", "/policies/terms-of-service"}

	subjects = []string{"The committee", "A small workshop", "The harbour office", "Last year's survey", "The new timetable", "A second trial"}
	verbs    = []string{"confirmed", "questioned", "made room for", "put a figure on", "found little reason for", "drew attention to"}
	objects  = []string{"the repairs to the east pier", "a longer season", "the cost of oak and slate", "an earlier start", "the plans for the old mill"}
	endings  = []string{"after months of delay", "before the autumn rains", "to general surprise", "for the third year running"}
)

// page is what differs between a site's pages.
type page struct {
	path, title string
	kind        string // for Open Graph
	lead        string // HTML before the prose
	data        string // a JSON-LD node's members
}

// items returns the paths of the site's articles or products.
func (s site) items() []string {
	paths := stories
	if s.has(sells) {
		paths = products
	}
	switch {
	case s.has(noItems):
		return nil
	case s.has(oneItem):
		return paths[:1]
	}
	return paths
}

func (s site) listingPath() string {
	if s.has(sells) {
		return "/collections/all"
	}
	return "/category/news"
}

func (s site) page(path string) (p page, found bool) {
	p = page{path: path, title: titleOf(path), kind: "website"}
	switch isItem := slices.Contains(s.items(), path); {
	case path == "/":
		return s.home(), true
	case isItem && s.has(sells):
		return s.product(p), true
	case isItem:
		return s.article(p), true
	case path == s.listingPath():
		p.lead = links(s.items())
	case path == "/pricing" && s.has(pricing):
		p.lead = "<p>A subscription costs €9.00 a month.</p>"
	case path == "/about", s.has(policies) && slices.Contains(policyPaths, path):
	default:
		return p, false
	}
	return p, true
}

func (s site) home() page {
	p := page{path: "/", title: s.name(), kind: "website", lead: links(s.items())}
	switch {
	case s.has(sells):
		p.lead += `<p><a class="button" href="/collections/all">Shop now</a></p>`
	case s.has(pricing):
		p.lead += `<p><a class="button" href="/pricing">Subscribe</a></p>`
	}
	if s.has(organization) {
		p.data = fmt.Sprintf(`"@type":"Organization","name":%q,"url":%q,"email":"desk@%s"`, s.name(), s.url("/"), s.host)
	}
	return p
}

func (s site) article(p page) page {
	p.kind = "article"
	day := strings.ReplaceAll(p.path[1:11], "/", "-")
	p.lead = fmt.Sprintf(`<p>By the news desk, <time datetime="%s">%[1]s</time></p>`, day)
	p.data = s.when(schema, fmt.Sprintf(`"@type":"NewsArticle","headline":%q,"datePublished":"%sT07:00:00Z"`, p.title, day)+
		s.when(current, fmt.Sprintf(`,"dateModified":"%sT16:30:00Z"`, day))+
		s.when(credited, `,"author":{"@type":"Organization","name":"News desk"`+s.when(profiled, fmt.Sprintf(`,"url":%q`, s.url("/about")))+"}")+
		s.when(vouched, fmt.Sprintf(`,"publisher":{"@type":"Organization","name":%q}`, s.name())))
	return p
}

func (s site) product(p page) page {
	p.kind = "product"
	price := fmt.Sprintf("%d.50", 12+s.dice(p.path).IntN(60))
	p.lead = fmt.Sprintf(`<p class="price">€%s</p><form action="/cart/add" method="post"><button>Add to cart</button></form>`, price)
	p.data = s.when(schema, fmt.Sprintf(`"@type":"Product","name":%q,"image":%q,`, p.title, s.url("/images"+p.path+".jpg"))+
		fmt.Sprintf(`"offers":{"@type":"Offer","price":%q,"priceCurrency":"EUR"%s}`, price, s.when(current, `,"availability":"https://schema.org/InStock"`))+
		s.when(identified, `,"gtin13":"2000000000015"`)+
		s.when(credited, fmt.Sprintf(`,"brand":{"@type":"Brand","name":%q}`, s.name()))+
		s.when(vouched, `,"aggregateRating":{"@type":"AggregateRating","ratingValue":4.4,"reviewCount":18}`)+
		s.when(profiled, `,"review":{"@type":"Review","author":{"@type":"Person","name":"A customer"},"reviewBody":"Well made."}`))
	return p
}

// render needs no escaping: every word is this package's own.
func (s site) render(p page) string {
	head := s.when(canonical, fmt.Sprintf(`<link rel="canonical" href="%s">`, s.url(p.path))) +
		s.when(feed, `<link rel="alternate" type="application/rss+xml" href="/feed.xml">`) +
		s.when(social, fmt.Sprintf(`<meta name="description" content="%s, from %s"><meta property="og:title" content="%[1]s">`+
			`<meta property="og:type" content="%[3]s"><meta property="og:url" content="%s"><meta property="og:image" content="%s">`,
			p.title, s.name(), p.kind, s.url(p.path), s.url("/card.png")))
	if p.data != "" {
		head += `<script type="application/ld+json">{"@context":"https://schema.org",` + p.data + s.when(sloppyJSONLD, ",") + "}</script>"
	}
	body := "<h1>" + p.title + "</h1>" + p.lead
	dice := s.dice(p.path)
	for _, section := range []string{"background", "details"} {
		body += fmt.Sprintf("\n<h2%s>%s</h2>%s%s", s.when(anchors, ` id="`+section+`"`), titleOf(section), paragraph(dice), paragraph(dice))
	}
	if s.has(mainBlock) {
		body = "<main>" + body + "</main>"
	}
	footer := s.when(policies, links(policyPaths)+`<a href="mailto:desk@`+s.host+`">Contact us</a>`)
	return fmt.Sprintf("<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><title>%s</title>%s</head>\n"+
		"<body><nav><a href=\"/\">Home</a>%s</nav>\n%s\n<footer>%s</footer></body></html>\n",
		p.title, head, links([]string{s.listingPath(), "/about"}), body, footer)
}

func (s site) when(t trait, text string) string {
	if s.has(t) {
		return text
	}
	return ""
}

// dice gives each page its own words, the same on every run.
func (s site) dice(path string) *rand.Rand {
	hash := fnv.New64a()
	fmt.Fprint(hash, s.url(path))
	return rand.New(rand.NewPCG(hash.Sum64(), 0))
}

func paragraph(dice *rand.Rand) string {
	pick := func(words []string) string { return words[dice.IntN(len(words))] }
	sentences := make([]string, 4)
	for i := range sentences {
		sentences[i] = fmt.Sprintf("%s %s %s %s.", pick(subjects), pick(verbs), pick(objects), pick(endings))
	}
	return "<p>" + strings.Join(sentences, " ") + "</p>"
}

func links(paths []string) string {
	var b strings.Builder
	for _, path := range paths {
		fmt.Fprintf(&b, `<li><a href="%s">%s</a></li>`, path, titleOf(path))
	}
	return "<ul>" + b.String() + "</ul>"
}

// titleOf turns the last part of a path into words.
func titleOf(path string) string {
	words := strings.ReplaceAll(path[strings.LastIndex(path, "/")+1:], "-", " ")
	if words == "" {
		return ""
	}
	return strings.ToUpper(words[:1]) + words[1:]
}
