package address

import (
	"net/url"
	"slices"
	"strings"
)

// Hints are what an address suggests of its page, short of settling its [Kind].
type Hints struct {
	Headline bool // it has a slug as long as a headline
	Phrase   bool // it ends in three words or more
	Forum    bool // it has a folder such as /forum/, which is also the name of some papers' opinion pages
	Services bool // it has a folder, or ends in a word, that a firm uses for its services
	Shop     bool // it has a folder of a store
}

// HintsOf reads the hints in an address's path.
func HintsOf(u *url.URL) Hints {
	r := routeOf(u)
	lastWords := strings.FieldsFunc(r.last(), isSeparator)
	endsInService := len(lastWords) > 0 && serviceFolders[lastWords[len(lastWords)-1]]
	return Hints{
		Headline: slices.ContainsFunc(r.segments, isHeadline),
		Phrase:   countWords(r.last()) >= 3,
		Forum:    slices.ContainsFunc(r.segments, forumFolders.has),
		Services: endsInService || slices.ContainsFunc(r.segments, serviceFolders.has),
		Shop:     slices.ContainsFunc(r.segments, shopIndexes.has),
	}
}

// NamesStandingPage reports whether a heading is that of a policy or of a page about the site, such as "Returns" or "Who we are".
func NamesStandingPage(heading string) bool {
	return policyOrAbout(strings.ToLower(heading)) != ""
}
