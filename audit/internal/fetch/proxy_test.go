package fetch

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"time"
)

// openThrough opens a session behind a proxy, which must look no name up itself.
func openThrough(t *testing.T, proxy *httptest.Server) *Session {
	t.Helper()

	client := newClient(func(o *Options) { o.Proxy = proxyURL(proxy) })
	client.names.resolver = func(context.Context, string, string) ([]netip.Addr, error) {
		t.Error("a name was looked up behind a proxy")
		return nil, errors.ErrUnsupported
	}
	return open(t, client)
}

func TestAProxysOwnRepliesAreNotTheSites(t *testing.T) {
	for code, isOurTrouble := range map[int]bool{403: false, 502: false, 407: true} {
		proxy := httptest.NewServer(status(code))
		t.Cleanup(proxy.Close)
		s := openThrough(t, proxy)

		for _, origin := range []string{"https://site.test", "http://site.test"} {
			fetch := s.Robots(origin).Fetch
			if len(fetch.Hops) > 0 || errors.Is(s.Err(), ErrOurTrouble) != isOurTrouble {
				t.Errorf("%d for %s: %+v, %v", code, origin, fetch, s.Err())
			}
		}
	}
}

// With no tunnel refused first, only the CONNECT that follows the 407 shows that it is the proxy's.
func TestRefusedCredentialsAreOurTroubleOverPlainHTTPToo(t *testing.T) {
	proxy := httptest.NewServer(status(http.StatusProxyAuthRequired))
	defer proxy.Close()
	s := openThrough(t, proxy)

	get(s, "http://site.test/")

	if err := s.Err(); !errors.Is(err, ErrOurTrouble) {
		t.Errorf("got %v", err)
	}
}

func TestAStoppedProxyIsOurTrouble(t *testing.T) {
	proxy := httptest.NewServer(http.NotFoundHandler())
	proxy.Close()
	s := openThrough(t, proxy)

	get(s, "https://site.test/")

	if err := s.Verify(); !errors.Is(err, ErrOurTrouble) || strings.Contains(err.Error(), "secret") {
		t.Errorf("got %v, want our trouble without the password", err)
	}
}

func TestWhatASiteSaysThroughAProxy(t *testing.T) {
	t.Parallel()
	var offline atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case offline.Load(), r.Method == http.MethodConnect, r.URL.Path == "/502":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/407":
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
	}))
	defer proxy.Close()
	s := openThrough(t, proxy)

	for _, path := range []string{"/407", "/502"} {
		fetch := get(s, "http://site.test"+path)
		if err := s.Verify(); err != nil || fetch.Last() == nil {
			t.Errorf("%s is the site's own reply, but got %+v, %v", path, fetch, err)
		}
	}

	offline.Store(true)
	s.client.connectivity.patience = time.Second
	get(s, "http://site.test/page")
	if err := s.Verify(); !errors.Is(err, ErrOffline) {
		t.Errorf("a proxy that lost its network gave %v", err)
	}
}
