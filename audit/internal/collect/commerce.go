package collect

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/storefront"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
	"github.com/sitewave-project/sitewave/internal/host"
)

// collectCommerce makes those of the collector's requests that are not for a declared path.
func (v *visitor) collectCommerce() {
	if endpoint := v.ucpEndpoint(); endpoint != nil {
		v.listTools(mcp.UCPEndpoint, endpoint.String())
	}
	v.listTools(mcp.StorefrontEndpoint, v.Origin+mcp.StorefrontPath)
	v.collectOtherScheme()

	store := storefront.StoreOf(v.Visit, v.replies)
	v.collectListing(store)
	v.collectPolicies(store)
}

// ucpEndpoint returns the MCP endpoint that the site's UCP profile names, or nil.
func (v *visitor) ucpEndpoint() *url.URL {
	r := v.okReply(v.Find(evidence.ForDocument, wellknown.UCPPath))
	if r == nil || r.IsHTML() {
		return nil
	}

	profile, err := wellknown.ReadUCP(r.Text())
	if err != nil || profile.MCPEndpoint == "" {
		return nil
	}
	return address.Resolve(r.URL, profile.MCPEndpoint)
}

// collectListing tries the places where a listing may be, until one links to products.
func (v *visitor) collectListing(store storefront.Store) {
	for _, place := range store.ListingPlaces(v.robotsAllow) {
		r := v.okReply(v.fetchStorePage(evidence.ForListing, "", place))
		if r == nil {
			continue
		}

		outcome, _ := store.ReadListing(r)
		if outcome == storefront.Found {
			return
		}
	}
}

// collectPolicies tries the places where each policy may be, until one holds it.
// A page is requested only once, even if it may hold several policies.
func (v *visitor) collectPolicies(store storefront.Store) {
	places := store.PolicyPlaces(v.robotsAllow)
	fetched := map[string]*evidence.Fetch{}

	for _, policy := range storefront.Policies() {
		for _, place := range places[policy] {
			if fetched[place] == nil {
				fetched[place] = v.fetchStorePage(evidence.ForPolicy, policyTopic(place, places), place)
			}
			r := v.okReply(fetched[place])
			if r == nil {
				continue
			}

			outcome, _ := store.ReadPolicy(policy, place, r)
			if outcome == storefront.Found {
				break
			}
		}
	}
}

// policyTopic returns the topic of a fetch for a policy: every policy that the place may hold, separated by spaces.
func policyTopic(place string, places map[storefront.Policy][]string) string {
	var names []string
	for _, policy := range storefront.Policies() {
		if slices.Contains(places[policy], place) {
			names = append(names, string(policy))
		}
	}
	return strings.Join(names, " ")
}

// robotsAllow reports whether the site's own robots.txt allows an address. Another host's is read when we request it.
func (v *visitor) robotsAllow(target *url.URL) bool {
	return !host.Equal(target.Host, v.origin.Host) || v.robots.Allows(target)
}

// fetchStorePage fetches a page, unless that would use the budget that is kept for the access requests. A rubric's
// gate depends on those, but they must go last, since a site may shut out the address from which they came.
func (v *visitor) fetchStorePage(purpose evidence.Purpose, topic, place string) *evidence.Fetch {
	if !v.collects(finding.Access) || v.fetcher.RequestsLeft() > accessReserve {
		return v.fetchOptional(pageRequest(purpose, topic, place))
	}

	unsent := &evidence.Fetch{
		Purpose:   purpose,
		Topic:     topic,
		URL:       place,
		Failure:   finding.Budget,
		FailedURL: place,
		Error:     "the site's last requests are kept for the access collector",
	}
	v.log.Debug("request not sent", "purpose", purpose, "url", place, "reason", unsent.Failure, "error", unsent.Error)
	v.Fetches = append(v.Fetches, unsent)
	return unsent
}
