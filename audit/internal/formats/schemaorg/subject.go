package schemaorg

import (
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// Subject is the thing that a page is about, as the items that describe it, the best first.
// There may be several, since a theme and its plug-ins often give one each.
// It is empty when there is no such thing.
type Subject []*Item

// Clues help to tell the page's subject from the other items of its type.
type Clues struct {
	Addresses []*url.URL // the page's own and its canonical
	Titles    []string   // its title and h1
}

// Values returns a property's values in all the subject's items.
func (s Subject) Values(property string) []Value {
	var values []Value
	for _, it := range s {
		if len(values) < maxItems {
			values = append(values, it.Values(property)...)
		}
	}
	return values
}

// Items returns the items among a property's values.
func (s Subject) Items(property string) Subject {
	var items Subject
	for _, value := range s.Values(property) {
		if value.Item != nil {
			items = append(items, value.Item)
		}
	}
	return items
}

// titleMatch is how well an item's name agrees with the page's titles.
type titleMatch int

const (
	noTitleMatch      titleMatch = iota
	partialTitleMatch            // one holds the other
	exactTitleMatch
)

// candidate is an item with the evidence that the page is about it.
type candidate struct {
	*Item
	name      string // folded
	title     titleMatch
	here      bool // it gives this page's address as its own
	elsewhere bool // it gives another page's address, and not this one's
	nested    bool // it stands within another item
}

// About returns the page's subject of a type, such as Article or Product.
func (d *Data) About(kind string, clues Clues) Subject {
	candidates := d.candidates(kind, clues)
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, compareCandidates)
	best := candidates[0]

	// A teaser describes another page. An article in JSON-LD is never taken for one.
	mayBeTeaser := best.elsewhere && best.title == noTitleMatch && (best.Syntax != JSONLD || best.Is("Product"))

	subject := Subject{best.Item}
	for _, other := range candidates[1:] {
		switch {
		case other.describes(best):
			subject = append(subject, other.Item)
			if best.name == "" {
				best.name = other.name
			}
		case mayBeTeaser && other.name != best.name:
			return nil // the page has several teasers, and no item of its own
		}
	}
	return subject
}

// describes reports whether the candidate is a second description, or a variant, of the best one.
func (c candidate) describes(best candidate) bool {
	group := c.Text("inProductGroupWithID")
	inSameGroup := group != "" && group == best.Text("inProductGroupWithID", "productGroupID")
	if c.here || inSameGroup {
		return true
	}

	if c.name == "" || best.name == "" {
		// A review app adds a nameless item to describe the product further. Another product's tile has its own offer.
		bothHaveOffers := len(c.Values("offers")) > 0 && len(best.Values("offers")) > 0
		isOtherRendering := c.Syntax != best.Syntax && !c.inner
		return !c.elsewhere && (!bothHaveOffers || isOtherRendering)
	}

	// JSON-LD is written for the page's own product, even if it gives a variant's address or leaves the brand out of the name.
	isShorterInJSONLD := c.Syntax == JSONLD && best.Syntax != JSONLD && !c.nested && strings.Contains(best.name, c.name)
	if isShorterInJSONLD && c.title != noTitleMatch && c.Is("Product") {
		return true
	}

	// A product of the same name on a page of its own is another colour, with its own price.
	isOtherColour := c.elsewhere && !best.elsewhere && c.Syntax == best.Syntax && c.Is("Product")
	return c.name == best.name && !isOtherColour
}

// compareCandidates puts first the candidate with the higher score or, in a tie, with more properties.
func compareCandidates(a, b candidate) int {
	if difference := b.score() - a.score(); difference != 0 {
		return difference
	}
	const enoughProperties = 63
	return min(len(b.properties), enoughProperties) - min(len(a.properties), enoughProperties)
}

// score weighs the evidence that the page is about the candidate. Its address counts most, and then its name.
func (c candidate) score() int {
	score := 4 * int(c.title)
	switch {
	case c.here:
		score += 16
	case c.elsewhere:
		score -= 3
	}
	if c.name != "" {
		score += 2
	}
	if c.nested {
		score--
	}
	return score
}

// subjectLinks are the properties that lead from a wrapper to what the page is about.
var subjectLinks = []string{
	"mainEntity", "mainEntityOfPage", "mainContentOfPage", "blogPost", "offers", "itemOffered", "itemReviewed", "object",
}

