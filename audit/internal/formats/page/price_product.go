package page

import (
	"slices"
	"sort"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// ProductPrices returns the first few prices in the page's own content that are not those of suggested products.
func (p *Page) ProductPrices() []string {
	const enough, mostSums = 8, 200
	own := p.Own()
	suggestions := own.suggestionsStart()
	isListing := address.KindOf(p.served) == address.Listing // whose tiles are its own

	var found []string
	seen := 0
	for sum := range sums(own.Text[:suggestions], p.regions()) {
		if sentenceAround(own.Text, sum).statesPrice() && (isListing || !p.isInTile(sum)) {
			found = append(found, own.Text[sum.start:sum.end])
		}
		seen++
		if len(found) == enough || seen == mostSums {
			break
		}
	}
	return found
}

// suggestionsStart returns where the first heading over other products stands after the page's own, or the text's end.
func (c *Content) suggestionsStart() int {
	title, hasTitle := c.MainHeading()
	for _, heading := range c.Headings {
		if hasTitle && heading.Start > title.Start && newWordRun(heading.Text).has(suggestionWords) {
			return heading.Start
		}
	}
	return len(c.Text)
}

// isInTile reports whether a sum in the own content stands within, or just below, a link to another product.
// Above the title, a sum within any link is another page's, such as the cart's total.
func (p *Page) isInTile(sum span) bool {
	const mostLinks, mostLines = 3, 2
	own := p.Own()
	after := sort.Search(len(own.Anchors), func(i int) bool { return own.Anchors[i].Start > sum.start })
	title, _ := own.MainHeading()
	nearby := own.Anchors[max(0, after-mostLinks):after]

	for _, link := range slices.Backward(nearby) {
		isBelowTitle := link.Start <= title.Start && title.Start <= sum.start
		gap := own.Text[min(link.End, sum.start):sum.start]
		if isBelowTitle || strings.Count(gap, "\n") > mostLines {
			break
		}
		isLinkAboveTitle := sum.end <= link.End && link.End <= title.Start && !strings.HasPrefix(link.Href, "#")
		if isLinkAboveTitle || p.namesOtherProduct(link, nearby) {
			return true
		}
	}
	return false
}

// namesOtherProduct reports whether a link, among some nearby, names a product that is not this page's.
// Beside the title, a link may be a swatch or a brand's logo. So one with a short name, or with an address
// that does not say what it is, counts only in a later section.
func (p *Page) namesOtherProduct(link Control, nearby []Control) bool {
	target := p.Resolve(link.Href)
	if link.Text == "" || target == nil || target.Path == p.served.Path || address.SamePage(target, p.canonical()) {
		return false
	}

	switch address.KindOf(target).AsProduct() {
	case address.Unfit:
		return false
	case address.Certain:
		return newWordRun(link.Text).count > 1 || p.Own().isInLaterSection(link.Place)
	}
	hasPicture := slices.ContainsFunc(nearby, func(other Control) bool { return other.HasPicture && other.Href == link.Href })
	return hasPicture && p.Own().isInLaterSection(link.Place)
}

// isInLaterSection reports whether a heading stands between the title and a place.
func (c *Content) isInLaterSection(place Place) bool {
	title, hasTitle := c.MainHeading()
	return hasTitle && slices.ContainsFunc(c.Headings, func(h Heading) bool { return h.Start > title.Start && h.End <= place.Start })
}

var suggestionWords = newPriceTerms(`also_like might_like also_bought also_viewed also_love bought_together recently_viewed related similar
	recommended_for recommended_products we_recommend complete_the_look goes_well pairs_well more_from other_products
	auch_gefallen ähnliche kauften_auch auch_interessieren zuletzt_angesehen aimerez_aussi aimerez_également similaires aussi_aimer
	también_te te_puede_interesar te_podría relacionados similares também_pode semelhantes correlati simili potrebbe_piacerti
	potrebbe_interessarti gerelateerde vergelijkbare ook_leuk liknande relaterade lignende podobne podobné související benzer
	похожие также_покупают схожі おすすめ商品 関連商品 猜你喜欢 相关商品 추천_상품 관련_상품`)
