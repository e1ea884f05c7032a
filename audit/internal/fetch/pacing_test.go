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
