package storefront

import (
	"net/http"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

func fetched(purpose evidence.Purpose, path string, status int, body string) *evidence.Fetch {
	exchange := &evidence.Exchange{URL: origin + path, Status: status, Body: []byte("<!doctype html>" + body)}
	return &evidence.Fetch{Purpose: purpose, URL: exchange.URL, Hops: []*evidence.Exchange{exchange}}
}

func productPaths(store Store) []string {
	var paths []string
	for _, product := range store.Sample {
		paths = append(paths, product.URL.Path)
	}
	return paths
}

func TestAStoreHoldsOnlyThePagesThatWereServed(t *testing.T) {
	brokenOff := fetched(evidence.ForSample, "/broken-off", http.StatusOK, paragraph)
	brokenOff.Failure = finding.Timeout
	visit := &evidence.Visit{Origin: origin, Fetches: []*evidence.Fetch{
		fetched(evidence.ForHome, "/", http.StatusOK, paragraph),
		fetched(evidence.ForNotFound, "/made-up", http.StatusNotFound, ""),
		fetched(evidence.ForSample, "/refused", http.StatusForbidden, ""),
		fetched(evidence.ForSample, "/wall", http.StatusOK, "<title>Just a moment...</title>"),
		fetched(evidence.ForCandidate, "/left-out", http.StatusOK, paragraph),
		fetched(evidence.ForSample, "/kettle", http.StatusOK, paragraph),
		brokenOff,
	}}

	store := StoreOf(visit, new(reply.Cache))
	if store.Origin.String() != origin || store.Home == nil || store.MadeUp != nil {
		t.Errorf("got %+v, want the origin, a home page and no reply to the made-up path", store)
	}
	if got := productPaths(store); !slices.Equal(got, []string{"/kettle"}) {
		t.Errorf("the products are %q, want only /kettle", got)
	}
}
