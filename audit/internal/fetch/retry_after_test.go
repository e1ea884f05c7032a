package fetch

import (
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestARetryAfterIsHonouredWithoutAWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		_, client := simulate(t, 1, func(w http.ResponseWriter, r *http.Request) {
			if r.Host == "site-0.test" && r.URL.Path == "/page" && time.Since(began) < 2*time.Minute {
				status(http.StatusTooManyRequests, "Retry-After", "120")(w, r)
			}
		})

		visits := crawlSimulated(t, client, 2, func(s *Session, origin string) { get(s, origin+"/page") })

		retry := visits[0].Fetches[1].Last()
		other := visits[1].Fetches[1].Last()
		if retry.Status != http.StatusOK || !other.Started.Before(retry.Started) {
			t.Errorf("the retry got %d after %v, and the other site waited %v",
				retry.Status, retry.Started.Sub(began), other.Started.Sub(began))
		}
	})
}

func TestASiteCannotHoldTheCrawl(t *testing.T) {
	for name, c := range map[string]struct {
		status     int
		retryAfter string
		replies    []int // for each request
		last       finding.Reason
	}{
		"too long a rate limit": {status: 429, retryAfter: "121", replies: []int{1, 0, 0, 0}, last: finding.RateLimited},
		"too many rate limits":  {status: 429, retryAfter: "120", replies: []int{2, 1, 0, 0}, last: finding.RateLimited},
		"too long an outage":    {status: 503, retryAfter: "3600", replies: []int{1, 1, 1, 1}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				began := time.Now()
				_, client := simulate(t, 1, func(w http.ResponseWriter, r *http.Request) {
					if r.URL.Path == "/page" {
						status(c.status, "Retry-After", c.retryAfter)(w, r)
					}
				})

				var replies []int
				var last finding.Reason
				crawlSimulated(t, client, 1, func(s *Session, origin string) {
					for range c.replies {
						fetch := get(s, origin+"/page")
						replies = append(replies, len(fetch.Hops))
						last = fetch.Failure
					}
				})
				if !slices.Equal(replies, c.replies) || last != c.last || time.Since(began) > maxPausesPerSite {
					t.Errorf("replies %v, then %q, after %v", replies, last, time.Since(began))
				}
			})
		})
	}
}

func TestASiteThatHoldsATabKeepsItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, client := simulate(t, 1, slowPages(0))
		var order []string
		crawlSimulated(t, client, 2, func(s *Session, origin string) {
			home := s.recorder.replies.Read(get(s, origin+"/").Last())
			s.pacer.pauseSite(time.Minute)
			order = append(order, origin)
			if err := s.Await(home.URL); err != nil {
				t.Error(err)
			}
			order = append(order, origin)
		})

		if order[0] != order[1] {
			t.Errorf("the sites took turns: %q", order)
		}
	})
}

func TestARetryAfterIsHonouredThoughTheBodyBreaksOff(t *testing.T) {
	for _, code := range []int{http.StatusTooManyRequests, http.StatusServiceUnavailable} {
		synctest.Test(t, func(t *testing.T) {
			var arrivals []time.Time
			_, client := simulate(t, 1, func(w http.ResponseWriter, r *http.Request) {
				if r.URL.Path == "/page" {
					arrivals = append(arrivals, time.Now())
					status(code, "Retry-After", "60", "Content-Length", "9")(w, r)
				}
			})

			crawlSimulated(t, client, 1, func(s *Session, origin string) { get(s, origin+"/page") })

			if len(arrivals) != 2 || arrivals[1].Sub(arrivals[0]) < time.Minute {
				t.Errorf("%d: the requests came at %v", code, arrivals)
			}
		})
	}
}

func TestASwitchOfProtocolsCannotHoldTheCrawl(t *testing.T) {
	site := serve(t, routes{"/": raw("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n")})
	s := open(t, newClient(func(o *Options) { o.AssumeOnline = true }))

	if fetch := fetchOnce(s, site.URL+"/"); fetch.Failure != finding.Network {
		t.Errorf("got %+v", fetch)
	}
}
