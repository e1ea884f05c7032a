package storefront

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const (
	listingTries = 5 // the most addresses that are requested for a listing
	listingLinks = 3 // the most of them that come from links; the rest are usual paths
)

// How likely a link is to lead to a listing, in rising order.
const (
	notListing = iota
	menuEntry
	categoryIndex // which may list only further categories
	probableListing
	category
	allProducts

	// ownHostBonus puts first the links on the store's own host that robots.txt allows.
	ownHostBonus = 10
)

// ListingPlaces returns where to look for a listing, in order: links, the likeliest first, and then usual paths.
// Allowed reports whether robots.txt lets us request an address.
func (s Store) ListingPlaces(allowed func(*url.URL) bool) []string {
	var links ranking
	seen := map[string]bool{}
	for i, p := range s.linkSources() {
		for _, anchor := range p.Anchors {
			target := p.Resolve(anchor.Href)
			if target == nil || !s.isSameSite(target) || s.isProduct(target) {
				continue
			}
			score := s.listingScore(anchor, target)
			// A menu entry that a product's page has and the home page lacks is from its breadcrumb trail.
			if score == menuEntry && i > 0 && !seen[target.Path] {
				score = probableListing
			}
			seen[target.Path] = true

			switch {
			case score > notListing && s.isSameHost(target) && allowed(target):
				links.add(target, score+ownHostBonus)
			case score > menuEntry:
				links.add(target, score)
			}
		}
	}
	return s.appendUsualPaths(links.best(listingLinks), usualListingPaths(s.platform()), listingTries)
}

// listingScore says how likely an anchor, which leads to target, is to lead to a listing.
func (s Store) listingScore(anchor page.Control, target *url.URL) int {
	switch address.KindOf(target) {
	case address.Listing:
		switch path.Base(target.Path) {
		case "all", "all-products", "shop-all":
			return allProducts
		case "collections", "categories":
			return categoryIndex
		}
		return category
	case address.Search:
		if target.RawQuery != "" {
			return probableListing
		}
	case address.Plain, address.Slug, address.Numbered, address.Section:
		// Many stores give their categories bare names. Then the only clues are the products' addresses and the menus.
		if s.isAboveProduct(target) {
			return probableListing
		}
		inMenu := anchor.Region == page.Navigation || anchor.Area == page.Navigation
		if inMenu && target.RawQuery == "" {
			return menuEntry
		}
	}
	return notListing
}

// isProduct reports whether an address has the path and query of a sampled product.
func (s Store) isProduct(target *url.URL) bool {
	return slices.ContainsFunc(s.products(), func(r *reply.Reply) bool {
		return r.URL.Path == target.Path && r.URL.RawQuery == target.RawQuery
	})
}

// isAboveProduct reports whether an address is a folder that holds a sampled product.
func (s Store) isAboveProduct(target *url.URL) bool {
	folder := strings.TrimSuffix(strings.TrimSuffix(target.Path, ".html"), "/") + "/"
	return slices.ContainsFunc(s.products(), func(r *reply.Reply) bool { return strings.HasPrefix(r.URL.Path, folder) })
}

// ReadListing judges the 2xx reply to a request for a listing, and counts the products that it links to.
// Only its own content counts: a listing that needs JavaScript has menus too.
func (s Store) ReadListing(r *reply.Reply) (outcome Outcome, products int) {
	if !r.IsHTML() {
		return Soft404, 0
	}
	p, err := r.Page()
	switch {
	case err != nil:
		return TooLarge, 0
	case s.isSoft404(r, p):
		return Soft404, 0
	}

	products = s.countProductLinks(p, r.URL)
	if products == 0 {
		return Unreadable, 0
	}
	return Found, products
}
