package storefront

import (
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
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

// shortestPolicy is the fewest bytes of a policy's own text, outside links. Bytes are counted because
// a Chinese character says as much as several letters.
const shortestPolicy = 200

// ReadPolicy judges the 2xx reply to a request for a policy, and counts its characters.
func (s Store) ReadPolicy(policy Policy, requested string, r *reply.Reply) (outcome Outcome, characters int) {
	var text string
	var prose int
	switch {
	case r.IsHTML():
		p, err := r.Page()
		if err != nil {
			return TooLarge, 0
		}
		if s.isSoft404(r, p) {
			return Soft404, 0
		}
		if !s.LinksTo(requested) && !s.guessEndsAt(policy, requested, r.URL, p) {
			return OtherPage, 0
		}
		text = p.Own().Text
		prose = p.Own().Prose()
	case s.MadeUp != nil && !s.MadeUp.IsHTML(): // the store answers any path with something that is not HTML
		return Soft404, 0
	case r.MediaType() == "text/plain", r.MediaType() == "text/markdown":
		text = string(r.Text())
		prose = len(text)
	}

	characters = utf8.RuneCountInString(text)
	if prose < shortestPolicy {
		return Unreadable, characters
	}
	return Found, characters
}

// guessEndsAt reports whether page p, served for a path that we guessed, is the policy.
// WordPress, for one, completes a missing address to the nearest slug, and so sends /shipping to a story on shipping lanes.
func (s Store) guessEndsAt(policy Policy, requested string, served *url.URL, p *page.Page) bool {
	fit := s.selfFit(policy, p)
	isRedirected := !address.SamePage(served, address.Resolve(nil, requested))
	kind := address.KindOf(served)
	switch {
	case isRedirected && (kind == address.Product || kind == address.Section || kind == address.Search):
		return false
	case fit == exactFit:
		return true
	case isProductOrStory(p):
		return false
	case isRedirected:
		isNamed := fit == namedFit && kind != address.Article
		return isNamed || s.MadeUp == nil && readLabel(path.Base(served.Path)).fit(policy) == exactFit
	}
	// Where the store answers any path, the address proves nothing.
	return s.MadeUp == nil || fit != noFit
}

// selfFit says how well a page's main heading, or any part of its title, names the policy.
func (s Store) selfFit(policy Policy, p *page.Page) int {
	names := strings.FieldsFunc(strings.ReplaceAll(p.Title, " - ", "|"), func(r rune) bool { return strings.ContainsRune("|｜–—·•»:", r) })
	if heading, ok := p.Own().MainHeading(); ok {
		names = append(names, heading.Text)
	}

	best := noFit
	for _, name := range names {
		best = max(best, s.readName(name).fit(policy))
	}
	return best
}

// isProductOrStory reports whether a page has a buy button of its own, or declares itself a product or a news story.
// A plain Article is no sign, since plug-ins call every page that.
func isProductOrStory(p *page.Page) bool {
	hasBuyButton := slices.ContainsFunc(p.Own().Buttons, func(button page.Control) bool { return genre.IsBuyLabel(button.Name()) })
	return hasBuyButton || len(p.About("Product")) > 0 || len(p.About("NewsArticle")) > 0 || len(p.About("BlogPosting")) > 0
}
