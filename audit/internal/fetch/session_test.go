package fetch

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

type routes map[string]http.HandlerFunc

// server is a site on loopback that remembers its requests.
type server struct {
	*httptest.Server
	mu       sync.Mutex
	requests []*http.Request
	times    []time.Time
}

func serve(t *testing.T, site routes) *server {
	t.Helper()
	s := &server{}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		s.requests, s.times = append(s.requests, r), append(s.times, time.Now())
		s.mu.Unlock()
		if handler := site[r.URL.Path]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func (s *server) paths() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	var paths []string
	for _, r := range s.requests {
		paths = append(paths, r.URL.Path)
	}
	return paths
}

func text(body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) }
}

func status(code int, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
	}
}

func redirect(to string) http.HandlerFunc { return status(http.StatusFound, "Location", to) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func newClient(change func(*Options)) *Client {
	options := Options{UserAgent: "SitewaveBot/0", Limits: Limits(0, 5*time.Second), Concurrency: 4, PerIP: 4, AllowPrivate: true}
	if change != nil {
		change(&options)
	}
	return NewClient(options)
}

func open(t *testing.T, client *Client) *Session {
	t.Helper()
	s, err := client.Open(t.Context(), &evidence.Visit{Settings: evidence.Settings{MaxRedirects: 2}}, &reply.Cache{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func get(s *Session, address string) *evidence.Fetch {
	return s.Do(Request{Purpose: evidence.ForDocument, URL: address})
}

func TestWhatRobotsTxtAllows(t *testing.T) {
	for name, c := range map[string]struct {
		robots  http.HandlerFunc
		allowed bool
	}{
		"missing":               {status(404), true},
		"refused":               {status(403), true},
		"a 404 that breaks off": {status(404, "Content-Length", "9"), true},
		"an HTML page":          {text("<!doctype html><html><body><pre>\nUser-agent: *\nDisallow: /\n</pre></body></html>"), true},
		"a redirect loop":       {redirect("/robots.txt"), true},
		"others shut out":       {text("User-agent: GPTBot\nDisallow: /"), true},
		"the path shut":         {text("User-agent: *\nDisallow: /*?draft"), false},
		"opted out":             {text("User-agent: sitewavebot\nDisallow: /\nAllow: /page"), false},
		"a server error":        {status(503), false},
		"a rate limit":          {status(429, "Retry-After", "0"), false},
		"a broken transfer":     {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := serve(t, routes{"/robots.txt": c.robots, "/page": text("hello")})
			fetch := get(open(t, newClient(nil)), site.URL+"/page?draft")
			if requested := slices.Contains(site.paths(), "/page"); requested != c.allowed || (fetch.Failure == finding.Robots) == c.allowed {
				t.Errorf("requested %v with failure %q; allowed should be %v", site.paths(), fetch.Failure, c.allowed)
			}
		})
	}
}

func TestEveryHopObeysItsOwnHost(t *testing.T) {
	closed := serve(t, routes{"/robots.txt": text("User-agent: *\nDisallow: /")})
	site := serve(t, routes{"/away": redirect(closed.URL + "/page"), "/file": redirect("file:///etc/hosts")})
	s := open(t, newClient(nil))
	if fetch := get(s, site.URL+"/away"); fetch.Failure != finding.Robots || fetch.FailedURL != closed.URL+"/page" || len(fetch.Hops) != 1 {
		t.Errorf("got %+v", fetch)
	}
	if got := closed.paths(); !slices.Equal(got, []string{"/robots.txt"}) {
		t.Errorf("the closed host saw %v", got)
	}
	if fetch := get(s, site.URL+"/file"); fetch.Failure != finding.Policy {
		t.Errorf("a file URL gave %q", fetch.Failure)
	}
}

func TestRedirectsAreCountedAndCarryNothing(t *testing.T) {
	site := routes{"/1": redirect("/2"), "/3": status(302, "Location", "/4?q=a b", "Set-Cookie", "a=b"), "/4": text("end"), "/bad": redirect("http://%zz/")}
	served := serve(t, site)
	site["/2"] = redirect(strings.Replace(served.URL, "//", "//user:secret@", 1) + "/3")
	s := open(t, newClient(nil))
	if fetch := get(s, served.URL+"/2"); fetch.Failure != "" || string(fetch.Last().Body) != "end" || strings.Contains(fetch.Hops[1].URL, "secret") {
		t.Errorf("two redirects gave %+v", fetch)
	}
	for _, path := range []string{"/1", "/bad"} {
		if fetch := get(s, served.URL+path); fetch.Failure != finding.Redirects {
			t.Errorf("%s gave %q", path, fetch.Failure)
		}
	}
	if fetch := s.Do(Request{URL: served.URL + "/1", Post: []byte("{}")}); fetch.Failure != "" || fetch.Last().Status != http.StatusFound {
		t.Errorf("a POST became a GET: %+v", fetch)
	}
	for _, r := range served.requests {
		if r.Header.Get("Cookie")+r.Header.Get("Authorization")+r.Referer() != "" || r.UserAgent() != "SitewaveBot/0" {
			t.Errorf("%s carried %v", r.URL, r.Header)
		}
	}
}

func TestBodiesThatNeverEnd(t *testing.T) {
	start := func(then http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, "start")
			_ = http.NewResponseController(w).Flush()
			then(w, r)
		}
	}
	site := serve(t, routes{
		"/slow":   start(hang),
		"/broken": start(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }),
		"/five":   text("start"),
		"/endless": start(func(w http.ResponseWriter, r *http.Request) {
			for r.Context().Err() == nil {
				_, _ = w.Write(make([]byte, 1<<10))
			}
		}),
	})
	s := open(t, newClient(func(o *Options) { o.Limits.Timeout = time.Second }))
	for _, c := range []struct {
		request Request
		failure finding.Reason
		cut     evidence.Truncation
	}{
		{Request{URL: "/slow"}, finding.Timeout, evidence.CutAtTime},
		{Request{URL: "/slow", Until: func(body []byte) bool { return len(body) == 5 }}, "", ""},
		{Request{URL: "/broken"}, finding.Network, evidence.CutByDisconnect},
		{Request{URL: "/endless", Limit: 5}, "", evidence.CutAtLength},
		{Request{URL: "/five", Limit: 5}, "", ""},
	} {
		c.request.URL = site.URL + c.request.URL
		fetch := s.Do(c.request)
		if hop := fetch.Last(); fetch.Failure != c.failure || hop.Truncated != c.cut || string(hop.Body) != "start" {
			t.Errorf("%s: failure %q, cut %q, body %q", c.request.URL, fetch.Failure, hop.Truncated, hop.Body)
		}
	}
	if err := s.Verify(); err != nil {
		t.Errorf("the site still answers, so the failures are its own: %v", err)
	}
}

