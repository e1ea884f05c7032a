package storefront

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/internal/host"
)

const (
	policyTries    = 3  // the most addresses that are requested for one policy
	longestLabel   = 80 // the most characters in the text of a link to a policy
	mostTopicWords = 2  // the most unknown words in a list of topics that has a policy among them
)

// What a link gains besides the fit of its text and its address.
const (
	footerBonus    = 1
	plausibleBonus = 5  // its address is not that of a product, a listing or an account
	allowedBonus   = 20 // robots.txt allows it
	sameSiteBonus  = 40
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
			if link, ok := s.readPolicyLink(p, anchor); ok {
				links.add(link, allowed)
			}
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

func (l policyLinks) add(link policyLink, allowed func(*url.URL) bool) {
	for policy, ranked := range l {
		if !link.leadsTo(policy) {
			continue
		}
		score := link.score(policy)
		if allowed(link.target) {
			score += allowedBonus
		}
		ranked.add(link.target, score)
	}
}

// policyLink is an anchor that mentions some policy, in its text or at the end of its path.
type policyLink struct {
	target      *url.URL
	text, slug  label
	topics      []label // the parts of a text such as "Returns & repairs"
	area        page.Region
	isSameSite  bool
	isPlausible bool // its address is not that of a product, a listing or an account
}

// vendors are firms whose own terms are linked from the widgets that stores embed.
var vendors = strings.Fields(`google youtube hcaptcha cloudflare shopify paypal klarna afterpay affirm stripe facebook instagram
	klaviyo mailchimp onetrust cookiebot usercentrics trustpilot trustedshops microsoft apple amazon`)

// conjunction parts the topics in a link's text.
var conjunction = regexp.MustCompile(`(?i)[&+/,|]| (?:and|und|et|y|e|en|och|og|ja|i|ve|и) `)

// readPolicyLink reads an anchor of page p. It is not ok if the anchor cannot lead to a policy of the store's.
func (s Store) readPolicyLink(p *page.Page, anchor page.Control) (link policyLink, ok bool) {
	target := p.Resolve(anchor.Href)
	if target == nil || strings.HasPrefix(anchor.Href, "#") {
		return link, false
	}

	link = policyLink{target: target, slug: readLabel(path.Base(target.Path)), area: anchor.Area}
	if name := anchor.Name(); utf8.RuneCountInString(name) <= longestLabel {
		link.text = s.readName(name)
	}
	hasKnownPhrase := link.text.kinds != nil || link.slug.kinds != nil
	leadsElsewhere := link.text.kinds[notPolicy] || link.slug.kinds[notPolicy] && !link.text.kinds[document]
	if !hasKnownPhrase || leadsElsewhere || s.isHome(target) {
		return link, false
	}

	if link.text.kinds != nil && link.text.otherWords > 0 && link.text.otherWords <= mostTopicWords {
		for _, topic := range conjunction.Split(anchor.Name(), -1) {
			link.topics = append(link.topics, readLabel(topic))
		}
	}
	link.isSameSite = s.isSameSite(target)
	switch address.KindOf(target) {
	case address.Product:
		if anchor.Area == page.Body && !link.text.kinds[document] {
			return link, false // a product may be called "The Return"
		}
	case address.Listing, address.Search, address.Service:
	default:
		link.isPlausible = true
	}
	return link, link.isSameSite || !slices.Contains(vendors, firmOf(target))
}

// firmOf returns the first label of an address's registrable domain: "example" for shop.example.co.uk.
func firmOf(u *url.URL) string {
	firm, _, _ := strings.Cut(host.Registrable(u.Host), ".")
	return firm
}

// leadsTo reports whether the link's words or its address name a policy.
// A mention is not enough: "Free delivery on sofas" leads to sofas, and a privacy screen is a product.
func (l policyLink) leadsTo(policy Policy) bool {
	text := l.text.fit(policy)
	slug := l.slug.fit(policy)
	switch {
	case text == exactFit:
		return true
	case text == namedFit && (l.area != page.Body || l.text.otherWords == 1): // more words in the body make a headline
		return true
	case !l.isSameSite:
		return false
	case l.area != page.Body && l.isPlausible && l.hasTopic(policy):
		return true
	case slug == exactFit, slug == namedFit && (l.area != page.Body || l.slug.otherWords == 1):
		return l.isPlausible || l.slug.kinds[document]
	}
	// "Free shipping" and "Delivery to islands" name the policy where policies are kept: in the footer, or at an address for one.
	isOffer := l.text.isOfferOf(policy)
	isWherePoliciesAre := l.area == page.Footer && (isOffer || slug != noFit) || isOffer && l.slug.isOfferOf(policy)
	return l.isPlausible && text != noFit && isWherePoliciesAre
}

// hasTopic reports whether some part of the link's text names a policy and says nothing else.
func (l policyLink) hasTopic(policy Policy) bool {
	return slices.ContainsFunc(l.topics, func(topic label) bool { return topic.fit(policy) == exactFit })
}

// score ranks the links that lead to one policy.
func (l policyLink) score(policy Policy) int {
	score := l.text.fit(policy) + l.slug.fit(policy)
	if l.area == page.Footer {
		score += footerBonus
	}
	if l.isPlausible {
		score += plausibleBonus
	}
	if l.isSameSite {
		score += sameSiteBonus
	}
	return score
}

// readName reads the text of a link or a heading, less the store's own name at its start: "Fenland Outfitters returns".
func (s Store) readName(text string) label {
	whole := readLabel(text)
	if whole.kinds == nil || whole.otherWords == 0 {
		return whole
	}

	ownNames := fold(firmOf(s.Origin))
	if home := pageOf(s.Home); home != nil {
		ownNames += " " + fold(home.Title)
	}
	words := strings.Fields(fold(text))
	for len(words) > 0 && strings.Contains(ownNames, words[0]) && readLabel(words[0]).kinds == nil {
		words = words[1:]
	}
	return readLabel(strings.Join(words, " "))
}
