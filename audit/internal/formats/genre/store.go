package genre

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Wares is what a store's page offers.
type Wares int

// The answers.
const (
	NoneSeen Wares = iota
	OneProduct
	OtherProducts // a listing, or a product whose own price needs JavaScript, with others beneath it
	Listing       // beyond doubt: it can be sorted, or is named as briefly as a category is
)

// Wares reads down from the page's name. A product's own price or button comes before the
// tiles of other products; a listing has tiles, or a way to sort them, first.
func (v *View) Wares() Wares {
	const manyTiles, categoryWords = 3, 3
	buyButtons := v.countBuyButtons()
	sellsOne := buyButtons == 1 || buyButtons == 2 // a second may follow the reader down the page
	namedAsCategory := len(strings.Fields(v.name)) <= categoryWords && len(v.name) <= nameLength
	tiles, read := 0, 0
	for i := v.start; i < len(v.lines) && tiles < manyTiles; i++ {
		line := v.lines[i]
		read += len(line)
		switch {
		case v.tileAt(i) != "":
			tiles++
		case len(line) > paragraphLength:
		case isPriceTag(line) && !sellsOne && v.pricesFollow(i): // a price filter, or tiles linked by their pictures
			tiles++
		case isPriceTag(line) && tiles == 0 && read < 4*essayLength,
			isBuyButton(line) && (tiles == 0 || buyButtons == 1 || sellsOne && !namedAsCategory): // what looked like a tile was a link to its brand
			return OneProduct
		case hasPrefixAny(strings.ToLower(line), sortPhrases) && read < 4*essayLength && slices.ContainsFunc(v.lines[i:], isPriceTag):
			return Listing
		}
	}
	switch {
	case sellsOne && (tiles < 2 || !namedAsCategory):
		return OneProduct
	case tiles < 2:
		return NoneSeen
	case namedAsCategory:
		return Listing
	}
	return OtherProducts
}

// IsForSale reports whether the page offers one product, with a button to buy it.
func (v *View) IsForSale() bool { return v.countBuyButtons() > 0 && v.Wares() == OneProduct }

// Tiles returns the links that have a price beside them, as written.
func (v *View) Tiles() []string {
	var hrefs []string
	for i := range v.lines {
		if href := v.tileAt(i); href != "" {
			hrefs = append(hrefs, href)
		}
	}
	// A tile that is one link has its name and its price on several lines, but in one text.
	for text, href := range v.links {
		if len(text) > headlineLength/2 && hasPrice(text) && !containsAny(strings.ToLower(text), shippingWords) {
			hrefs = append(hrefs, href)
		}
	}
	slices.Sort(hrefs)
	return slices.Compact(hrefs)
}

// tileAt returns the link that a price on this line belongs to, or "".
func (v *View) tileAt(i int) string {
	const reach = 4 // a rating or a colour may stand between name and price
	line := v.lines[i]
	if len(line) > 2*paragraphLength || !hasPrice(line) || containsAny(strings.ToLower(line), shippingWords) {
		return ""
	}
	if href := v.links[line]; href != "" && !isPriceTag(line) {
		return href
	}
	for text, from := line, i-1; from >= max(0, i-reach) && from != v.start-1; from-- {
		text = v.lines[from] + " " + text
		if href := v.links[text]; href != "" {
			return href
		}
		if href := v.links[v.lines[from]]; href != "" && !isBuyButton(v.lines[from]) && !hasPrice(v.lines[from]) {
			return href
		}
		if hasPrice(v.lines[from]) {
			break // an old price beside the new
		}
	}
	// Name and price may share a line.
	for price := range page.Prices(line) {
		name, _, _ := strings.Cut(line, price)
		return v.links[strings.TrimRight(name, " :–—-,")]
	}
	return ""
}

// pricesFollow reports whether a price is the first of a column of different ones.
func (v *View) pricesFollow(i int) bool {
	const reach, column = 16, 4
	var tags []string
	for _, line := range v.lines[i:min(len(v.lines), i+reach)] {
		if _, linked := v.links[line]; linked && len(tags) == 1 && !hasPrice(line) && !isBuyButton(line) {
			return false // the rest belong to tiles
		}
		if isPriceTag(line) && !slices.Contains(tags, line) {
			tags = append(tags, line)
		}
	}
	return len(tags) >= column
}

func (v *View) countBuyButtons() int {
	count := func(texts []string) (n int) {
		for _, text := range texts {
			if isBuyButton(text) {
				n++
			}
		}
		return n
	}
	return max(count(v.lines), count(v.buttons))
}

func hasPrice(text string) bool {
	for range page.Prices(text) {
		return true
	}
	return false
}

// isPriceTag holds for a price with no more than a label, such as "From €24.50 incl. VAT".
func isPriceTag(line string) bool {
	if len(line) > paragraphLength {
		return false
	}
	rest := line
	for price := range page.Prices(line) {
		rest = strings.Replace(rest, price, " ", 1)
	}
	rest = strings.ToLower(rest)
	return rest != strings.ToLower(line) && len(strings.Fields(rest)) <= 4 && !containsAny(rest, shippingWords)
}

func isBuyButton(text string) bool {
	return len(text) <= 2*nameLength && containsAny(strings.ToLower(text), buyPhrases)
}

func hasPrefixAny(text string, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
