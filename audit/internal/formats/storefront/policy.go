package storefront

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/host"
)

// Policy is what a policy page is about.
type Policy string

// The policies.
const (
	Returns  Policy = "returns"
	Shipping Policy = "shipping"
	Privacy  Policy = "privacy"
	Terms    Policy = "terms"
)

// Policies lists every policy.
func Policies() []Policy { return []Policy{Returns, Shipping, Privacy, Terms} }

const (
	policyTries = 3 // the most addresses that are requested for one policy
	// shortestPolicy is the fewest bytes of main text in a policy. Bytes are counted because
	// a Chinese character says as much as several letters.
	shortestPolicy = 200
	longestLabel   = 80 // the most characters in the text of a link to a policy
)

// What a link gains besides the fit of its text and its address.
const (
	footerBonus   = 1
	allowedBonus  = 5 // robots.txt allows it
	sameSiteBonus = 10
)

// policyLinks ranks the links that may lead to each policy.
type policyLinks map[Policy]*ranking

func (l policyLinks) coverEveryPolicy() bool {
	for _, ranked := range l {
		if len(ranked.addresses) == 0 {
			return false
		}
	}
	return true
}

// PolicyPlaces returns where to look for each policy, in order: links, the likeliest first, and then usual paths.
// Allowed reports whether robots.txt lets us request an address.
func (s Store) PolicyPlaces(allowed func(*url.URL) bool) map[Policy][]string {
	links := policyLinks{Returns: {}, Shipping: {}, Privacy: {}, Terms: {}}
	for _, p := range s.linkSources() {
		for _, anchor := range p.Anchors {
			s.rankPolicyLink(p, anchor, allowed, links)
		}
		if links.coverEveryPolicy() {
			break
		}
	}

	software := s.platform()
	places := map[Policy][]string{}
	for policy, ranked := range links {
		linked := ranked.best(policyTries - 1) // one try is kept for a usual path
		places[policy] = s.appendUsualPaths(linked, usualPolicyPaths(software, policy), policyTries)
	}
	return places
}

// rankPolicyLink adds an anchor to the ranking of each policy that its text or the end of its path names.
func (s Store) rankPolicyLink(p *page.Page, anchor page.Control, allowed func(*url.URL) bool, links policyLinks) {
	target := p.Resolve(anchor.Href)
	if target == nil || strings.HasPrefix(anchor.Href, "#") {
		return
	}

	var text label
	if name := anchor.Name(); utf8.RuneCountInString(name) <= longestLabel {
		text = readLabel(name)
	}
	slug := readLabel(path.Base(target.Path))
	hasKnownPhrase := text.kinds != nil || slug.kinds != nil
	leadsElsewhere := text.kinds[notPolicy] || slug.kinds[notPolicy]
	if !hasKnownPhrase || leadsElsewhere || !s.mayHoldPolicy(target) {
		return
	}

	for policy, ranked := range links {
		score := text.fit(policy) + slug.fit(policy)
		if score > 0 && anchor.Region == page.Footer {
			score += footerBonus
		}
		// A mention is not enough: "Free delivery on sofas" leads to sofas, and a privacy screen is a product.
		if score < exactFit {
			continue
		}

		if s.isSameSite(target) {
			score += sameSiteBonus
		} else if text.fit(policy) < exactFit {
			continue // a link to another site must name the policy in its text
		}
		if allowed(target) {
			score += allowedBonus
		}
		ranked.add(target, score)
	}
}

// vendors are firms whose own terms are linked from the widgets that stores embed.
var vendors = strings.Fields(`google youtube hcaptcha cloudflare shopify paypal klarna afterpay affirm stripe facebook instagram
	klaviyo mailchimp onetrust cookiebot usercentrics trustpilot trustedshops microsoft apple amazon`)

// mayHoldPolicy reports whether an address could be that of the store's own policy.
func (s Store) mayHoldPolicy(target *url.URL) bool {
	firm, _, _ := strings.Cut(host.Registrable(target.Host), ".")
	if !s.isSameSite(target) && slices.Contains(vendors, firm) {
		return false
	}
	switch address.KindOf(target) {
	case address.Product, address.Listing, address.Search, address.Service:
		return false
	}
	return !s.isHome(target)
}

// ReadPolicy judges the 2xx reply to a request for a policy, and counts its characters.
func (s Store) ReadPolicy(policy Policy, requested string, r *reply.Reply) (outcome Outcome, characters int) {
	var text string
	switch {
	case r.IsHTML():
		p, err := r.Page()
		if err != nil {
			return TooLarge, 0
		}
		if s.isSoft404(r, p) {
			return Soft404, 0
		}
		if s.mustNameItself(policy, requested, r) && !namesItself(policy, p) {
			return Soft404, 0
		}
		text = p.Own().Text
	case s.MadeUp != nil && !s.MadeUp.IsHTML(): // the store answers any path with something that is not HTML
		return Soft404, 0
	case r.MediaType() == "text/plain", r.MediaType() == "text/markdown":
		text = string(r.Text())
	}

	characters = utf8.RuneCountInString(text)
	if len(text) < shortestPolicy {
		return Unreadable, characters
	}
	return Found, characters
}

// mustNameItself reports whether a page counts as the policy only if it says so. That is the case at an address
// that we guessed, when the store answers any path with a 2xx or redirected this one to an unrelated path.
func (s Store) mustNameItself(policy Policy, requested string, r *reply.Reply) bool {
	redirectedAway := r.URL.String() != requested && readLabel(path.Base(r.URL.Path)).fit(policy) == noFit
	answersAnyPath := s.MadeUp != nil
	return (answersAnyPath || redirectedAway) && !s.LinksTo(requested)
}

// namesItself reports whether a page's title or main heading mentions the policy.
func namesItself(policy Policy, p *page.Page) bool {
	if readLabel(p.Title).kinds[policy] {
		return true
	}
	heading, ok := p.Own().MainHeading()
	return ok && readLabel(heading.Text).kinds[policy]
}
