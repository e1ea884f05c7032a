package fetch

import (
	"errors"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestWhoIsBlamedForSilence(t *testing.T) {
	reference := serve(t, nil)
	dead := serve(t, nil)
	dead.Close()

	visitDeadSite := func(when string, client *Client, want error) {
		t.Helper()
		s := open(t, client)

		fetch := s.Robots(dead.URL).Fetch
		if fetch.Failure != finding.Network || !fetch.NoConnection {
			t.Errorf("%s: got %+v", when, fetch)
		}
		if err := s.Verify(); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", when, err, want)
		}
	}

	visitDeadSite("assumed online", newClient(func(o *Options) { o.AssumeOnline = true }), nil)
	visitDeadSite("with an earlier crawl's host", newClient(func(o *Options) { o.ReferenceHosts = []string{reference.URL} }), nil)

	client := newClient(nil)
	visitDeadSite("with no reference host", client, ErrNoReferenceHost)

	get(open(t, client), reference.URL)
	visitDeadSite("with a reference host", client, nil)

	reference.Close()
	visitDeadSite("when the reference host has stopped too", client, ErrOffline)
}

func TestASiteThatShutsUsOutMidVisitIsNotOurOutage(t *testing.T) {
	t.Parallel()
	steady := serve(t, nil)

	for name, test := range map[string]struct {
		change func(*Options)
		want   error
	}{
		"an earlier crawl's host": {func(o *Options) { o.ReferenceHosts = []string{steady.URL} }, nil},
		"assumed online":          {func(o *Options) { o.AssumeOnline = true }, nil},
		"no other host to ask":    {nil, ErrOffline},
	} {
		site := serve(t, nil)
		s := open(t, newClient(test.change))

		get(s, site.URL+"/first")
		site.Close()
		get(s, site.URL+"/second")

		if err := s.Verify(); !errors.Is(err, test.want) {
			t.Errorf("%s: got %v, want %v", name, err, test.want)
		}
	}
}

// The first request for the page hangs. From then on the connectivity checks are slow, as when a network is coming back.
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
			wasStalled := stalled.Swap(true)
			if !wasStalled {
				hang(w, r)
			}
		},
	})
	s := open(t, newClient(func(o *Options) { o.Limits.Timeout = 3 * time.Second }))

	fetch := get(s, site.URL+"/page")

	if fetch.Failure != "" || len(fetch.Hops) != 1 {
		t.Errorf("got %+v", fetch)
	}
	if err := s.Verify(); err != nil {
		t.Error(err)
	}
}
