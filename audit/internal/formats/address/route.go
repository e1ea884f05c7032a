package address

import (
	"net/url"
	"path"
	"slices"
	"strings"
)

// headlineWords is the fewest words in a segment that is too long to name a tag, a person or a policy.
const headlineWords = 5

// route is an address's path as lower-case, decoded segments, without a page's extension or a final "index".
type route struct {
	segments  []string
	extension string
}

func routeOf(u *url.URL) route {
	text, _, _ := strings.Cut(strings.ToLower(u.Path), ";jsessionid")
	r := route{segments: splitPath(text)}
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

func splitPath(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == '/' })
}

// last returns the last segment, or "".
func (r route) last() string { return r.fromEnd(1) }

// parent returns the segment before the last, or "".
func (r route) parent() string { return r.fromEnd(2) }

func (r route) fromEnd(place int) string {
	if place > len(r.segments) {
		return ""
	}
	return r.segments[len(r.segments)-place]
}

// isHome reports whether the path is empty but for a language and a country.
func (r route) isHome() bool {
	isOther := func(segment string) bool { return !isLocale(segment) }
	return len(r.segments) <= 2 && !slices.ContainsFunc(r.segments, isOther)
}

// endsInPageNumber reports whether the path ends as /page-2 or /page/2 does.
func (r route) endsInPageNumber() bool {
	word, number, _ := strings.Cut(r.last(), "-")
	if pagingWords[word] && isNumber(number) {
		return true
	}
	return pagingWords[r.parent()] && isNumber(r.last())
}

// isThread reports whether the path is one that forum software gives to a thread.
func (r route) isThread() bool {
	for i, segment := range r.segments {
		if opensThread(segment, r.segments[i+1:]) {
			return true
		}
	}
	return false
}

// opensThread reports whether a segment, with those after it, names a thread.
func opensThread(segment string, rest []string) bool {
	word, afterWord, _ := strings.Cut(segment, "-")
	switch {
	case threadScripts[word]:
		return true
	case len(rest) == 0:
		id, _, _ := strings.Cut(afterWord, "-")
		return word == "thread" && len(id) >= 4 && isNumber(id) // MyBB and Discuz
	case segment == "threads", segment == "thread": // a haberdasher has these too, so the id must be in its place
		return isNumber(strings.TrimPrefix(path.Ext(rest[0]), ".")) || startsWithThreadID(rest)
	case segment == "t": // Discourse
		return len(rest) >= 2 && slices.ContainsFunc(rest, isNumber)
	case segment == "td-p", segment == "m-p": // Khoros
		return isNumber(rest[0])
	case segment == "r": // Reddit
		return len(rest) >= 3 && rest[1] == "comments"
	case topicFolders[segment], segment == "questions":
		return len(rest) <= 2 && startsWithThreadID(rest)
	}
	return forumFolders[segment] && slices.ContainsFunc(rest, topicFolders.has)
}

// startsWithThreadID reports whether segments are a number and then a name, as in 4057/best-boots or 4057-best-boots.
func startsWithThreadID(segments []string) bool {
	number, name, _ := strings.Cut(strings.Join(segments, "-"), "-")
	return isNumber(number) && !isYear(number) && countWords(name) > 0
}

// hasDatedName reports whether the path has a full date with a name after it.
func (r route) hasDatedName() bool {
	for i := range r.segments {
		length := dateLength(r.segments[i:])
		isFull := length == 3 || (length == 1 && !isYear(r.segments[i]))
		if startsWithDate(r.segments[i]) || (isFull && i+length < len(r.segments) && !r.endsInPageNumber()) {
			return true
		}
	}
	return false
}

func (r route) endsInHeadline() bool { return isHeadline(r.last()) }

func isHeadline(segment string) bool { return countWords(segment) >= headlineWords }

// saysNothing reports whether neither the path's shape nor any keyword suggests a kind.
func (r route) saysNothing() bool {
	return r.kindByShape() == Plain && !slices.ContainsFunc(r.segments, isKeyword)
}

