package collect

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

// maxLinked bounds the documents of each kind that a site can send us to.
const maxLinked = 2

// collectCatalogs fetches the catalogs that robots.txt and the home page point to.
func (v *visitor) collectCatalogs() {
	var targets []*url.URL
	if v.robots.File != nil {
		for _, line := range v.robots.File.Agentmaps {
			targets = append(targets, address.Resolve(v.origin, line))
		}
	}
	targets = slices.Concat(targets, v.homeLinks("ard"), v.homeLinks("ai-catalog"))

	v.followLinks(wellknown.LinkedCatalog, targets, func(body []byte) bool {
		_, err := wellknown.ReadMCP(body)
		return err == nil
	})
}

// collectDescriptions fetches the API descriptions that the API catalog and the home page point to.
func (v *visitor) collectDescriptions() {
	var targets []*url.URL
	r := v.okReply(v.Find(evidence.ForDocument, wellknown.APICatalogPath))
	if r != nil && !r.IsHTML() {
		catalog, _ := wellknown.ReadAPICatalog(r.Text()) // a broken one has no links
		for _, href := range catalog.Descriptions {
			targets = append(targets, address.Resolve(r.URL, href))
		}
	}
	targets = append(targets, v.homeLinks("service-desc")...)

	v.followLinks(wellknown.LinkedDescription, targets, func(body []byte) bool {
		_, err := wellknown.CountOpenAPIPaths(body)
		return err == nil
	})
}

// homeLinks returns the targets of a relation in the home page's Link header and link tags. A target that is no web address is nil.
func (v *visitor) homeLinks(rel string) []*url.URL {
	if v.home == nil {
		return nil
	}

	var targets []*url.URL
	for _, link := range page.HeaderLinks(v.home.Header.Values("Link")) {
		if link.Is(rel) {
			targets = append(targets, address.Resolve(v.home.URL, link.Href))
		}
	}

	homePage, err := v.home.Page()
	if err != nil {
		return targets
	}
	for _, link := range homePage.Links {
		if link.Is(rel) {
			targets = append(targets, homePage.Resolve(link.Href))
		}
	}
	return targets
}

// followLinks fetches targets until one is the wanted document. It passes over those that are nil or were fetched already.
func (v *visitor) followLinks(kind string, targets []*url.URL, isWanted func(body []byte) bool) {
	followed := 0
	for _, target := range targets {
		if target == nil || v.hasFetchedDocument(target.String()) {
			continue
		}

		linked := v.fetcher.Do(fetch.Request{
			Purpose: evidence.ForLinked,
			Topic:   kind,
			URL:     target.String(),
			Header:  http.Header{"Accept": {"application/json, */*;q=0.5"}},
		})
		followed++
		if followed == maxLinked {
			return
		}

		r := v.okReply(linked)
		if r != nil && isWanted(r.Text()) {
			return
		}
	}
}

func (v *visitor) hasFetchedDocument(location string) bool {
	return slices.ContainsFunc(v.Fetches, func(f *evidence.Fetch) bool {
		isDocument := f.Purpose == evidence.ForDocument || f.Purpose == evidence.ForLinked
		return isDocument && f.URL == location
	})
}
