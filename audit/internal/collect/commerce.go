package collect

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/storefront"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

// collectCommerce makes those of the collector's requests that are not for a declared path.
func (v *visitor) collectCommerce() {
	if r := v.content(v.Find(evidence.ForDocument, wellknown.UCPPath)); r != nil && !r.IsHTML() {
		if profile, err := wellknown.ReadUCP(r.Text()); err == nil && profile.MCPEndpoint != "" {
			if endpoint := address.Resolve(r.URL, profile.MCPEndpoint); endpoint != nil {
				v.listTools(mcp.UCPEndpoint, endpoint.String())
			}
		}
	}
	v.listTools(mcp.StorefrontEndpoint, v.Origin+mcp.StorefrontPath)
	v.collectOtherScheme()
	store := v.store()
	v.collectListing(store)
	v.collectPolicies(store)
}

func (v *visitor) store() storefront.Store {
	store := storefront.Store{Origin: v.origin, Home: v.home, MadeUp: v.content(v.Find(evidence.ForNotFound, ""))}
	for _, f := range v.All(evidence.ForSample) {
		if r := v.content(f); r != nil {
			store.Products = append(store.Products, r)
		}
	}
	return store
}

// mayRequest reports whether the site's robots.txt leaves an address open. Other hosts' files are read when we get there.
func (v *visitor) mayRequest(target *url.URL) bool {
	return target.Host != v.origin.Host || v.robots.Allows(target)
}

// getStorePage fetches a page unless that would leave too little of the budget for the access probes, on which
// a gate depends. They go last, since a site may shut out the address from which they came.
func (v *visitor) getStorePage(purpose evidence.Purpose, topic, place string) *evidence.Fetch {
	if !v.collects("access") || v.session.RequestsLeft() > accessReserve {
		return v.seek(fetch.Request{Purpose: purpose, Topic: topic, URL: place, Header: http.Header{"Accept": {acceptHTML}}})
	}
	unsent := &evidence.Fetch{
		Purpose: purpose, Topic: topic, URL: place,
		Failure: finding.Budget, FailedURL: place, Error: "the site's last requests are kept for the access probes",
	}
	v.Fetches = append(v.Fetches, unsent)
	return unsent
}

func (v *visitor) collectListing(store storefront.Store) {
	for _, place := range store.ListingPlaces(v.mayRequest) {
		if r := v.content(v.getStorePage(evidence.ForListing, "", place)); r != nil {
			if outcome, _ := store.ReadListing(r); outcome == storefront.Found {
				return
			}
		}
	}
}

// collectPolicies asks for a page only once, even if it holds two policies: a fetch's topic lists all that it may hold.
func (v *visitor) collectPolicies(store storefront.Store) {
	places := store.PolicyPlaces(v.mayRequest)
	fetched := map[string]*evidence.Fetch{}
	for _, policy := range storefront.Policies() {
		for _, place := range places[policy] {
			if fetched[place] == nil {
				var topics []string
				for _, other := range storefront.Policies() {
					if slices.Contains(places[other], place) {
						topics = append(topics, string(other))
					}
				}
				fetched[place] = v.getStorePage(evidence.ForPolicy, strings.Join(topics, " "), place)
			}
			if r := v.content(fetched[place]); r != nil {
				if outcome, _ := store.ReadPolicy(policy, place, r); outcome == storefront.Found {
					break
				}
			}
		}
	}
}
