package schemaorg

import (
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
)

// A theme may open a Product's scope around the whole page, and give the suggested products no scopes of their own.
// Their offers then read as the product's. They are told by their tiles: small blocks that link to other pages.

// offerElement is an offer of a product in microdata.
type offerElement struct {
	node           *html.Node
	offer, product *Item
}

// tile is the block around an offer that links to another page.
type tile struct {
	node    *html.Node
	href    string
	isNamed bool // it gives the product a further name
}

func (r *markupReader) noteOffer(n *html.Node, it, owner *Item, names string) {
	if names == "offers" && owner != nil && owner.Is("Product") {
		r.offers = append(r.offers, offerElement{node: n, offer: it, product: owner})
	}
}

// noteName notes an element that gives an item a name after its first.
func (r *markupReader) noteName(n *html.Node, owner *Item, names string) {
	if names == "name" && len(owner.properties["name"]) > 1 {
		r.names[n] = owner
	}
}

// dropSuggestions takes the offers of suggested products away from the product whose scope they stand in.
func (r *markupReader) dropSuggestions() {
	byProduct := map[*Item][]offerElement{}
	for _, element := range first(maxSharedValues, r.offers) {
		byProduct[element.product] = append(byProduct[element.product], element)
	}
	for product, elements := range byProduct {
		suggested := r.suggestedOffers(elements)
		product.properties["offers"] = slices.DeleteFunc(product.properties["offers"], func(v Value) bool { return suggested[v.Item] })
	}
}

// suggestedOffers picks out of one product's offers those that show two of these signs: the offer's tile
// has a name, it stands beside a tile with another link, and the product has an offer that shows neither.
func (r *markupReader) suggestedOffers(elements []offerElement) map[*Item]bool {
	tiles := make([]tile, len(elements))
	for i, element := range elements {
		tiles[i] = r.tileAround(element)
	}

	signs := make([]int, len(elements))
	for i, own := range tiles {
		if own.isNamed {
			signs[i]++
		}
		if slices.ContainsFunc(tiles, own.isBeside) {
			signs[i]++
		}
	}

	hasOwnOffer := slices.Contains(signs, 0)
	suggested := map[*Item]bool{}
	for i, element := range elements {
		suggested[element.offer] = signs[i] == 2 || (signs[i] == 1 && hasOwnOffer)
	}
	return suggested
}

// isBeside reports whether two tiles are in one grid, directly or each in a cell, and lead to different pages.
func (t tile) isBeside(other tile) bool {
	if t.node == nil || other.node == nil || t.href == other.href {
		return false
	}
	return t.node.Parent == other.node.Parent || t.node.Parent.Parent == other.node.Parent.Parent
}

// tileAround returns the smallest block around an offer that links to another page, or the zero tile.
func (r *markupReader) tileAround(element offerElement) tile {
	const mostLevels = 4
	block := element.node.Parent
	for range mostLevels {
		if block == nil || block.Parent == nil || r.items[block] == element.product {
			break
		}
		found, isSmall := r.readTile(block, element)
		if !isSmall {
			break
		}
		if found.href != "" {
			return found
		}
		block = block.Parent
	}
	return tile{}
}

// readTile finds a block's link and name. The block is too large for a tile if it has many nodes or the page's heading.
func (r *markupReader) readTile(block *html.Node, element offerElement) (found tile, isSmall bool) {
	const mostNodes = 150
	found = tile{node: block, href: linkElsewhere(block)}
	nodes := 0
	for n := range block.Descendants() {
		nodes++
		if nodes > mostNodes || n.DataAtom == atom.H1 {
			return tile{}, false
		}
		if r.names[n] == element.product {
			found.isNamed = true
		}
		// A link within the offer leads to its seller.
		if href := linkElsewhere(n); found.href == "" && href != "" && !isWithin(n, element.node) {
			found.href = href
		}
	}
	return found, true
}

// linkElsewhere returns an anchor's address, unless it leads to a part or a variant of this page.
func linkElsewhere(n *html.Node) string {
	if n.DataAtom != atom.A {
		return ""
	}
	href, _, _ := strings.Cut(attr.Value(n, attr.Href), "#")
	if strings.HasPrefix(href, "?") || strings.HasPrefix(href, "javascript:") || strings.Contains(href, "variant=") {
		return ""
	}
	return href
}

func isWithin(n, outer *html.Node) bool {
	for ancestor := range n.Ancestors() {
		if ancestor == outer {
			return true
		}
	}
	return false
}
