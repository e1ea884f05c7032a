package address

import (
	"net/url"
	"slices"
	"strings"
)

// Kind is what an address says of its page.
type Kind string

// The kinds. The first eight may be articles or products; the rest are neither.
const (
	Article  Kind = "article"  // dated, or under /blog/ and the like
	Post     Kind = "post"     // a short name under /blog/ or /news/, which may also be a category's
	Product  Kind = "product"  // in a store platform's shape
	Item     Kind = "item"     // under /p/ or /item/, which stores use for products and publishers for articles
	Piece    Kind = "piece"    // under /article/ or /artikel/, which a few stores use for products
	Numbered Kind = "numbered" // it holds a record's number or code
	Slug     Kind = "slug"     // it ends in a phrase of three words or more, or in any name after a year
	Plain    Kind = "plain"    // it says nothing

	Home    Kind = "home"
	Listing Kind = "listing" // a store's collection or category
	Section Kind = "section" // a tag, author, archive or further page of a list
	Thread  Kind = "thread"  // in a forum platform's shape
	Search  Kind = "search"
	Policy  Kind = "policy"
	About   Kind = "about"   // the site on itself: contact, help, careers
	Service Kind = "service" // cart, account, feed and the like
	File    Kind = "file"
)

// Fit is how strongly an address suggests a kind of page.
type Fit int

// The fits, in rising order.
const (
	Unfit Fit = iota
	Possible
	Likely
	Certain
)

// AsArticle says how well the kind fits an article.
func (k Kind) AsArticle() Fit {
	switch k {
	case Article, Item, Piece:
		return Certain
	case Post, Numbered, Slug:
		return Likely
	case Plain:
		return Possible
	}
	return Unfit
}

// AsProduct says how well the kind fits a product page.
func (k Kind) AsProduct() Fit {
	switch k {
	case Product, Item:
		return Certain
	case Numbered:
		return Likely
	case Piece, Slug, Plain:
		return Possible
	}
	return Unfit
}

// KindOf judges an address by its path and query.
func KindOf(u *url.URL) Kind {
	r := routeOf(u)
	if fileExtensions[r.extension] {
		return File
	}
	if u.RawQuery != "" {
		if kind := r.readQuery(u.Query()); kind != "" {
			return kind
		}
	}
	if r.isHome() {
		return Home
	}
	if r.endsInPageNumber() {
		return Section
	}
	if r.isThread() {
		return Thread
	}

	// The leftmost segment that announces a kind decides: /products/cart is a product, and /tag/article a tag.
	for i := range r.segments {
		if kind := r.kindAt(i); kind != "" {
			return kind
		}
	}

	kind := r.kindByShape()
	switch {
	case kind == Plain && slices.ContainsFunc(r.segments, newsFolders.has):
		return r.postOrSection()
	case kind == Numbered && slices.ContainsFunc(r.segments, nonProductFolders.has):
		return Slug // its number is as likely a category's or a recipe's
	}
	return kind
}

// HasShortName reports whether an address ends in a word or two and no number, as a section's does.
func HasShortName(u *url.URL) bool {
	last := routeOf(u).last()
	return u.RawQuery == "" && countWords(last) <= 2 && countDigits(last) == 0
}

// IsAuxiliaryHost reports whether a host's name is that of a site's help desk, job board or the like.
func IsAuxiliaryHost(host string) bool {
	label, _, _ := strings.Cut(strings.ToLower(host), ".")
	return auxiliaryHosts[label]
}
