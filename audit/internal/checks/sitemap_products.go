package checks

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
	"github.com/sitewave-project/sitewave/internal/host"
)

func judgeProductsListed(view *visitView, all sitemaps) verdict {
	subjects := map[string]sitemap.Subject{} // by a file's address
	for _, file := range all.files {
		fetch := file.fetched.fetch
		subject := sitemap.SubjectOf(address.Resolve(nil, fetch.URL))
		if subject == sitemap.Unnamed {
			subject = subjects[fetch.Topic] // a child's topic is the address of its index
		}
		subjects[fetch.URL] = subject

		loc, found := file.findProduct(view, subject)
		if !found {
			loc, found = file.findSampledProduct(view)
		}
		if found {
			return pass("a sitemap lists product pages").withQuote(loc).basedOn(file.fetched)
		}
	}

	mightListProducts := func(subject sitemap.Subject) bool { return subject == sitemap.Unnamed || subject == sitemap.Products }
	return all.notFound(view, mightListProducts, "no address in the sitemaps is a product's")
}

// addressesJudged bounds the work on one sitemap. They are spread evenly through it.
const addressesJudged = 1000

// findProduct returns a page of this site that is a product by its address, or by the sitemap's subject.
func (file sitemapFile) findProduct(view *visitView, subject sitemap.Subject) (loc string, found bool) {
	origin := address.Resolve(nil, view.Origin)
	pages := file.Pages()
	step := 1 + len(pages)/addressesJudged
	for i := 0; i < len(pages); i += step {
		u := address.Resolve(file.fetched.URL, pages[i].Loc)
		if u != nil && view.isProductAddress(u, subject) && host.SameSite(u.Host, origin.Host) {
			return pages[i].Loc, true
		}
	}
	return "", false
}

func (view *visitView) isProductAddress(u *url.URL, subject sitemap.Subject) bool {
	kind := address.KindOf(u)
	switch {
	case kind == address.Product:
		return true
	case kind == address.Item && view.isStore():
		return true
	}
	return subject == sitemap.Products && kind.AsProduct() != address.Unfit
}

// findSampledProduct returns a page of a store's sample that the file lists. Such a page
// is known to be a product, even if its address is a bare slug.
func (file sitemapFile) findSampledProduct(view *visitView) (loc string, found bool) {
	if !view.isStore() {
		return "", false
	}
	for _, sampled := range view.sample {
		if sampled.obstacle == "" && file.lists(sampled.fetch.URL) {
			return sampled.fetch.URL, true
		}
	}
	return "", false
}

func (view *visitView) isStore() bool { return view.Settings.Vertical == finding.Ecommerce }

// lists reports whether the file lists a page, under any of its usual spellings.
func (file sitemapFile) lists(pageURL string) bool {
	u := address.Resolve(nil, pageURL)
	if u == nil {
		return false
	}

	plain := strings.TrimSuffix(u.Path, "/")
	escaped := strings.TrimSuffix(u.EscapedPath(), "/")
	return slices.ContainsFunc(file.Pages(), func(entry sitemap.Entry) bool {
		// Searching for the path spares us parsing most entries.
		hasPath := strings.Contains(entry.Loc, plain) || strings.Contains(entry.Loc, escaped)
		return hasPath && address.SamePage(u, address.Resolve(file.fetched.URL, entry.Loc))
	})
}
