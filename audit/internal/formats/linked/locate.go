package linked

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
	"github.com/sitewave-project/sitewave/internal/host"
)

// catalogLinks lists the catalogs that robots.txt, the home page and other catalogs name.
func (s Site) catalogLinks() []*url.URL {
	targets := resolveAll(address.Resolve(nil, s.Visit.Origin), s.Agentmaps)
	targets = slices.Concat(targets, s.homeLinks("ard"), s.homeLinks("ai-catalog"))
	for _, catalog := range s.mcpDocuments() {
		targets = append(targets, resolveAll(catalog.URL, wellknown.NestedCatalogs(catalog.Text()))...)
	}
	return targets
}

// mcpDocuments does not refer to [MCP], whose own initialisation depends on it.
func (s Site) mcpDocuments() []*reply.Reply {
	return s.documents(Kind{Topic: mcpTopic, Paths: mcpPaths})
}

func (s Site) apiCatalogLinks() []*url.URL { return s.homeLinks("api-catalog") }

// descriptionLinks lists the descriptions that the API catalog and the home page name.
func (s Site) descriptionLinks() []*url.URL {
	var targets []*url.URL
	for _, r := range s.documents(APICatalog) {
		catalog, _ := wellknown.ReadAPICatalog(r.Text()) // a broken one has no links
		targets = append(targets, resolveAll(r.URL, catalog.Descriptions)...)
	}
	return append(targets, s.homeLinks("service-desc")...)
}

// resourceMetadataLinks lists the metadata that the site's demands for a token name.
func (s Site) resourceMetadataLinks() []*url.URL {
	var targets []*url.URL
	for _, demand := range s.demandsForToken() {
		if href := wellknown.ResourceMetadataLink(demand.Header); href != "" {
			targets = append(targets, address.Resolve(address.Resolve(nil, demand.URL), href))
		}
	}
	return targets
}

// resourceMetadataGuesses lists where RFC 9728 puts the metadata of each MCP endpoint that asked
// for a token, and of each of the site's own that a card names.
func (s Site) resourceMetadataGuesses() []*url.URL {
	var targets []*url.URL
	for _, demand := range s.demandsForToken() {
		endpoint := address.Resolve(nil, demand.URL)
		if demand.Method == http.MethodPost && endpoint != nil {
			targets = append(targets, wellknown.ResourceMetadataOf(endpoint))
		}
	}

	for _, card := range s.mcpDocuments() {
		href := wellknown.MCPEndpoint(card.Text())
		endpoint := address.Resolve(card.URL, href)
		if href != "" && endpoint != nil && host.SameSite(endpoint.Host, card.URL.Host) {
			targets = append(targets, wellknown.ResourceMetadataOf(endpoint))
		}
	}
	return targets
}

// demandsForToken returns the replies in which the site, or its MCP endpoint, asks for an OAuth token.
func (s Site) demandsForToken() []*evidence.Exchange {
	var demands []*evidence.Exchange
	for _, fetch := range s.Visit.Fetches {
		switch fetch.Purpose {
		case evidence.ForMCP, evidence.ForHome, evidence.ForDocument:
			last := fetch.Last()
			if last != nil && wellknown.AsksForToken(last.Header) {
				demands = append(demands, last)
			}
		}
	}
	return demands
}

// homeLinks returns the targets of a relation in the home page's Link header, link tags and anchors.
func (s Site) homeLinks(rel string) []*url.URL {
	home := s.okReply(s.Visit.Find(evidence.ForHome, ""))
	if home == nil {
		return nil
	}

	var targets []*url.URL
	for _, link := range page.HeaderLinks(home.Header.Values("Link")) {
		if link.Is(rel) {
			targets = append(targets, address.Resolve(home.URL, link.Href))
		}
	}

	homePage, err := home.Page()
	if err != nil {
		return targets
	}
	for _, link := range homePage.Links {
		if link.Is(rel) {
			targets = append(targets, homePage.Resolve(link.Href))
		}
	}
	for _, anchor := range homePage.Anchors {
		if anchor.Link().Is(rel) {
			targets = append(targets, homePage.Resolve(anchor.Href))
		}
	}
	return targets
}

func resolveAll(base *url.URL, hrefs []string) []*url.URL {
	targets := make([]*url.URL, len(hrefs))
	for i, href := range hrefs {
		targets[i] = address.Resolve(base, href)
	}
	return targets
}
