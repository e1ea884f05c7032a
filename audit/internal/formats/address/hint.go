package address

import (
	"net/url"
	"slices"
	"strings"
)

// Hints are what an address suggests of its page, short of settling its [Kind].
type Hints struct {
	Headline bool // it has a slug as long as a headline
	Nameless bool // it ends in a number and has no words there
	Specific bool // it ends in four words or more, or in a name after a year
	Forum    bool // it has a folder such as /forum/, which is also the name of some papers' opinion pages
	Services bool // it has a folder that a firm uses for its services
	Offering bool // it ends in a word such as "services" or "solutions", as a headline also may
	Reading  bool // it has a folder such as /resources/ or /farm-blog/
}

// HintsOf reads the hints in an address's path.
func HintsOf(u *url.URL) Hints {
	r := routeOf(u)
	lastWords := strings.FieldsFunc(r.last(), isSeparator)
	return Hints{
		Headline: slices.ContainsFunc(r.segments, isHeadline),
		Nameless: countWords(r.last()) == 0,
		Specific: countWords(r.last()) >= 4 || isYear(r.parent()),
		Forum:    slices.ContainsFunc(r.segments, forumFolders.has),
		Services: slices.ContainsFunc(r.segments, isServiceFolder),
		Offering: len(lastWords) > 0 && serviceFolders[lastWords[len(lastWords)-1]],
		Reading:  len(r.segments) > 1 && slices.ContainsFunc(r.segments[:len(r.segments)-1], isReadingFolder),
	}
}

func isServiceFolder(segment string) bool {
	first, rest, _ := strings.Cut(segment, "-")
	return serviceFolders[segment] || (possessives[first] && serviceFolders[rest])
}

func isReadingFolder(segment string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(segment, isSeparator), readingFolders.has)
}

// MayBeMisfiled reports whether an address of the given kind, which is no article's, may still hold one. Some sites file
// their articles under /products/, /topics/ or /about/, by a name that is none of those folders' usual ones.
func MayBeMisfiled(u *url.URL, kind Kind) bool {
	r := routeOf(u)
	hasOwnName := len(r.segments) >= 2 && u.RawQuery == "" && countWords(r.last()) >= 2 && policyOrAbout(r.last()) == ""
	switch kind {
	case Product, Listing, About, Policy:
		return hasOwnName || r.hasDatedName()
	case Section:
		return (hasOwnName && r.parent() == "blogs") || (u.RawQuery == "" && r.goesBeyondTopic())
	}
	return false
}

// goesBeyondTopic reports whether the path says more under a folder such as /topics/ than a topic's short name.
func (r route) goesBeyondTopic() bool {
	folder := slices.IndexFunc(r.segments, topicSections.has)
	if folder < 0 || r.endsInPageNumber() {
		return false
	}
	below := len(r.segments) - folder - 1
	return below >= 2 || (below == 1 && countWords(r.last()) >= 3)
}

// NamesStandingPage reports whether a heading is that of a policy or of a page about the site, such as "Returns" or "Who we are".
func NamesStandingPage(heading string) bool {
	return policyOrAbout(strings.ToLower(heading)) != ""
}
