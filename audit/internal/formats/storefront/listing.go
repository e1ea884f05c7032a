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

const listingTries = 5

// ListingPlaces returns where to look for a listing, in order: links, the likeliest first, and then usual paths.
func (s Store) ListingPlaces(allowed func(*url.URL) bool) []string {
	var links ranking
	for _, p := range s.pages() {
		for _, anchor := range p.Anchors {
			target := p.Resolve(anchor.Href)
			if target == nil || !s.owns(target) || s.isProduct(target) {
				continue
			}
			switch score := s.listingScore(p, anchor, target); {
			case score > 0 && s.hosts(target) && allowed(target):
				links.add(target, score+10)
			case score > 1:
				links.add(target, score)
			}
		}
	}
	return s.withUsual(links.best(listingTries-2), usualListingPaths(s.platform()), listingTries)
}

func (s Store) listingScore(p *page.Page, anchor page.Control, target *url.URL) int {
	switch address.KindOf(target) {
	case address.Listing:
		// The index of a store's collections lists no products.
		switch path.Base(target.Path) {
		case "all", "all-products", "shop-all":
			return 5
		case "collections", "categories":
			return 2
		}
		return 4
	case address.Search:
		if target.RawQuery != "" {
			return 3
		}
	case address.Plain, address.Slug, address.Numbered, address.Section:
		// Many stores give their categories bare names, and then only a product's address or the menus tell.
		switch inMenu := anchor.Region == page.Navigation && target.RawQuery == ""; {
		case s.isAboveProduct(target), inMenu && anchor.InMain && p.HasMain: // a breadcrumb
			return 3
		case inMenu:
			return 1
		}
	}
	return 0
}

func (s Store) isProduct(target *url.URL) bool {
	return slices.ContainsFunc(s.Products, func(r *reply.Reply) bool { return r.URL.Path == target.Path && r.URL.RawQuery == target.RawQuery })
}

func (s Store) isAboveProduct(target *url.URL) bool {
	folder := strings.TrimSuffix(strings.TrimSuffix(target.Path, ".html"), "/") + "/"
	return slices.ContainsFunc(s.Products, func(r *reply.Reply) bool { return strings.HasPrefix(r.URL.Path, folder) })
}

// ReadListing judges the 2xx reply to a request for a listing, and counts the products that it links to.
// Links in menus and footers do not count: a listing that needs JavaScript has those too.
func (s Store) ReadListing(r *reply.Reply) (outcome Outcome, products int) {
	if !r.IsHTML() {
		return StandIn, 0
	}
	p, err := r.Page()
	switch {
	case err != nil:
		return TooLarge, 0
	case s.standsIn(r, p):
		return StandIn, 0
	}
	sure, possible := map[string]bool{}, map[string]bool{}
	for _, anchor := range p.Anchors {
		target := p.Resolve(anchor.Href)
		if target == nil || !s.owns(target) || !inContent(anchor, p) || target.String() == r.URL.String() {
			continue
		}
		switch fit := address.KindOf(target).AsProduct(); {
		case fit == address.Certain, s.isProduct(target):
			sure[target.String()] = true
		case fit != address.Unfit:
			possible[target.String()] = true
		}
	}
	// An address that says nothing is a product's only among prices, of which one may be a banner's.
	if products = len(sure); len(possible) > 1 && p.MainPrices() > 1 {
		products = max(products, min(len(possible), p.MainPrices()))
	}
	if products == 0 {
		return Unreadable, 0
	}
	return Found, products
}

func inContent(anchor page.Control, p *page.Page) bool {
	// Product cards have headers and footers of their own, and a page of article cards has no one main block.
	return anchor.Region == page.Body || p.HasMain && anchor.InMain && (anchor.Region == page.Header || anchor.Region == page.Footer)
}
