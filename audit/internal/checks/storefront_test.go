package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestListingVerdicts(t *testing.T) {
	home := homePage("<!doctype html><title>Home</title><p>Welcome")
	listing := func(status int, body string) *evidence.Fetch {
		return served(evidence.ForListing, "", "/collections/all", status, body)
	}
	expectEach(t, "listing.reachable", []verdictCase{
		{"product links", "pass", fetches{home, listing(200, validListing)}},
		{"a shell", "fail/no_links", fetches{home, listing(200, `<!doctype html><title>All</title><div id="root"></div>`)}},
		{"missing", "fail/absent", fetches{home, listing(404, "")}},
		{"never requested", "skip/not_collected", fetches{home}},
	})
}

func TestPolicyVerdicts(t *testing.T) {
	home := homePage("<!doctype html><title>Home</title><p>Welcome")
	linkingHome := homePage(`<!doctype html><a href="/b">Delivery</a>`)
	place := func(outcome, path string) *evidence.Fetch {
		return answeredWith(outcome, evidence.ForPolicy, "returns shipping", path)
	}
	expectEach(t, "policy.shipping", []verdictCase{
		{"the second place", "pass", fetches{home, place("robots", "/a"), place("content", "/b")}},
		{"nowhere", "fail/absent", fetches{home, place("gone", "/a"), place("block", "/b")}},
		{"the likeliest place unseen", "skip/robots", fetches{home, place("robots", "/a"), place("gone", "/b")}},
		{"a linked place unseen", "skip/refused", fetches{linkingHome, place("gone", "/a"), place("block", "/b")}},
		{"a shell", "fail/unreadable", fetches{home, place("gone", "/a"), place("shell", "/b")}},
		{"links unseen", "skip/challenged", fetches{answeredWith("challenge", evidence.ForHome, "", "/"), place("gone", "/a")}},
		{"the footer cut off", "skip/too_large", fetches{cut(homePage("<!doctype html><p>Welcome")), place("gone", "/a")}},
	})
}
