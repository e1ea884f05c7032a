package page

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/internal/host"
)

// Feeds returns the addresses of the RSS and Atom feeds that the link tags announce.
func (p *Page) Feeds() []*url.URL {
	var feeds []*url.URL
	for _, link := range p.Links {
		if !strings.HasSuffix(link.Type, "json") && p.IsFeedLink(link) {
			feeds = append(feeds, p.Resolve(link.Href))
		}
	}
	return feeds
}

// Link returns an anchor as a link whose title is the anchor's name.
func (c Control) Link() Link {
	return Link{Rel: c.Rel, Type: c.Type, Href: c.Href, Title: c.Name()}
}

const jsonFeedType = "application/feed+json"

var (
	feedTypes = []string{
		"application/rss+xml", "application/atom+xml", "application/x-rss+xml", "application/x.atom+xml",
		"application/rss", "text/rss+xml", "text/rss", "text/atom+xml", jsonFeedType,
	}
	// vagueTypes may be a feed's, but do not say so.
	vagueTypes = []string{"", "application/xml", "text/xml"}
	// notFeedRelations lead to an editing interface, a search or a page's metadata, which may have a feed's type.
	notFeedRelations = []string{"edit", "service", "service.post", "service.edit", "search", "meta"}
)

// IsFeedLink reports whether a link tag, or an entry of a Link header, announces a feed.
func (p *Page) IsFeedLink(link Link) bool {
	if slices.ContainsFunc(notFeedRelations, link.Is) {
		return false
	}
	mayBeFeed := link.Is("alternate") || link.Is("feed") || link.Rel == ""
	switch {
	case slices.Contains(feedTypes, link.Type), link.Is("feed"):
		return p.targetOf(link) != nil
	case link.Type == "application/json": // JSON Feed 1.0 shares its type with APIs
		return link.Is("alternate") && p.targetOf(link) != nil && slices.Contains(latinWords(link.Href+" "+link.Title), "feed")
	case link.Type == "application/rdf+xml": // RSS 1.0 shares its type with FOAF profiles
		return mayBeFeed && p.targetOf(link) != nil && !strings.Contains(strings.ToLower(link.Href+link.Title), "foaf")
	}
	return mayBeFeed && slices.Contains(vagueTypes, link.Type) && p.looksLikeFeed(link)
}

// IsFeedAnchor reports whether an anchor's type, words or address say that it leads to a feed.
func (p *Page) IsFeedAnchor(anchor Control) bool {
	link := anchor.Link()
	if slices.Contains(feedTypes, link.Type) {
		return p.targetOf(link) != nil
	}
	return p.looksLikeFeed(link)
}

// targetOf returns where a link leads, or nil if that is no web address or only a place on this page.
func (p *Page) targetOf(link Link) *url.URL {
	href := strings.TrimSpace(link.Href)
	if href == "" || href[0] == '#' {
		return nil
	}
	// The feed scheme stands in place of http, or before a whole address.
	return p.Resolve(strings.TrimPrefix(href, "feed:"))
}

func (p *Page) looksLikeFeed(link Link) bool {
	// Most of a page's anchors are ruled out here, before their address is parsed.
	lower := strings.ToLower(link.Href + " " + link.Title)
	hasHint := slices.ContainsFunc(feedHints, func(hint string) bool { return strings.Contains(lower, hint) })
	if !hasHint {
		return false
	}
	target := p.targetOf(link)
	if target == nil {
		return false
	}

	location := readFeedAddress(target)
	label := latinWords(link.Title)
	switch {
	case location.asksForFeed():
		return true
	case location.isOtherThing():
		return false
	case location.isFeed(), namesFeed(link.Title):
		return true
	case location.name == "feed" || location.name == "feeds" || location.name == "atom":
		// Social sites have an ordinary page there, which they call "Your feed" or the like.
		isSitesFeed := location.name == "feed" && location.parent == "/" && !hasAnyOf(label, personalWords)
		isPlain := link.Title == "" || isSitesFeed || (slices.Equal(label, []string{"feed"}) && strings.HasSuffix(target.Path, "/"))
		saysAtom := slices.Contains(label, "atom") && (location.name != "atom" || location.parent == "feed" || location.parent == "/")
		return host.SameSite(target.Host, p.served.Host) && (isPlain || saysAtom || hasAnyOf(label, subscribingWords))
	}
	return false
}

