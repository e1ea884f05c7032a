package genre

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

// Role is the way in which a sign counts for one genre. It is declared here, and only the size of its weight is fitted.
type Role int

// The roles.
const (
	Ignored   Role = iota
	For            // its weight is not negative
	Against        // its weight is not positive
	OtherKind      // as Against, and an address does not suffice for a page that shows it
)

// Sign is something that a page or its address either shows or does not.
type Sign struct {
	Name    string // in the file of weights
	meaning string // as a reason for taking a page; empty for a sign that describeAddress covers, or that is never one
	article Role
	product Role
	shows   func(*facts) bool
}

// Role returns the way in which the sign counts for a genre.
func (s Sign) Role(g Genre) Role {
	if g == Product {
		return s.product
	}
	return s.article
}

// Signs lists every sign, in the order of the file of weights.
func Signs() []Sign { return slices.Clone(signs) }

var signs = []Sign{
	// The address.
	{Name: "clear_address", article: For, product: For, shows: func(f *facts) bool { return f.fit == address.Certain }},
	{Name: "likely_address", article: For, product: For, shows: func(f *facts) bool { return f.fit >= address.Likely }},
	{Name: "headline_address", article: For, shows: func(f *facts) bool { return f.hints.Headline }},
	{Name: "reading_folder", meaning: "a folder for reading", article: For, shows: func(f *facts) bool { return f.hints.Reading }},
	{Name: "services_folder", product: OtherKind, shows: (*facts).isAmongServices},

	// What an article shows.
	{Name: "date", meaning: "a date near the headline", article: For, product: OtherKind, shows: (*facts).hasEarlyDate},
	{Name: "dateline", article: For, shows: func(f *facts) bool { return f.isDated }},
	{Name: "byline", meaning: "a byline", article: For, shows: func(f *facts) bool { return f.hasByline }},
	{Name: "opening_prose", meaning: "prose under the headline", article: For, shows: (*facts).opensWithProse},
	{Name: "mostly_prose", meaning: "text that is mostly prose", article: For, shows: (*facts).isMostlyProse},
	{Name: "headline_word", meaning: "a headline's wording", article: For, product: Against, shows: (*facts).hasHeadlineWord},
	{Name: "sentence_name", meaning: "a headline's punctuation", article: For, shows: (*facts).hasSentenceAsName},
	{Name: "article_label", meaning: "comments, contents or more to read", article: For, product: Against, shows: (*facts).hasArticleLabel},
	{Name: "share_link", meaning: "links to share it", article: For, shows: (*facts).hasShareLink},
	{Name: "tag_link", meaning: "links to tags or topics", article: For, shows: (*facts).hasTagLink},

	// What a product page shows.
	{Name: "own_offer", meaning: "a price or button under its name", article: OtherKind, product: For, shows: (*facts).offersOneProduct},
	{Name: "price_tag", meaning: "a price", article: OtherKind, product: For, shows: (*facts).hasPriceTag},
	{Name: "cart_button", meaning: "a button to add to the cart", product: For, shows: func(f *facts) bool { return f.buyButtons > 0 }},
	{Name: "buy_link", meaning: "a link to buy", product: For, shows: (*facts).hasBuyLink},
	{Name: "stock_label", meaning: "stock, size or quantity", article: OtherKind, product: For, shows: (*facts).hasStockLabel},
	{Name: "detail_labels", meaning: "a product's details", product: For, shows: (*facts).hasDetailLabels},
	{Name: "cart_link", meaning: "a link to a cart", article: Against, product: For, shows: (*facts).hasCartLink},

	// What sections, listings, threads and a firm's own pages show.
	{Name: "short_name", article: Against, shows: (*facts).hasShortName},
	{Name: "sort_menu", product: OtherKind, shows: (*facts).hasSortMenu},
	{Name: "forum", article: OtherKind, shows: func(f *facts) bool { return f.forumSigns() > 0 }},
	{Name: "our_prose", article: OtherKind, shows: (*facts).speaksOfItself},
	{Name: "firm_name", article: Against, product: Against, shows: (*facts).isNamedAsService},
	{Name: "sales_pitch", article: Against, shows: (*facts).hasSalesPitch},
	{Name: "sales_call", article: OtherKind, product: OtherKind, shows: (*facts).opensWithSalesCall},
}
