package challenge

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/internal/host"
)

// The more plainly a page says that it is a wall, the more else it may hold.
var (
	tiny   = size{characters: 400, siteLinks: 2}
	small  = size{characters: 700, siteLinks: 3}
	medium = size{characters: 2000, siteLinks: 8}
	large  = size{characters: 5000, siteLinks: 12}
)

// spareWords is how many other words a headline may have beside a phrase, as in "Our website is coming soon".
const spareWords = 3

// byWording returns the kind of wall that a page is by what it says and what it lacks. An error status already says
// that the page is not the site, so wording then counts only where it gives a better reason than the status does.
func byWording(status int, p *page.Page, served *url.URL) Kind {
	mayBeWall := p.Characters() <= large.characters || hasPasswordField(p)
	if !mayBeWall || p.RedirectTarget() != nil {
		return None
	}

	n := newNotice(p, served)
	kind := n.kind(status)
	if kind == None || n.isWhatItsAddressNames() || genre.Of(&p.Visible).SaysNotFound() {
		return None
	}
	return kind
}

func (n *notice) kind(status int) Kind {
	isSuccess := status/100 == 2
	switch {
	case status < http.StatusInternalServerError && n.isGate():
		return Gate
	case n.isChallenge():
		return Challenge
	case n.isPlaceholder(), isSuccess && n.announces(maintenanceHeadlines, saysMaintenance):
		return Placeholder
	case isSuccess && n.announces(blockHeadlines, saysBlocked):
		return Block
	case isSuccess && n.isBareAtGateAddress():
		return Gate
	}
	return None
}

// announces reports whether a page is a notice with one of the headlines, or with a sentence for which says holds.
func (n *notice) announces(headlines phrases, says func(words) bool) bool {
	if !n.within(medium) {
		return false
	}
	inHeadline := n.isHeadlined(headlines, spareWords) || slices.ContainsFunc(n.headlines, says)
	inText := slices.ContainsFunc(n.sentences, says)

	switch {
	case n.isHeadlined(headlines, 0):
		return inText || n.within(small)
	case inHeadline && inText:
		return n.characters <= wallCharacters
	case inText:
		return n.within(small)
	}
	return inHeadline && n.within(tiny)
}

func (n *notice) isChallenge() bool {
	if n.hasField("textarea", "email", "password") {
		return false // a CAPTCHA there guards only the form
	}
	if n.within(tiny) && waitingTitles.makeUp(wordsOf(n.page.Title), 0) {
		return true
	}
	return n.announces(challengeHeadlines, challengeStatements.occurIn)
}

func saysBlocked(sentence words) bool {
	return blockingVerbs.occurIn(sentence) && blockedThings.occurIn(sentence) && !browserFeatures.occurIn(sentence)
}

func (n *notice) isPlaceholder() bool {
	if n.within(large) && n.isTitled(defaultTitles, 0) {
		return true
	}
	if n.within(large) && n.siteLinks <= tiny.siteLinks && n.isTitled(defaultTitles, longestDefaultSuffix) {
		return true
	}
	return n.announces(hostingHeadlines, n.saysUnused) || n.announces(unbuiltHeadlines, saysUnbuilt)
}

// longestDefaultSuffix is the most words that follow a default title, as "on Red Hat Enterprise Linux" does.
const longestDefaultSuffix = 5

// saysUnused reports whether a sentence says that the page's domain is parked, for sale or without a site.
func (n *notice) saysUnused(sentence words) bool {
	if hostingStatements.occurIn(sentence) {
		return true
	}
	name := wordsOf(host.Registrable(n.url.Hostname()))
	namesDomain := thisDomain.occurIn(sentence) || strings.Contains(string(sentence), string(name))
	return namesDomain && domainStates.occurIn(sentence)
}

func saysUnbuilt(sentence words) bool {
	return unbuiltHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence)
}

func saysMaintenance(sentence words) bool {
	return maintenanceHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence)
}
