package challenge

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

func (n *notice) isPlaceholder() bool {
	return n.isServerDefault() || n.isParked() || n.announces(unbuiltSite)
}

func (n *notice) isServerDefault() bool {
	if n.within(tiny) && n.isHeadlined(serverTitles, 0) {
		return true
	}
	return n.characters <= large.characters && n.siteLinks <= tiny.siteLinks && n.isTitled(defaultTitles, longestDefaultSuffix)
}

func (n *notice) isParked() bool {
	// A marketplace surrounds its offer with its own menus and advice.
	if slices.ContainsFunc(n.headlines, n.offersDomain) {
		return true
	}
	// A parked page may fill itself with links to advertisers, but it is then headed by its domain's name.
	isHeadedByDomain := n.characters <= medium.characters && slices.Contains(n.headlines, n.domain())
	if isHeadedByDomain && slices.ContainsFunc(n.sentences, n.saysUnused) {
		return true
	}
	return n.announces(topic{headlines: hostingHeadlines, says: n.saysUnused, amongMenus: true})
}

// longestDefaultSuffix is the most words that follow a default title, as "on Red Hat Enterprise Linux" does.
const longestDefaultSuffix = 5

// saysUnused reports whether a sentence says that the page's domain is parked, for sale or without a site.
func (n *notice) saysUnused(sentence words) bool {
	if hostingStatements.occurIn(sentence) || n.saysOfDomain(sentence, domainStates) {
		return true
	}
	return thisDomain.occurIn(sentence) && domainStates.occurIn(sentence) && !conditions.open(sentence)
}

// offersDomain reports whether a headline says that the page's own domain is for sale.
func (n *notice) offersDomain(headline words) bool { return n.saysOfDomain(headline, saleStates) }

// saysOfDomain reports whether a state follows the page's own domain with only a verb between them.
// "Boats for sale at harbour.example" does not offer the domain.
func (n *notice) saysOfDomain(sentence words, states phrases) bool {
	_, after, found := strings.Cut(string(sentence), string(n.domain()))
	if !found {
		return false
	}
	rest := words(" " + after)
	for !states.open(rest) {
		if !linkingVerbs.open(rest) {
			return false
		}
		rest = rest.withoutFirst()
	}
	return true
}

func (n *notice) domain() words { return wordsOf(host.Registrable(n.url.Hostname())) }

func saysUnbuilt(sentence words) bool {
	return unbuiltHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence) && !arrivals.occurIn(sentence)
}

func saysMaintenance(sentence words) bool {
	return maintenanceHeadlines.occurIn(sentence) && siteNouns.occurIn(sentence)
}
