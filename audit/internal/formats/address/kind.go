package address

import (
	"net/url"
	"path"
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
	Item     Kind = "item"     // under /p/ or /item/, which stores and publishers both use for their own kind
	Piece    Kind = "piece"    // under /article/ or /artikel/, which a few stores use too
	Numbered Kind = "numbered" // it holds a record's number or code
	Slug     Kind = "slug"     // it ends in a phrase of three words or more, or in any name after a year
	Plain    Kind = "plain"    // it says nothing

	Home    Kind = "home"
	Listing Kind = "listing" // a store's collection or category
	Section Kind = "section" // a tag, author, archive or further page of a list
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
	if len(r.segments) <= 2 && !slices.ContainsFunc(r.segments, func(s string) bool { return !isLocale(s) }) {
		return Home
	}
	if r.endsInPageNumber() {
		return Section
	}
	// The leftmost sign decides: /products/cart is a product, and /tag/article a tag.
	for i := range r.segments {
		if kind := r.signAt(i); kind != "" {
			return kind
		}
	}
	switch kind := r.shape(); {
	case kind == Plain && slices.ContainsFunc(r.segments, newsDesks.has):
		return r.postOrDesk()
	case kind == Numbered && slices.ContainsFunc(r.segments, notWares.has):
		return Slug // its number is as likely a category's or a recipe's
	default:
		return kind
	}
}

// postOrDesk judges a short name under /blog/ or /news/.
func (r route) postOrDesk() Kind {
	for word := range strings.FieldsFuncSeq(r.last(), isSeparator) {
		if !deskWords[word] && !newsDesks[word] && !conjunctions[word] {
			return Post
		}
	}
	return Section
}

// route is an address as lower-case, decoded segments, without a page's extension.
type route struct {
	segments  []string
	extension string
}

func routeOf(u *url.URL) route {
	text, _, _ := strings.Cut(strings.ToLower(u.Path), ";jsessionid")
	r := route{segments: strings.FieldsFunc(text, func(c rune) bool { return c == '/' })}
	if len(r.segments) == 0 {
		return r
	}
	end := len(r.segments) - 1
	if !strings.HasSuffix(text, "/") {
		r.extension = strings.TrimPrefix(path.Ext(r.segments[end]), ".")
	}
	if pageExtensions[r.extension] {
		r.segments[end] = strings.TrimSuffix(r.segments[end], "."+r.extension)
	}
	if defaultPages[r.segments[end]] {
		r.segments = r.segments[:end]
	}
	return r
}

// readQuery gives the kind that a query settles. Otherwise it adds what routes the
// request to the segments, so that ?view=article&id=7 reads as /article/7.
func (r *route) readQuery(query url.Values) Kind {
	values := make(map[string]string, len(query))
	for key, given := range query {
		key = strings.ToLower(key)
		values[key] = max(values[key], strings.ToLower(given[0])) // the same in any order of the map
	}
	has := func(keys []string) bool {
		return slices.ContainsFunc(keys, func(key string) bool { return values[key] != "" })
	}
	bare := len(r.segments) == 0
	for _, key := range routingKeys {
		if value := values[key]; !isNumber(value) {
			r.segments = append(r.segments, strings.FieldsFunc(value, func(c rune) bool { return c == '/' })...)
		}
	}
	switch {
	case has(actionKeys) || slices.ContainsFunc(r.segments, serviceSegments.has):
		return Service
	case has(productKeys) && (values["pid"] == "" || r.shape() != Slug): // pid is also a tracking parameter
		return Product
	case has(articleKeys), bare && isNumber(values["p"]):
		return Article
	}
	for _, key := range recordKeys {
		if value := values[key]; value != "" {
			r.segments = append(r.segments, value)
			if r.shape() == Plain && !slices.ContainsFunc(r.segments, isSign) {
				return Numbered
			}
			return ""
		}
	}
	switch {
	case has(listingKeys):
		return Listing
	case has(sectionKeys), isNumber(values["page"]), isNumber(values["p"]):
		return Section
	case has(searchKeys) && r.shape() == Plain && !slices.ContainsFunc(r.segments, isSign): // elsewhere, ?s= is a share button's
		return Search
	}
	return ""
}

func (r route) last() string {
	if len(r.segments) == 0 {
		return ""
	}
	return r.segments[len(r.segments)-1]
}

func (r route) endsInPageNumber() bool {
	n := len(r.segments)
	word, number, _ := strings.Cut(r.last(), "-")
	return pagingWords[word] && isNumber(number) || n >= 2 && pagingWords[r.segments[n-2]] && isNumber(r.last())
}

// endsInHeadline holds when the last segment is too long to be the name of a tag, a person or a policy.
func (r route) endsInHeadline() bool { return countWords(r.last()) >= 5 }

