package fetch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

func TestWhoIsBlamedForSilence(t *testing.T) {
	dead, witness := serve(t, nil), serve(t, nil)
	dead.Close()
	verify := func(client *Client) error {
		s, err := client.Open(t.Context(), &evidence.Visit{}, &reply.Cache{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		if fetch := s.Robots(dead.URL).Fetch; fetch.Failure != finding.Network || !fetch.NoConnection {
			t.Errorf("got %+v", fetch)
		}
		return s.Verify()
	}
	client := newClient(nil)
	if err := verify(client); !errors.Is(err, ErrNoReferenceHost) {
		t.Errorf("with no witness: %v", err)
	}
	if err := verify(newClient(func(o *Options) { o.AssumeOnline = true })); err != nil {
		t.Errorf("assumed online: %v", err)
	}
	if err := verify(newClient(func(o *Options) { o.ReferenceHosts = []string{witness.URL} })); err != nil {
		t.Errorf("with an earlier crawl's witness: %v", err)
	}
	get(open(t, client), witness.URL)
	if err := verify(client); err != nil {
		t.Errorf("with a witness: %v", err)
	}
	witness.Close()
	if err := verify(client); !errors.Is(err, ErrOffline) {
		t.Errorf("when the witness has stopped too: %v", err)
	}
}

func TestAProxysOwnRepliesAreNotTheSites(t *testing.T) {
	through := func(proxy *httptest.Server) *Session {
		address, _ := url.Parse(proxy.URL)
		address.User = url.UserPassword("user", "secret")
		client := newClient(func(o *Options) { o.Proxy = address })
		client.lookUp = func(context.Context, string, string) ([]netip.Addr, error) {
			t.Error("a name was looked up behind a proxy")
			return nil, errors.ErrUnsupported
		}
		return open(t, client)
	}
	for code, ours := range map[int]bool{403: false, 502: false, 407: true} {
		proxy := httptest.NewServer(status(code))
		s := through(proxy)
		for _, origin := range []string{"https://site.test", "http://site.test"} {
			if fetch := s.Robots(origin).Fetch; len(fetch.Hops) > 0 || errors.Is(s.Err(), ErrOurTrouble) != ours {
				t.Errorf("%d for %s: %+v, %v", code, origin, fetch, s.Err())
			}
		}
		proxy.Close()
		s = through(proxy)
		get(s, "https://site.test/")
		if err := s.Verify(); !errors.Is(err, ErrOurTrouble) || strings.Contains(fmt.Sprint(err), "secret") {
			t.Errorf("a stopped proxy gave %v", err)
		}
	}
}

func TestASiteThatShutsUsOutMidVisitIsNotOurOutage(t *testing.T) {
	t.Parallel()
	steady := serve(t, nil)
	for name, c := range map[string]struct {
		change func(*Options)
		want   error
	}{
		"an earlier crawl's witness": {func(o *Options) { o.ReferenceHosts = []string{steady.URL} }, nil},
		"assumed online":             {func(o *Options) { o.AssumeOnline = true }, nil},
		"nobody else to ask":         {nil, ErrOffline},
	} {
		site, s := serve(t, nil), open(t, newClient(c.change))
		get(s, site.URL+"/first")
		site.Close()
		get(s, site.URL+"/second")
		if err := s.Verify(); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestATimeoutDuringAnOutageThatThenEndsIsSentAgain(t *testing.T) {
	t.Parallel()
	var stalled atomic.Bool
	site := serve(t, routes{
		"/robots.txt": func(http.ResponseWriter, *http.Request) {
			if stalled.Load() {
				time.Sleep(slowCheck)
			}
		},
		"/page": func(w http.ResponseWriter, r *http.Request) {
			if !stalled.Swap(true) {
				hang(w, r)
			}
		},
	})
	s := open(t, newClient(func(o *Options) { o.Limits.Timeout = 3 * time.Second }))
	if fetch := get(s, site.URL+"/page"); fetch.Failure != "" || len(fetch.Hops) != 1 || s.Verify() != nil {
		t.Errorf("got %+v, %v", fetch, s.Verify())
	}
}

func TestWhatASiteSaysThroughAProxy(t *testing.T) {
	t.Parallel()
	var cutOff atomic.Bool
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case cutOff.Load(), r.Method == http.MethodConnect, r.URL.Path == "/broken":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/odd":
			w.WriteHeader(http.StatusProxyAuthRequired)
		}
	}))
	defer proxy.Close()
	s := open(t, newClient(func(o *Options) { o.Proxy, _ = url.Parse(proxy.URL) }))
	for _, path := range []string{"/odd", "/broken"} {
		if fetch := get(s, "http://site.test"+path); fetch.Last() == nil || s.Verify() != nil {
			t.Errorf("%s is the site's own reply, but got %+v, %v", path, fetch, s.Verify())
		}
	}
	cutOff.Store(true)
	get(s, "http://site.test/page")
	if err := s.Verify(); !errors.Is(err, ErrOffline) {
		t.Errorf("a proxy that lost its network gave %v", err)
	}
}
