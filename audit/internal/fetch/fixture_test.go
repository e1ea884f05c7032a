package fetch

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const (
	testAgent = "SitewaveBot/0"
	testSite  = "site.test" // the key of every session's site
)

// routes maps paths to their handlers. Any other path gets 404.
type routes map[string]http.HandlerFunc

// fakeSite is a server on loopback that remembers its requests.
type fakeSite struct {
	*httptest.Server

	mu       sync.Mutex
	requests []arrival
}

// arrival is a request that a fake site got.
type arrival struct {
	*http.Request
	at time.Time
}

func serve(t *testing.T, handlers routes) *fakeSite {
	t.Helper()

	site := &fakeSite{}
	site.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.mu.Lock()
		site.requests = append(site.requests, arrival{Request: r, at: time.Now()})
		site.mu.Unlock()

		if handler := handlers[r.URL.Path]; handler != nil {
			handler(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	t.Cleanup(site.Close)
	return site
}

// arrivals returns the site's requests, and stops the test unless there were exactly want.
func (s *fakeSite) arrivals(t *testing.T, want int) []arrival {
	t.Helper()

	if paths := s.paths(); len(paths) != want {
		t.Fatalf("the site got %q, want %d requests", paths, want)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

func (s *fakeSite) paths() []string {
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

// status answers with no body. The header is given as names and values in turn.
func status(code int, header ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
	}
}

func redirect(to string) http.HandlerFunc { return status(http.StatusFound, "Location", to) }

func hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

// newClient returns a client for loopback, with no delay. Change may be nil.
func newClient(change func(*Options)) *Client {
	options := Options{UserAgent: testAgent, Limits: Limits(0, 5*time.Second), Concurrency: 4, PerIP: 4, AllowPrivate: true}
	if change != nil {
		change(&options)
	}
	client := NewClient(options)

	// A busy test machine must not pass for an overload or an outage, after which requests are sent again.
	client.load.minLag = time.Hour
	client.connectivity.slowContact = time.Hour
	return client
}

// proxyURL returns a server's address as that of a proxy, with the password "secret".
func proxyURL(server *httptest.Server) *url.URL {
	return &url.URL{Scheme: "http", User: url.UserPassword("user", "secret"), Host: server.Listener.Addr().String()}
}

// open returns a session that follows two redirects.
func open(t *testing.T, client *Client) *Session {
	t.Helper()

	visit := &evidence.Visit{Entry: evidence.Entry{Key: testSite}, Settings: evidence.Settings{MaxRedirects: 2}}
	s, err := client.Open(t.Context(), visit, &reply.Cache{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	return s
}

func get(s *Session, location string) *evidence.Fetch {
	return s.Do(Request{Purpose: evidence.ForDocument, URL: location})
}