func TestBudgets(t *testing.T) {
	site := serve(t, routes{"/page": text(strings.Repeat("x", 600))})
	for name, limit := range map[string]func(*Options){
		"requests": func(o *Options) { o.Limits.Requests = 3 },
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

func TestCrawlDelayIsKeptAndCostsNoBudget(t *testing.T) {
	t.Parallel()
	site := serve(t, routes{"/robots.txt": text("User-agent: *\nCrawl-delay: 0.6")})
	s := open(t, newClient(func(o *Options) { o.Limits.SiteTime = time.Second }))
	for range 3 {
		if fetch := get(s, site.URL+"/page"); fetch.Failure != "" {
			t.Fatalf("got %q", fetch.Failure)
		}
	}
	for i := 1; i < len(site.times); i++ {
		if gap := site.times[i].Sub(site.times[i-1]); gap < 600*time.Millisecond {
			t.Errorf("request %d came after %v", i, gap)
		}
	}
}

func TestRateLimitIsRetriedOnceAndSlowsTheAddress(t *testing.T) {
	t.Parallel()
	limited := make(chan struct{}, 2)
	busy := serve(t, routes{"/page": func(w http.ResponseWriter, r *http.Request) {
		status(430, "Retry-After", "1")(w, r)
		limited <- struct{}{}
	}})
	neighbour := serve(t, nil)
	client := newClient(nil)
	first, second := open(t, client), open(t, client)
	get(second, neighbour.URL+"/before")

	fetch := get(first, busy.URL+"/page")
	get(second, neighbour.URL+"/after")
	if len(limited) != 2 || fetch.Last().Status != 430 || busy.times[2].Sub(busy.times[1]) < time.Second {
		t.Errorf("tried %v at %v", busy.paths(), busy.times)
	}
	if waited := neighbour.times[2].Sub(busy.times[2]); waited < time.Second {
		t.Errorf("a site on the same address was asked after %v", waited)
	}
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 12, 25, 12, 0, 0, 0, time.UTC)
	for header, seconds := range map[string]time.Duration{
		"": 5, "soon": 5, "-1": 5, "NaN": 5, "0": 0, "7": 7, "86400": 30, "99999999999999999999": 30,
		"Fri, 25 Dec 2026 12:00:12 GMT": 12, "Fri, 25 Dec 2026 11:00:00 GMT": 0,
	} {
		if got := retryAfter(header, now); got != seconds*time.Second {
			t.Errorf("%q gives %v, want %d s", header, got, seconds)
		}
	}
}

func TestANameThatResolvesToLoopbackIsNeverDialled(t *testing.T) {
	site := serve(t, nil)
	client := newClient(func(o *Options) { o.AllowPrivate = false })
	client.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	hostPort := strings.Replace(site.Listener.Addr().String(), "127.0.0.1", "example.org", 1)
	if fetch := get(open(t, client), "http://"+hostPort+"/"); fetch.Failure != finding.Policy {
		t.Errorf("got %q", fetch.Failure)
	}
	if _, err := client.Tunnel(t.Context(), hostPort); !errors.Is(err, ErrPolicy) {
		t.Errorf("a tunnel gave %v", err)
	}
	if len(site.paths()) > 0 {
		t.Errorf("requested %v", site.paths())
	}
}
