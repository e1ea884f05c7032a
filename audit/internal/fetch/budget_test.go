package fetch

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestBudgetOfRequestsAndBytes(t *testing.T) {
	site := serve(t, routes{"/page": text(strings.Repeat("x", 600))})
	for name, limit := range map[string]func(*Options){
		"requests": func(o *Options) { o.Limits.Requests = 3 }, // one is for robots.txt
		"bytes":    func(o *Options) { o.Limits.SiteBytes = 1000 },
	} {
		s := open(t, newClient(limit))

		var got []finding.Reason
		for range 3 {
			got = append(got, get(s, site.URL+"/page").Failure)
		}
		if want := []finding.Reason{"", "", finding.Budget}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", name, got, want)
		}
	}
}

func TestBudgetOfTime(t *testing.T) {
	t.Parallel()
	const siteTime = time.Second
	site := serve(t, routes{"/slow": func(http.ResponseWriter, *http.Request) { time.Sleep(siteTime) }})
	s := open(t, newClient(func(o *Options) { o.Limits.SiteTime = siteTime }))

	first := get(s, site.URL+"/slow")
	second := get(s, site.URL+"/slow")

	if first.Failure != "" || second.Failure != finding.Budget {
		t.Errorf("the failures are %q and %q, want none and then budget", first.Failure, second.Failure)
	}
}

func TestASiteThatKeepsRateLimitingGetsNoMoreRequests(t *testing.T) {
	for purpose, want := range map[evidence.Purpose]finding.Reason{
		evidence.ForDocument: finding.RateLimited,
		evidence.ForAccess:   "", // that limit may be meant for another agent
	} {
		t.Run(string(purpose), func(t *testing.T) {
			t.Parallel()
			site := serve(t, routes{"/busy": status(429, "Retry-After", "0")})
			s := open(t, newClient(nil))
			s.Robots(site.URL)

			// Five such requests are taken as read, since each would slow the next.
			s.budget.rateLimitsInARow = 5
			s.Do(Request{Purpose: purpose, URL: site.URL + "/busy"})

			if got := get(s, site.URL+"/page").Failure; got != want {
				t.Errorf("the next request's failure is %q, want %q", got, want)
			}
		})
	}
}