var (
	feedHints        = []string{"rss", "feed", "atom", "index.xml", "index.rdf"}
	personalWords    = strings.Fields(`your my activity home dein mein ton votre mon tu mi tuo mio seu meu jouw mijn`)
	subscribingWords = strings.Fields(`xml entries comments syndication subscribe abonnieren eintrags abonner flux
		suscribirse entradas iscriviti contenuti assinar abonneren berichten prenumerera`)
)

// namesFeed reports whether a link's words name a feed. A headline or a question may mention RSS, and Atom alone is many things.
func namesFeed(text string) bool {
	const longestLabel = 5 // words
	if len(strings.Fields(text)) > longestLabel || strings.ContainsAny(text, "?？") {
		return false
	}

	words := latinWords(text)
	saysFeed := hasAnyOf(words, []string{"feed", "feeds", "flux", "xml"})
	if saysFeed {
		return hasAnyOf(words, []string{"rss", "atom"})
	}
	isHeadline := len(words) > 2 && words[0] == "rss" // as in "RSS chief resigns"
	return !isHeadline && hasAnyOf(words, []string{"rss", "rssfeed"})
}

// feedAddress is an address in the parts that can show a feed, in lower case.
type feedAddress struct {
	host      string
	folders   []string
	parent    string // the last of the folders
	name      string // the last segment, without its extension
	extension string
	query     url.Values
}

func readFeedAddress(u *url.URL) feedAddress {
	folders, file := path.Split(strings.ToLower(strings.TrimSuffix(u.Path, "/")))
	extension := path.Ext(file)
	return feedAddress{
		host:      strings.ToLower(u.Hostname()),
		folders:   strings.Split(folders, "/"),
		parent:    path.Base(folders),
		name:      strings.TrimSuffix(file, extension),
		extension: extension,
		query:     u.Query(),
	}
}

var (
	// subjectFolders hold pages about a subject, which may be RSS, atoms or animal feed.
	subjectFolders = strings.Fields(`tag tags topic topics about wiki thema themen tema sujet etiqueta category categories
		product-category collections product products`)
	notFeedExtensions = strings.Fields(".png .gif .jpg .jpeg .svg .webp .css .js .pdf")
	scriptExtensions  = strings.Fields(".php .asp .aspx .ashx .axd .cgi .cfm .jsp")
	feedFormats       = strings.Fields("rss rss2 rss20 rss2.0 atom rdf feed")
)

// isOtherThing reports whether the address is an image's, an article's, or that of a page about a subject.
func (a feedAddress) isOtherThing() bool {
	const headlineWords = 5
	isFeedFile := a.extension == ".xml" || a.extension == ".rss"
	isHeadline := !isFeedFile && strings.Count(a.name, "-")+1 >= headlineWords
	isSubject := a.extension == "" && slices.Contains(subjectFolders, a.parent)
	return isHeadline || isSubject || slices.Contains(notFeedExtensions, a.extension)
}

// isFeed reports whether the address is a feed's, whatever the link says.
func (a feedAddress) isFeed() bool {
	switch {
	case a.extension == ".rss", a.extension == ".atom", a.name == "rss", a.name == "rss2":
		return true
	case a.isOnFeedHost():
		return true
	case a.extension == ".xml", a.extension == ".rdf":
		return a.name == "index" || hasAnyOf(latinWords(a.name), feedFormats) || hasAnyOf(a.folders, []string{"rss", "feed", "feeds"})
	case slices.Contains(scriptExtensions, a.extension):
		return a.name == "feed" || a.name == "atom" || slices.Contains(latinWords(a.name), "rss")
	}
	// The second is Blogger's /feeds/posts/default.
	return slices.Contains(a.folders, "rss") || (slices.Contains(a.folders, "feeds") && a.name == "default")
}

func (a feedAddress) isOnFeedHost() bool {
	subdomain, domain, _ := strings.Cut(a.host, ".")
	return strings.Contains(domain, ".") && (subdomain == "rss" || subdomain == "feeds" || subdomain == "feeds2")
}

// asksForFeed reports whether the query selects a feed, as ?feed=rss2 and ?format=feed do.
func (a feedAddress) asksForFeed() bool {
	for _, key := range []string{"feed", "format", "type", "alt", "output", "mode", "view"} {
		if slices.Contains(feedFormats, strings.ToLower(a.query.Get(key))) {
			return true
		}
	}
	return false
}

// latinWords returns a text's runs of Latin letters, in lower case. Other scripts join "RSS" to their own words without a space.
func latinWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.Is(unicode.Latin, r) })
}

func hasAnyOf(words, wanted []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(wanted, word) })
}
