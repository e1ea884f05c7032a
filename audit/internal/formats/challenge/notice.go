package challenge

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/internal/host"
)

// size is how much of a site a page holds.
type size struct {
	characters int // of visible text
	siteLinks  int // to other pages of the same site
}

func (s size) within(limit size) bool {
	return s.characters <= limit.characters && s.siteLinks <= limit.siteLinks
}

// notice is a page as it is read for the wording of a wall.
type notice struct {
	size
	page      *page.Page
	url       *url.URL
	titles    []words // the parts of the title
	headlines []words // those, and the parts of the first heading
	sentences []words // of a short text, less its first heading and its quotations
}

var (
	// headlineBreak parts a headline from the site's name, or from a second sentence.
	headlineBreak = regexp.MustCompile(`\s[-–—·•»/]\s|::|[|｜]|[.!…]\s`)
	sentenceBreak = regexp.MustCompile(`[.!?]\s|[\n。]`)
	quotation     = regexp.MustCompile(`["“„«「][^"“”«»「」\n]{1,120}["”“»」]|‘[^‘’\n]{1,120}’`)
)

func newNotice(p *page.Page, served *url.URL) *notice {
	n := &notice{
		size:   size{characters: p.Characters(), siteLinks: countSiteLinks(p, p.Anchors, served)},
		page:   p,
		url:    served,
		titles: split(p.Title, headlineBreak),
	}

	heading := firstHeading(p.Headings)
	if n.characters <= medium.characters {
		n.sentences = split(strings.Replace(p.Text, heading, "", 1), sentenceBreak)
	}
	if heading == "" {
		heading, _, _ = strings.Cut(p.Text, "\n")
	}
	n.headlines = slices.Concat(n.titles, split(heading, headlineBreak))
	return n
}

// split returns the parts of a text. It leaves out quotations, in which a page speaks of walls without being one.
func split(text string, separator *regexp.Regexp) []words {
	var parts []words
	for _, part := range separator.Split(quotation.ReplaceAllString(text, " quotation "), -1) {
		parts = append(parts, wordsOf(part))
	}
	return parts
}

// firstHeading returns the first h1 or, without one, the first heading of any level.
func firstHeading(headings []page.Heading) string {
	if len(headings) == 0 {
		return ""
	}
	h1 := slices.IndexFunc(headings, func(heading page.Heading) bool { return heading.Level == 1 })
	return headings[max(h1, 0)].Text
}

// countSiteLinks counts the other paths of the same site that some of a page's anchors link to. It leaves out those to which
// walls link too: the home page, the policies, the pages on the site itself, and the ways to sign in or to consent.
func countSiteLinks(p *page.Page, anchors []page.Control, served *url.URL) int {
	paths := map[string]bool{}
	for _, anchor := range anchors {
		target := p.Resolve(anchor.Href)
		if target == nil || target.Path == served.Path || !host.SameSite(target.Host, served.Host) {
			continue
		}
		kind := address.KindOf(target)
		if kind != address.Home && kind != address.Policy && kind != address.About && !isWallLink(anchor, target) {
			paths[target.Path] = true
		}
		if len(paths) > large.siteLinks {
			break // no rule tells greater numbers apart
		}
	}
	return len(paths)
}

func isWallLink(anchor page.Control, target *url.URL) bool {
	return pathHasName(target, gateNames) || pathHasName(target, helpNames) || acceptLabels.makeUp(wordsOf(anchor.Name()), spareWords)
}

// leadsIntoSite reports whether the page has a link that a wall would not have.
func (n *notice) leadsIntoSite() bool { return n.siteLinks > 0 }

// isHeadlined reports whether the title or the first heading is one of the phrases, with at most so many other words.
func (n *notice) isHeadlined(list phrases, otherWords int) bool {
	return slices.ContainsFunc(n.headlines, func(headline words) bool { return list.makeUp(headline, otherWords) })
}

// isTitled is isHeadlined for the title alone.
func (n *notice) isTitled(list phrases, otherWords int) bool {
	return slices.ContainsFunc(n.titles, func(title words) bool { return list.makeUp(title, otherWords) })
}

// isWhatItsAddressNames reports whether the page is the article or product that was asked for, whatever it says.
// A wall is the same at any address, so it is not headed by the words of such a slug.
func (n *notice) isWhatItsAddressNames() bool {
	switch address.KindOf(n.url) {
	case address.Article, address.Post, address.Product, address.Item, address.Piece:
		return n.isHeadedBySlug()
	case address.Slug, address.Numbered:
		return len(n.slug()) > longestWallSlug && n.isHeadedBySlug()
	}
	return false
}

// slug returns the words of the last segment of the page's path.
func (n *notice) slug() []string { return strings.Fields(string(wordsOf(path.Base(n.url.Path)))) }

// isHeadedBySlug reports whether most of those words are in the title or the first heading.
func (n *notice) isHeadedBySlug() bool {
	headline := string(wordsOf(n.page.Title + " " + firstHeading(n.page.Headings)))
	slug := n.slug()

	shared := 0
	for _, word := range slug {
		if strings.Contains(headline, " "+word+" ") {
			shared++
		}
	}
	return 2*shared > len(slug)
}

// longestWallSlug is the most words in the name of a wall that has an address of its own, as /site-is-blocked.
const longestWallSlug = 3

// hasField reports whether the page has a form field of one of the types.
func (n *notice) hasField(types ...string) bool {
	return slices.ContainsFunc(n.page.Fields, func(field page.Field) bool { return slices.Contains(types, field.Type) })
}

// hasForm reports whether the page has a button that sends a form.
func hasForm(p *page.Page) bool {
	return slices.ContainsFunc(p.Buttons, func(button page.Control) bool { return button.Submits })
}
