package genre

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func (f *facts) hasStockLabel() bool { return f.hasLabelWithin(60, stockPhrases) }

func (f *facts) hasPriceTag() bool { return slices.ContainsFunc(f.lines[f.start:], isPriceTag) }

// hasBuyLink reports whether a line or a link says no more than "Buy", as on a maker's page that leads on to its store.
func (f *facts) hasBuyLink() bool {
	isBuyLink := func(anchor page.Control) bool { return buyWords.has(strings.ToLower(anchor.Text)) }
	return slices.ContainsFunc(f.labels, buyWords.has) || slices.ContainsFunc(f.anchors, isBuyLink)
}

func (f *facts) hasCartLink() bool {
	return slices.ContainsFunc(f.anchors, func(anchor page.Control) bool {
		name := anchor.Name()
		return cartWords.in(anchor.Href) || (len(name) <= nameLength && cartWords.in(strings.ToLower(name)))
	})
}

// hasDetailLabels reports whether the page has two different parts of a product page, such as a description and reviews.
func (f *facts) hasDetailLabels() bool {
	var first string
	for _, label := range f.labels {
		phrase := detailLabels.first(label)
		if first == "" {
			first = phrase
		} else if phrase != "" && phrase != first {
			return true
		}
	}
	return false
}

func (f *facts) offersOneProduct() bool { return f.offering == OneProduct }
