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
	policyTries = 3
	// shortestPolicy is the fewest bytes of main text in a policy. Bytes, since a Chinese character says as much as several letters.
	shortestPolicy = 200
	longestLabel   = 80
)

// PolicyPlaces returns where to look for each policy, in order: links, the likeliest first, and then usual paths.
func (s Store) PolicyPlaces(allowed func(*url.URL) bool) map[Policy][]string {
	links := map[Policy]*ranking{Returns: {}, Shipping: {}, Privacy: {}, Terms: {}}
	for _, p := range s.pages() {
		for _, anchor := range p.Anchors {
			s.rankPolicyLink(p, anchor, allowed, links)
		}
		if !slices.ContainsFunc(Policies(), func(policy Policy) bool { return len(links[policy].addresses) == 0 }) {
			break
		}
	}
	places, software := map[Policy][]string{}, s.platform()
	for policy, linked := range links {
		places[policy] = s.withUsual(linked.best(policyTries-1), usualPolicyPaths(software, policy), policyTries)
	}
	return places
}

func (s Store) rankPolicyLink(p *page.Page, anchor page.Control, allowed func(*url.URL) bool, links map[Policy]*ranking) {
	var text label
	if name := anchor.Name(); utf8.RuneCountInString(name) <= longestLabel {
		text = read(name)
	}
	target := p.Resolve(anchor.Href)
	if target == nil || strings.HasPrefix(anchor.Href, "#") {
		return
	}
	slug := read(path.Base(target.Path))
	if text.kinds == nil && slug.kinds == nil || text.kinds[notPolicy] || slug.kinds[notPolicy] || !s.mayHoldPolicy(target) {
		return
	}
	for policy, ranked := range links {
		score := text.fit(policy) + slug.fit(policy)
		if score > 0 && anchor.Region == page.Footer {
			score++
		}
		// A mention is not enough: "Free delivery on sofas" leads to sofas, and a privacy screen is a product.
		if score < names || !s.owns(target) && text.fit(policy) < names {
			continue
		}
		if s.owns(target) {
			score += 10
		}
		if allowed(target) {
			score += 5
		}
		ranked.add(target, score)
	}
}

// vendors are firms whose own terms are linked from the widgets that stores embed.
var vendors = strings.Fields(`google youtube hcaptcha cloudflare shopify paypal klarna afterpay affirm stripe facebook instagram
	klaviyo mailchimp onetrust cookiebot usercentrics trustpilot trustedshops microsoft apple amazon`)

func (s Store) mayHoldPolicy(target *url.URL) bool {
	if name, _, _ := strings.Cut(address.Site(target.Host), "."); !s.owns(target) && slices.Contains(vendors, name) {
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
		if s.standsIn(r, p) || s.needsNaming(policy, requested, r) && !slices.ContainsFunc(titles(p), func(t string) bool { return read(t).kinds[policy] }) {
			return StandIn, 0
		}
		text = p.MainText
	case s.MadeUp != nil && !s.MadeUp.IsHTML():
		return StandIn, 0
	case r.MediaType() == "text/plain", r.MediaType() == "text/markdown":
		text = string(r.Text())
	}
	if len(text) < shortestPolicy {
		return Unreadable, utf8.RuneCountInString(text)
	}
	return Found, utf8.RuneCountInString(text)
}

// needsNaming holds where a 200 proves least: at a usual path that no link led us to, when the store answers
// any path or redirected this one. There a page must call itself the policy.
func (s Store) needsNaming(policy Policy, requested string, r *reply.Reply) bool {
	moved := r.URL.String() != requested && read(path.Base(r.URL.Path)).fit(policy) == 0
	return (s.MadeUp != nil || moved) && !s.Links(requested)
}
