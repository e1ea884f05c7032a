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
	case isSuccess && n.isBlockNotice():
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
	if !inHeadline && !n.within(small) {
		return false
	}
	inText := slices.ContainsFunc(n.sentences, says)

	switch {
	case n.isHeadlined(headlines, 0):
		return inText || n.within(small)
	case inHeadline && inText:
		return n.characters <= wallCharacters
	case inText:
		return n.within(small) && !n.isHeadedBySlug()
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
	return n.isLoneCAPTCHA() || n.announces(challengeHeadlines, saysChallenge)
}

// isLoneCAPTCHA reports whether a page is a few words and a CAPTCHA, with nothing to fill in and no script of its own.
func (n *notice) isLoneCAPTCHA() bool {
	isOther := func(src string) bool {
		return !strings.Contains(src, "captcha") && !strings.Contains(src, "/turnstile/")
	}
	loadsOnlyCAPTCHA := len(n.page.Scripts) > 0 && !slices.ContainsFunc(n.page.Scripts, isOther)
	return loadsOnlyCAPTCHA && n.page.IsShell() && n.siteLinks == 0 && !n.hasField("text", "tel", "search")
}

func saysChallenge(sentence words) bool {
	saysChecking := checkingVerbs.occurIn(sentence) && checkedThings.occurIn(sentence) && !otherSubjects.occurIn(sentence)
	return saysChecking || challengeStatements.occurIn(sentence)
}

func (n *notice) isBlockNotice() bool {
	return (n.within(small) && n.isHeadlined(refusalTitles, 0)) || n.announces(blockHeadlines, saysBlocked)
}

func saysBlocked(sentence words) bool {
	saysThingBlocked := blockingVerbs.occurIn(sentence) && blockedThings.occurIn(sentence) && !otherSubjects.occurIn(sentence)
	return saysThingBlocked || blockStatements.occurIn(sentence)
}

func (n *notice) isPlaceholder() bool {
	return n.isServerDefault() || n.isParked() || n.announces(unbuiltHeadlines, saysUnbuilt)
}

func (n *notice) isServerDefault() bool {
	if n.within(tiny) && n.isHeadlined(serverTitles, 0) {
		return true
	}
	return n.characters <= large.characters && n.siteLinks <= tiny.siteLinks && n.isTitled(defaultTitles, longestDefaultSuffix)
}

func (n *notice) isParked() bool {
	// A parked page may fill itself with links to advertisers, but it is then headed by its domain's name.
	isHeadedByDomain := n.characters <= medium.characters && slices.Contains(n.headlines, n.domain())
	if isHeadedByDomain && slices.ContainsFunc(n.sentences, n.saysUnused) {
		return true
	}
	return n.announces(hostingHeadlines, n.saysUnused)
}

// longestDefaultSuffix is the most words that follow a default title, as "on Red Hat Enterprise Linux" does.
const longestDefaultSuffix = 5

// saysUnused reports whether a sentence says that the page's domain is parked, for sale or without a site.
func (n *notice) saysUnused(sentence words) bool {
	if hostingStatements.occurIn(sentence) {
		return true
	}
	namesDomain := thisDomain.occurIn(sentence) || strings.Contains(string(sentence), string(n.domain()))
	return namesDomain && domainStates.occurIn(sentence)
}

func (n *notice) domain() words { return wordsOf(host.Registrable(n.url.Hostname())) }

func saysUnbuilt(sentence words) bool {
	return unbuiltHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence) && !arrivals.occurIn(sentence)
}

func saysMaintenance(sentence words) bool {
	return maintenanceHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence)
}
