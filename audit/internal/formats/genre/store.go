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
	ManyProducts
)

// Wares reads down from the page's name. A product's own price or button comes before the
// tiles of other products; a listing has tiles, or a way to sort them, first.
func (v *View) Wares() Wares {
	const manyTiles = 3
	buyButtons := v.countBuyButtons()
	tiles, read := 0, 0
	for i := v.start; i < len(v.lines) && tiles < manyTiles; i++ {
		line := v.lines[i]
		read += len(line)
		switch {
		case v.tileAt(i) != "":
			tiles++
		case len(line) > paragraphLength:
		case isPriceTag(line) && tiles == 0 && read < 4*essayLength && !v.isPriceFilterAt(i),
			isBuyButton(line) && (tiles == 0 || tiles == 1 && buyButtons <= 2): // the one tile was a link to its brand
			return OneProduct
		case hasPrefixAny(strings.ToLower(line), sortPhrases) && len(v.Tiles()) > 0 && buyButtons != 1:
			return ManyProducts
		}
	}
	switch {
	case buyButtons == 1 || buyButtons == 2 && tiles != 2: // a second may follow the reader down the page
		return OneProduct
	case tiles >= 2:
		return ManyProducts
	}
	return NoneSeen
}

// HasShortName reports whether the page is named as briefly as a category is.
func (v *View) HasShortName() bool {
	return len(strings.Fields(v.name)) <= 2 && len(v.name) <= nameLength
}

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

// isPriceFilterAt holds for "€0 - €50" when another such range follows it.
func (v *View) isPriceFilterAt(i int) bool {
	isRange := func(line string) bool { return hasPrice(line) && strings.ContainsAny(line, "-–") }
	return isRange(v.lines[i]) && slices.ContainsFunc(v.lines[i+1:min(len(v.lines), i+3)], isRange)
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
