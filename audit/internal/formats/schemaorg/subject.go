package schemaorg

import (
	"cmp"
	"html"
	"maps"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// Subject is the thing that a page is about, as the items that describe it, the best first.
// A theme and its plug-ins often give one each. It is empty when there is no such thing.
type Subject []*Item

// Clues are what tells the page's subject from the other items of its type.
type Clues struct {
	Addresses []*url.URL // the page's own and its canonical
	Titles    []string   // its title and h1
}

// Values returns a property's values in all the subject's items.
func (s Subject) Values(property string) []Value {
	var values []Value
	for _, it := range s {
		if len(values) < mostItems {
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

// candidate is an item with the evidence that the page is about it.
type candidate struct {
	*Item
	name            string
	here, elsewhere bool // by its addresses
	titled          int  // 2 when its name is a title, 1 when one holds the other
	nested          bool
}

// About returns the page's subject of a type, such as Article or Product.
func (d *Data) About(kind string, clues Clues) Subject {
	candidates := d.candidates(kind, clues)
	if len(candidates) == 0 {
		return nil
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return b.rank() - a.rank() })
	best := candidates[0]
	subject := Subject{best.Item}
	teasers := best.elsewhere && best.titled == 0
	for _, other := range candidates[1:] {
		switch {
		case other.describes(best):
			subject = append(subject, other.Item)
			best.name = cmp.Or(best.name, other.name)
		case teasers && other.name != best.name && (best.Syntax != JSONLD || best.Is("Product")):
			return nil // several tiles that lead to other pages, and nothing else
		}
	}
	return subject
}

// describes reports whether the candidate is a second description, or a variant, of the best one.
func (c candidate) describes(best candidate) bool {
	group := c.Text("inProductGroupWithID")
	switch {
	case c.here, group != "" && group == best.Text("inProductGroupWithID", "productGroupID"):
		return true
	case c.name == "" || best.name == "":
		// A review app's stub adds to the product. A tile has an offer of its own.
		return !c.elsewhere && (len(c.Values("offers")) == 0 || len(best.Values("offers")) == 0 || c.Syntax != best.Syntax && !c.inner)
	case c.elsewhere && !best.elsewhere && c.Syntax == best.Syntax && c.Is("Product"):
		return false // a namesake is the same product in another colour, on a page of its own
	}
	return c.name == best.name
}

func (c candidate) rank() int {
	rank := 4 * c.titled
	switch {
	case c.here:
		rank += 16
	case c.elsewhere:
		rank -= 3
	}
	if c.name != "" {
		rank += 2
	}
	if c.nested {
		rank--
	}
	return 64*rank + min(len(c.properties), 63)
}

// leads are the properties that go from a wrapper to what the page is about.
var leads = []string{"mainEntity", "mainEntityOfPage", "mainContentOfPage", "blogPost", "offers", "itemOffered", "itemReviewed", "object"}

// leadsOf follows any property of the page itself or of an untyped wrapper, since templates make up their own.
func leadsOf(it *Item) []string {
	if it.Is("WebPage") && !it.Is("CollectionPage", "SearchResultsPage") || len(it.types) == 0 && it.shared == nil {
		return append(slices.Sorted(maps.Keys(it.properties)), leads...)
	}
	return leads
}

func (d *Data) candidates(kind string, clues Clues) []candidate {
	titles := make([]string, len(clues.Titles))
	for i, title := range clues.Titles {
		titles[i] = folded(title)
	}
	var found []candidate
	queue := slices.Clone(d.roots)
	seen := map[*Item]bool{}
	for i := 0; i < len(queue) && i < mostValues; i++ {
		it := queue[i]
		if seen[it] {
			continue
		}
		seen[it] = true
		if it.Is(kind) {
			c := d.weigh(it, clues.Addresses, titles)
			c.nested = i >= len(d.roots) || it.inner
			if listed := it.aside || it.shared != nil && it.shared.aside; !listed || !it.aside && c.here {
				found = append(found, c)
			}
			continue
		}
		for _, lead := range leadsOf(it) {
			if !it.aside && len(queue) < mostValues {
				queue = append(queue, it.Items(lead)...)
			}
		}
	}
	return found
}

func (d *Data) weigh(it *Item, addresses []*url.URL, titles []string) candidate {
	c := candidate{Item: it, name: folded(it.Text("headline", "name"))}
	for _, title := range titles {
		switch {
		case c.name == "" || title == "":
		case c.name == title:
			c.titled = 2
		case strings.Contains(title, c.name) || strings.Contains(c.name, title):
			c.titled = max(c.titled, 1)
		}
	}
	claims := []string{it.Text("url")}
	if pages := it.Values("mainEntityOfPage"); len(pages) > 0 {
		claims = append(claims, pages[0].Address())
		if pages[0].Item != nil {
			claims = append(claims, pages[0].Item.id)
		}
	}
	if offers := it.Values("offers"); len(offers) > 0 && offers[0].Item != nil {
		claims = append(claims, offers[0].Item.Text("url"))
	}
	if isAddress(it.id) {
		claims = append(claims, it.id)
	}
	for _, claim := range claims {
		if claim == "" || claim[0] == '#' {
			continue
		}
		if address, err := d.base.Parse(claim); err == nil {
			here := slices.ContainsFunc(addresses, func(own *url.URL) bool { return samePage(own, address) })
			c.here, c.elsewhere = c.here || here, c.elsewhere || !here && len(address.Path) > 1
		}
	}
	c.elsewhere = c.elsewhere && !c.here
	return c
}

// samePage lets a claim add a query, as a variant's address does.
func samePage(own, claimed *url.URL) bool {
	return strings.TrimSuffix(own.Path, "/") == strings.TrimSuffix(claimed.Path, "/") &&
		(own.RawQuery == "" || own.RawQuery == claimed.RawQuery || strings.HasPrefix(claimed.RawQuery, own.RawQuery+"&"))
}

// folded keeps only a name's letters and digits, since markup and page differ in quotes and spacing.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, html.UnescapeString(name[:min(len(name), longestText)]))
}