// subjectLinksOf returns the properties to follow from an item. For the page itself and for
// an untyped wrapper that is all of them, since templates make up their own.
func subjectLinksOf(it *Item) []string {
	isSinglePage := it.Is("WebPage") && !it.Is("CollectionPage", "SearchResultsPage")
	isUntyped := len(it.types) == 0 && it.shared == nil
	if isSinglePage || isUntyped {
		return append(slices.Sorted(maps.Keys(it.properties)), subjectLinks...)
	}
	return subjectLinks
}

// candidates searches breadth first from the roots for the items of a type that the page may be about.
func (d *Data) candidates(kind string, clues Clues) []candidate {
	titles := make([]string, len(clues.Titles))
	for i, title := range clues.Titles {
		titles[i] = folded(title)
	}

	var found []candidate
	seen := map[*Item]bool{}
	queue := slices.Clone(d.roots)
	for i := 0; i < len(queue) && i < maxValues; i++ {
		it := queue[i]
		if seen[it] || it.aside {
			continue
		}
		seen[it] = true

		if !it.Is(kind) {
			for _, property := range subjectLinksOf(it) {
				if len(queue) < maxValues {
					queue = append(queue, it.Items(property)...)
				}
			}
			continue
		}

		c := candidate{Item: it, name: folded(it.Text("headline", "name")), nested: i >= len(d.roots) || it.inner}
		c.title = matchTitles(c.name, titles)
		c.here, c.elsewhere = d.locate(it, clues.Addresses)
		// An item that some list refers to by its id is the subject only if it gives this page's address.
		isListed := it.shared != nil && it.shared.aside
		if (c.here || !isListed) && !c.isGrid() {
			found = append(found, c)
		}
	}
	return found
}

// isGrid reports whether the candidate is a SomeProducts around a category's tiles, and not one product sold in bulk.
func (c candidate) isGrid() bool {
	return c.Is("SomeProducts") && (c.title == noTitleMatch || len(c.Values("name")) > 1 || len(c.Values("offers")) == 0)
}

// matchTitles returns the best match of a name with any title. All are folded.
func matchTitles(name string, titles []string) titleMatch {
	match := noTitleMatch
	for _, title := range titles {
		if name == "" || title == "" {
			continue
		}
		if name == title {
			return exactTitleMatch
		}
		if strings.Contains(title, name) || strings.Contains(name, title) {
			match = partialTitleMatch
		}
	}
	return match
}

// locate reports whether an item gives one of the page's addresses as its own or, if not, another page's.
// The home page's address counts as no other page's.
func (d *Data) locate(it *Item, addresses []*url.URL) (here, elsewhere bool) {
	for _, claim := range claimedAddresses(it) {
		if claim == "" || claim[0] == '#' {
			continue
		}
		claimed := address.Resolve(d.base, claim)
		if claimed == nil {
			continue
		}
		if slices.ContainsFunc(addresses, func(own *url.URL) bool { return samePage(own, claimed) }) {
			return true, false
		}
		if len(claimed.Path) > 1 {
			elsewhere = true
		}
	}
	return false, elsewhere
}

// claimedAddresses returns what an item gives as its own address, as written. Those that it does not give are "".
func claimedAddresses(it *Item) [5]string {
	var page, pageID, offer, id string
	if pages := it.Values("mainEntityOfPage"); len(pages) > 0 {
		page = pages[0].Address()
		if pages[0].Item != nil {
			pageID = pages[0].Item.id
		}
	}
	if offers := it.Values("offers"); len(offers) > 0 && offers[0].Item != nil {
		offer = offers[0].Item.Text("url")
	}
	if isAddress(it.id) {
		id = it.id
	}
	return [...]string{it.Text("url"), page, pageID, offer, id}
}

// samePage reports whether a claimed address has the page's path and query. It may add parameters, as a variant's does.
func samePage(own, claimed *url.URL) bool {
	if strings.TrimSuffix(own.Path, "/") != strings.TrimSuffix(claimed.Path, "/") {
		return false
	}
	return own.RawQuery == "" || own.RawQuery == claimed.RawQuery || strings.HasPrefix(claimed.RawQuery, own.RawQuery+"&")
}

// folded keeps only a name's letters and digits, since markup and page differ in quotes and spacing.
func folded(name string) string {
	name = html.UnescapeString(name[:min(len(name), longestText)])
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
