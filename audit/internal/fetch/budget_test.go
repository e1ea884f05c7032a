package fetch

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/robots"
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
	t.Parallel()
	site := serve(t, routes{"/page": status(429, "Retry-After", "0")})
	s := open(t, newClient(nil))
	s.budget.rateLimitsInARow = maxRateLimitsInARow - 1
	s.robots[site.URL] = Robots{Fetch: &evidence.Fetch{}, File: &robots.File{}}

	get(s, site.URL+"/page")

	if fetch := get(s, site.URL+"/other"); fetch.Failure != finding.RateLimited {
		t.Errorf("the next request's failure is %q", fetch.Failure)
	}
}