// signAt gives the kind that one segment announces, or "".
func (r route) signAt(i int) Kind {
	segment, rest := r.segments[i], r.segments[i+1:]
	switch kind := signs[segment]; kind {
	case "":
	case Product, Item, Piece, Article:
		return r.under(kind, segment, rest)
	case Listing, Section:
		// As in /collections/sale/products/kettle and /category/news/some-long-headline.
		if len(rest) >= 2 && (r.endsInHeadline() || slices.ContainsFunc(rest[:len(rest)-1], leadsToRecord)) {
			return ""
		}
		return kind
	case About:
		if segment == "pages" && r.shape() == Numbered {
			return ""
		}
		return kind
	default:
		return kind
	}
	if length := dateLength(r.segments[i:]); length > 0 {
		if i+length < len(r.segments) || i > 0 && countWords(r.segments[i-1]) >= 4 {
			return r.under(Article, "", r.segments[i+length:])
		}
		return Section
	}
	switch {
	case startsWithDate(segment):
		return Article
	case len(rest) > 0 && r.shape() != Plain && countWords(r.last()) != 3:
		return "" // a trade paper has /shipping/ and /legal/ desks
	case newsDesks[segment] && len(rest) == 0:
		return Section
	}
	return housekeeping(segment)
}

// under judges what follows a sign such as /products/ or /blog/.
func (r route) under(kind Kind, sign string, rest []string) Kind {
	index := Section
	if kind == Product {
		index = Listing
	}
	switch {
	case len(rest) == 0 && sign == "p" && len(r.segments) > 1: // VTEX
		return Product
	case len(rest) == 0 && sign != "", sign == "blogs" && len(rest) == 1 && r.shape() == Plain:
		return index
	case len(rest) == 0:
		return kind
	case len(rest) > 1 && serviceSegments[r.last()]:
		return Service
	case slices.ContainsFunc(rest[:len(rest)-1], isListSign) && !r.endsInHeadline(),
		rest[0] == "all", isListSign(r.last()) && signs[r.last()] != Listing,
		kind != Product && kind != Item && sign != "" && isDate(rest):
		return index
	case kind == Product && len(rest) == 1 && productTools[rest[0]]:
		return index
	case kind == Article && sign != "" && r.shape() == Plain:
		return r.postOrDesk()
	case sign == "detail" && len(r.segments) <= 3 && len(rest[0]) == 32 && !strings.Contains(rest[0], "-"): // Shopware 6
		return Item
	}
	return kind
}

// shape judges an address that carries no sign.
func (r route) shape() Kind {
	last := r.last()
	isHTML := r.extension == "html" || r.extension == "htm"
	inNews := slices.ContainsFunc(r.segments, newsDesks.has)
	words := countWords(last)
	numbered := slices.ContainsFunc(r.segments, holdsRecordNumber)
	switch {
	case inNews && (words >= 4 || numbered):
		return Article
	case hasCode(last, "p"), strings.HasPrefix(last, "sw") && len(last) >= 7 && isNumber(last[2:7]): // Shopware
		return Product
	case hasCode(last, "c"):
		return Listing
	case numbered, isHTML && startsWithNumber(last), // PrestaShop
		isHTML && len(r.segments) >= 2 && isCode(last),                                    // Salesforce
		len(r.segments) >= 2 && words > 0 && isShortNumber(r.segments[len(r.segments)-2]): // Shopware 5
		return Numbered
	case words >= 3, slices.ContainsFunc(r.segments, func(s string) bool { return countWords(s) >= 5 }):
		return Slug
	case len(r.segments) >= 2 && isShortNumber(last):
		return Numbered
	case len(r.segments) >= 2 && words > 0 && isYear(r.segments[len(r.segments)-2]):
		return Slug
	case shopFronts[last]:
		return Listing
	}
	return Plain
}

// housekeeping knows a policy or an About page by a name made of nothing but such pages' words.
func housekeeping(segment string) Kind {
	kind, count := Kind(""), 0
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		count++
		switch {
		case policyWords[word]:
			kind = Policy
		case aboutWords[word]:
			if kind == "" {
				kind = About
			}
		case strings.HasPrefix(segment, "about-") && count <= 4: // about-the-estuary-post
		case !fillerWords[word] && !conjunctions[word] && (count > 1 || !isShortNumber(word)):
			return ""
		}
	}
	return kind
}

func isSign(segment string) bool { return signs[segment] != "" }

func isListSign(segment string) bool { return signs[segment] == Listing || signs[segment] == Section }

func leadsToRecord(segment string) bool {
	return signs[segment] == Product || signs[segment] == Item || signs[segment] == Piece
}

// IsTerse reports whether an address ends in a word or two and no number, as a section's does.
func IsTerse(u *url.URL) bool {
	last := routeOf(u).last()
	return u.RawQuery == "" && countWords(last) <= 2 && countDigits(last) == 0
}

// IsAnnex reports whether a host's name is that of a site's help desk, job board or the like.
func IsAnnex(host string) bool {
	label, _, _ := strings.Cut(strings.ToLower(host), ".")
	return annexes[label]
}