// kindAt returns the kind that segment i announces, or "" if it leaves the question to later segments.
func (r route) kindAt(i int) Kind {
	segment := r.segments[i]
	rest := r.segments[i+1:]
	if kind := keywordKinds[segment]; kind != "" {
		return r.kindByKeyword(kind, segment, rest)
	}

	if length := dateLength(r.segments[i:]); length > 0 {
		afterDate := r.segments[i+length:]
		followsHeadline := i > 0 && countWords(r.segments[i-1]) >= 4
		if len(afterDate) > 0 || followsHeadline {
			return r.kindUnder(Article, "", afterDate)
		}
		return Section // an archive
	}

	switch {
	case startsWithDate(segment):
		return Article
	case len(rest) > 0 && r.kindByShape() != Plain && countWords(r.last()) != 3:
		// A trade paper files articles under /shipping/ and /legal/. Three words may still name a policy.
		return ""
	case newsFolders[segment] && len(rest) == 0:
		return Section
	}
	return policyOrAbout(segment)
}

// kindByKeyword returns the kind that a keyword announces, given the segments after it, or "" if those overrule it.
func (r route) kindByKeyword(kind Kind, keyword string, rest []string) Kind {
	switch kind {
	case Product, Item, Piece, Article:
		return r.kindUnder(kind, keyword, rest)
	case Listing, Section:
		// A single page may stand under a list: /collections/sale/products/kettle, /category/news/some-long-headline.
		if len(rest) >= 2 && (r.endsInHeadline() || slices.ContainsFunc(rest[:len(rest)-1], isRecordKeyword)) {
			return ""
		}
		if kind == Section && r.hasDatedName() { // /contributors/2026/05/08/flood
			return ""
		}
		// Some publishers file their articles by topic, as /topics/wildlife/best-otter-hides. Only the page can tell.
		if kind == Section && len(rest) >= 2 && (countWords(r.last()) >= 3 || r.kindByShape() == Numbered) {
			return Plain
		}
	case About:
		if keyword == "pages" && r.kindByShape() == Numbered {
			return ""
		}
		if len(rest) >= 2 && slices.ContainsFunc(rest, isArticleFolder) { // /about/news/flood-closes-the-office
			return ""
		}
	}
	return kind
}

// kindUnder judges the segments that follow a keyword for single pages, such as /products/ or /blog/.
// The keyword is "" when they follow a date.
func (r route) kindUnder(kind Kind, keyword string, rest []string) Kind {
	index := Section // the kind of a page that lists pages of this kind
	if kind == Product {
		index = Listing
	}

	if len(rest) == 0 {
		switch {
		case keyword == "":
			return kind
		case keyword == "p" && len(r.segments) > 1: // VTEX's /enamel-kettle/p
			return Product
		}
		return index
	}

	switch {
	case len(rest) > 1 && serviceSegments[r.last()]:
		return Service
	case r.namesIndex(kind, keyword, rest):
		return index
	case kind == Article && keyword != "" && r.kindByShape() == Plain:
		return r.postOrSection()
	case keyword == "detail" && len(r.segments) <= 3 && isShopwareID(rest[0]):
		return Item
	}
	return kind
}

// namesIndex reports whether the segments after a keyword, of which there is at least one, name a list and not a single page.
func (r route) namesIndex(kind Kind, keyword string, rest []string) bool {
	switch {
	case keyword == "blogs" && len(rest) == 1 && r.kindByShape() == Plain: // Shopify's /blogs/news
		return true
	case slices.ContainsFunc(rest[:len(rest)-1], isListKeyword) && !r.endsInHeadline() && !r.hasDatedName(): // /products/category/kitchen
		return true
	case rest[0] == "all", keywordKinds[r.last()] == Section: // /products/all, /blog/authors
		return true
	case kind == Product: // /products/sale
		name, _, _ := strings.Cut(rest[0], ".") // OpenCart's product/manufacturer.info
		return len(rest) == 1 && (namesProductIndex(name) || isListKeyword(name))
	}
	return kind != Item && keyword != "" && isDate(rest) // /blog/2026/05
}

