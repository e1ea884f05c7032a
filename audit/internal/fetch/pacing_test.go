package fetch

import (
	"testing"
	"time"
)

func TestCrawlDelayIsKeptAndCostsNoBudget(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/robots.txt": text("User-agent: *\nCrawl-delay: 0.6")})
	s := open(t, newClient(func(o *Options) { o.Limits.SiteTime = time.Second }))

	for range 3 {
		fetch := get(s, site.URL+"/page")
		if fetch.Failure != "" {
			t.Fatalf("got %q", fetch.Failure)
		}
	}

	requests := site.arrivals(t, 4)
	for i := 1; i < len(requests); i++ {
		if gap := requests[i].at.Sub(requests[i-1].at); gap < 600*time.Millisecond {
			t.Errorf("request %d came after %v", i, gap)
		}
	}
}

func TestRateLimitIsRetriedOnceAndSlowsTheAddress(t *testing.T) {
	t.Parallel()
	busy := serve(t, routes{"/page": status(430, "Retry-After", "1")})
	neighbour := serve(t, nil)
	client := newClient(nil)
	atBusy := open(t, client)
	atNeighbour := open(t, client)

	get(atNeighbour, neighbour.URL+"/before")
	fetch := get(atBusy, busy.URL+"/page")
	get(atNeighbour, neighbour.URL+"/after")

	if fetch.Last().Status != 430 {
		t.Errorf("the last reply has status %d", fetch.Last().Status)
	}
	tries := busy.arrivals(t, 3)[1:] // after robots.txt
	if pause := tries[1].at.Sub(tries[0].at); pause < time.Second {
		t.Errorf("the retry came after %v", pause)
	}
	after := neighbour.arrivals(t, 3)[2]
	if pause := after.at.Sub(tries[1].at); pause < time.Second {
		t.Errorf("a site on the same address was asked after %v", pause)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for header, seconds := range map[string]time.Duration{
		"":                              5,
		"soon":                          5,
		"-1":                            5,
		"NaN":                           5,
		"0":                             0,
		"7":                             7,
		"86400":                         30,
		"99999999999999999999":          30,
		"Fri, 25 Dec 2026 12:00:12 GMT": 12,
		"Fri, 25 Dec 2026 11:00:00 GMT": 0,
	} {
		if got := retryAfter(header, now); got != seconds*time.Second {
			t.Errorf("%q gives %v, want %d s", header, got, seconds)
		}
	}
}
