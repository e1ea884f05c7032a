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

// mostLinked bounds the documents of each kind that a site can send us to.
const mostLinked = 2

// collectLinked fetches the catalogs that robots.txt and the home page point to.
func (v *visitor) collectLinked() {
	var targets []*url.URL
	if v.robots.File != nil {
		for _, line := range v.robots.File.Agentmaps {
			targets = append(targets, address.Resolve(v.origin, line))
		}
	}
	v.follow(wellknown.LinkedCatalog, slices.Concat(targets, v.homeLinks("ard"), v.homeLinks("ai-catalog")), func(body []byte) error {
		_, err := wellknown.ReadMCP(body)
		return err
	})
}

// collectDescriptions fetches the API descriptions that the API catalog and the home page point to.
func (v *visitor) collectDescriptions() {
	var targets []*url.URL
	if r := v.content(v.Find(evidence.ForDocument, wellknown.APICatalogPath)); r != nil && !r.IsHTML() {
		catalog, _ := wellknown.ReadAPICatalog(r.Text()) // a broken one has no links
		for _, href := range catalog.Descriptions {
			targets = append(targets, address.Resolve(r.URL, href))
		}
	}
	v.follow(wellknown.LinkedDescription, append(targets, v.homeLinks("service-desc")...), func(body []byte) error {
		_, err := wellknown.CountOpenAPIPaths(body)
		return err
	})
}

// homeLinks returns the targets of a relation in the home page's Link header and link tags.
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
	if p, err := v.home.Page(); err == nil {
		for _, link := range p.Links {
			if link.Is(rel) {
				targets = append(targets, p.Resolve(link.Href))
			}
		}
	}
	return targets
}

// follow fetches targets until one reads as the document. Those that are nil, or were fetched already, are passed over.
func (v *visitor) follow(kind string, targets []*url.URL, read func(body []byte) error) {
	followed := 0
	for _, target := range targets {
		if target == nil || slices.ContainsFunc(v.Fetches, func(f *evidence.Fetch) bool {
			return (f.Purpose == evidence.ForDocument || f.Purpose == evidence.ForLinked) && f.URL == target.String()
		}) {
			continue
		}
		r := v.content(v.session.Do(fetch.Request{
			Purpose: evidence.ForLinked, Topic: kind, URL: target.String(), Header: http.Header{"Accept": {"application/json, */*;q=0.5"}},
		}))
		if followed++; followed == mostLinked || r != nil && read(r.Text()) == nil {
			return
		}
	}
}
