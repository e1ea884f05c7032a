package genre

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// whyNot returns the kind of page that this plainly is, if that rules out a genre, or "".
func (f *facts) whyNot(g Genre) string {
	switch {
	case f.mayStandHere() && f.buyButtons == 0 && address.NamesStandingPage(f.name):
		return "a policy, or a page about the site"
	case f.forumSigns() >= 2, f.opensWithMember():
		return "a forum's thread"
	case g == Product:
		return f.whyNoProduct()
	}
	return f.whyNoArticle()
}

// mayStandHere reports whether a policy or a page about the site could have this address. Blogger keeps them under /p/.
func (f *facts) mayStandHere() bool {
	return !f.hints.Headline && (f.fit < address.Certain || (f.kind == address.Item && !f.hasPriceTag()))
}

func (f *facts) whyNoArticle() string {
	if f.kind == address.Article {
		return ""
	}
	mayBeSection := Article.IsMisfiled(f.kind) || (f.kind.AsArticle() != address.Certain && f.hasShortName())

	switch {
	case f.offersOneProduct() && f.buyButtons > 0:
		return "a product for sale"
	case f.offering == Listing && f.opensWithGrid():
		return "a grid of products"
	case mayBeSection && f.opensWithTeasers():
		return "a section's list of headlines"
	case f.isDated || f.hasByline:
		return ""
	case f.isAmongServices():
		return "an undated page among a firm's services"
	case f.hints.Forum && slices.ContainsFunc(f.labels, forumLabels.in):
		return "a forum's thread"
	case f.isCallUnderName() && !f.hints.Reading && !f.hasHeadlineWord():
		return "an undated page that opens by offering a quote or a trial"
	case f.opensWithGrid(), f.offering == Listing && (f.hasSortMenu() || !f.opensWithProse()):
		return "a grid of products"
	case mayBeSection && f.isHeadlineList():
		return "a section's list of headlines"
	case Article.IsMisfiled(f.kind) && !f.hasEarlyDate() && !f.hasArticleLabel() && !f.hasHeadlineWord():
		return "an undated page at another kind of address"
	case f.addressSaysLittle() && !f.showsMoreThanProse() && !f.isLikelyShell():
		return "an undated page at an address that says little"
	}
	return ""
}

// addressSaysLittle reports whether the address could as well be that of any page about the site.
func (f *facts) addressSaysLittle() bool {
	if f.hints.Headline || f.hints.Reading || f.fit == address.Certain {
		return false
	}
	return f.fit < address.Likely || (f.kind == address.Slug && !f.hints.Specific)
}

// showsMoreThanProse reports whether the page has any mark of an article but a few paragraphs, which most pages have.
func (f *facts) showsMoreThanProse() bool {
	const essayLength = 5000
	hasHeadline := f.hasHeadlineWord() && !f.hasShortName() // "What we do" is none
	return hasHeadline || f.hasEarlyDate() || f.hasArticleLabel() || f.hasShareLink() || f.longestProse() >= essayLength
}

func (f *facts) whyNoProduct() string {
	// A product whose own price needs JavaScript shows only its neighbours' tiles, so a clear and specific address outweighs them.
	isSurelyProduct := f.fit == address.Certain && (!f.hasShortAddress || f.sellsWithoutLinks())
	switch {
	case f.offering == Listing && f.hasSortMenu():
		return "a listing that can be sorted"
	case f.offering == Listing && !isSurelyProduct && !f.hasBuyLink():
		return "a listing"
	case f.isDated && f.isMostlyProse() && f.buyButtons == 0 && !f.hasPriceTag():
		return "a dated essay"
	case f.kind == address.Item && f.opensAsEssay():
		return "an essay at an address that publishers use too"
	}
	return ""
}

// opensAsEssay reports whether the page has a date or byline and then prose, with no offer by its name.
func (f *facts) opensAsEssay() bool {
	hasOffer := f.buyButtons > 0 || f.hasStockLabel() || slices.ContainsFunc(f.byName(), isPriceTag)
	return (f.isDated || f.hasByline) && f.opensWithProse() && f.isMostlyProse() && !hasOffer
}

// addressSuffices reports whether a page counts for its address alone, unless it shows another kind.
// A date or a price is not asked of it, since whether an agent can see those is for the checks to find.
func (f *facts) addressSuffices(g Genre) bool {
	switch {
	case f.fit == address.Certain, f.isLikelyShell():
		return true
	case g == Article && f.fit == address.Likely:
		return f.hints.Headline || (!f.addressSaysLittle() && f.isMostlyProse())
	}
	return false
}

// isLikelyShell reports whether the page is a shell at an address that is likely of the genre. It is what an agent gets there.
func (f *facts) isLikelyShell() bool { return f.isShell && f.fit >= address.Likely }

// isList reports whether the page mainly leads to others.
func (f *facts) isList() bool {
	return f.offering == Listing || f.offering == OtherProducts || f.isHeadlineList()
}

// describeAddress says what speaks for a genre in a page's address, or in where that was found, or returns "".
func (f *facts) describeAddress(g Genre) string {
	own := g.fitOfKind(f.kind)
	switch {
	case f.fit == address.Certain && own < address.Certain:
		return "listed among the site's " + string(g) + "s"
	case f.fit == address.Certain && g == Product:
		return "a product's address"
	case f.fit == address.Certain:
		return "an article's address"
	case f.hints.Headline && g == Article:
		return "a headline in its address"
	case f.fit == address.Likely:
		return "a likely address"
	}
	return ""
}
