// Package identity puts into words how a crawl appeared to sites: whether it signed its requests, and where it ran from.
// Reports, panels, merges and resumed crawls all describe and compare that in the same terms.
package identity

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/webbotauth"
)

// Signing says how a wave's requests were sent, such as "unsigned" or "signed as https://bot.example".
// It leaves out the key, since a site knows a signer by its address.
func Signing(identities []finding.IdentityCount) string {
	return describe(identities, func(identity finding.Identity) string {
		switch {
		case !identity.Signed:
			return "unsigned"
		case identity.SignForm == string(webbotauth.Draft):
			return "signed as " + identity.SignAgent + " in the IETF draft's form"
		default:
			return "signed as " + identity.SignAgent
		}
	})
}

// Vantage says where a wave was crawled from, with the user's words in quotation marks, or "not recorded".
func Vantage(identities []finding.IdentityCount) string {
	return describe(identities, func(identity finding.Identity) string {
		if identity.Vantage == "" {
			return "not recorded"
		}
		return "“" + identity.Vantage + "”"
	})
}

// vantages lists those that a wave records, in order.
func vantages(identities []finding.IdentityCount) []string {
	return distinct(identities, func(identity finding.Identity) string { return identity.Vantage })
}

// KeyIDs lists the keys that signed a wave's requests, in order.
func KeyIDs(identities []finding.IdentityCount) []string {
	return distinct(identities, func(identity finding.Identity) string { return identity.KeyID })
}

// VantagesDiffer reports whether two waves are known to have been crawled from different places.
func VantagesDiffer(a, b []finding.IdentityCount) bool {
	ofA, ofB := vantages(a), vantages(b)
	return len(ofA) > 0 && len(ofB) > 0 && !slices.Equal(ofA, ofB)
}

// describe gives the phrase that holds for all of a wave's sites, or else each phrase with its number of sites.
func describe(identities []finding.IdentityCount, phraseOf func(finding.Identity) string) string {
	if len(identities) == 0 {
		return phraseOf(finding.Identity{})
	}
	sites := map[string]int{} // by phrase
	for _, counted := range identities {
		sites[phraseOf(counted.Identity)] += counted.Sites
	}

	phrases := slices.Sorted(maps.Keys(sites))
	if len(phrases) == 1 {
		return phrases[0]
	}
	for i, phrase := range phrases {
		phrases[i] = fmt.Sprintf("%s (%s)", phrase, document.Count(sites[phrase], "site"))
	}
	return strings.Join(phrases, " or ")
}

// distinct lists the values of one field, in order and without the empty one.
func distinct(identities []finding.IdentityCount, field func(finding.Identity) string) []string {
	var values []string
	for _, counted := range identities {
		if value := field(counted.Identity); value != "" {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