// namesProductIndex reports whether all the words of a segment are those of a store's lists, as in "new-arrivals".
func namesProductIndex(segment string) bool {
	words := strings.FieldsFunc(segment, isSeparator)
	isOther := func(word string) bool { return !productIndexes[word] }
	return len(words) > 0 && !slices.ContainsFunc(words, isOther)
}

// postOrSection judges a short name under /blog/ or /news/. It is a section if all its words are those of usual sections.
func (r route) postOrSection() Kind {
	for word := range strings.FieldsFuncSeq(r.last(), isSeparator) {
		if !sectionWords[word] && !newsFolders[word] && !conjunctions[word] {
			return Post
		}
	}
	return Section
}

// kindByShape judges a path by its numbers and the length of its segments, without regard to keywords.
func (r route) kindByShape() Kind {
	last := r.last()
	words := countWords(last)
	isNested := len(r.segments) >= 2
	isHTML := r.extension == "html" || r.extension == "htm"
	inNews := slices.ContainsFunc(r.segments, newsFolders.has)
	numbered := slices.ContainsFunc(r.segments, holdsRecordNumber)

	switch {
	case inNews && (words >= 4 || numbered):
		return Article
	case hasCode(last, "p"), isShopwareNumber(last):
		return Product
	case hasCode(last, "c"), isCategoryNumber(last):
		return Listing
	case numbered,
		isHTML && startsWithNumber(last),       // PrestaShop
		isHTML && isNested && isCode(last),     // Salesforce
		words > 0 && isShortNumber(r.parent()): // Shopware 5
		return Numbered
	case words >= 3, slices.ContainsFunc(r.segments, isHeadline):
		return Slug
	case isNested && isShortNumber(last):
		return Numbered
	case words > 0 && isYear(r.parent()):
		return Slug
	case shopIndexes[last]:
		return Listing
	}
	return Plain
}

// isShopwareNumber reports whether a segment starts with a product number such as "sw10001".
func isShopwareNumber(segment string) bool {
	const digits = 5
	number, found := strings.CutPrefix(segment, "sw")
	return found && len(number) >= digits && isNumber(number[:digits])
}

// isCategoryNumber reports whether a segment is a category's id, such as "cat2780008".
func isCategoryNumber(segment string) bool {
	number, found := strings.CutPrefix(segment, "cat")
	return found && isNumber(number)
}

// isShopwareID reports whether a segment is shaped like an id of Shopware 6: a UUID without hyphens.
func isShopwareID(segment string) bool { return len(segment) == 32 && !strings.Contains(segment, "-") }

// policyOrAbout returns Policy or About for a segment that has only the words of such pages' names, and otherwise "".
func policyOrAbout(segment string) Kind {
	var kind Kind
	position := 0
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		position++
		switch {
		case policyWords[word]:
			kind = Policy
		case aboutWords[word]:
			if kind == "" {
				kind = About
			}
		case !isNeutralWord(word, position, segment):
			return ""
		}
	}
	return kind
}

// isNeutralWord reports whether a word may stand at a position, counted from 1, in the name of a policy or an About page.
func isNeutralWord(word string, position int, segment string) bool {
	isSiteName := strings.HasPrefix(segment, "about-") && position <= 4 // about-the-estuary-post
	isLeadingID := position == 1 && isShortNumber(word)                 // 3-terms-and-conditions
	return isSiteName || isLeadingID || fillerWords[word] || conjunctions[word]
}

func isKeyword(segment string) bool { return keywordKinds[segment] != "" }

func isArticleFolder(segment string) bool {
	return keywordKinds[segment] == Article || newsFolders[segment]
}

// isListKeyword reports whether a segment announces a list of pages.
func isListKeyword(segment string) bool {
	kind := keywordKinds[segment]
	return kind == Listing || kind == Section
}

// isRecordKeyword reports whether a segment announces a single product or item.
func isRecordKeyword(segment string) bool {
	kind := keywordKinds[segment]
	return kind == Product || kind == Item || kind == Piece
}
