package collect

import (
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// serve starts a site on loopback, and returns a visit to it that is yet to be made.
func serve(t *testing.T, site http.Handler, vertical finding.Vertical, collectors ...finding.Collector) *evidence.Visit {
	t.Helper()
	server := httptest.NewServer(site)
	t.Cleanup(server.Close)
	return &evidence.Visit{
		Entry:    evidence.Entry{Key: server.Listener.Addr().String(), Domain: server.URL},
		Settings: evidence.Settings{Vertical: vertical, Collectors: append(collectors, finding.Core), PagesPerSite: 3, Seed: 1, MaxRedirects: 5},
	}
}

func loopbackOptions() fetch.Options {
	return fetch.Options{
		UserAgent: "Mozilla/5.0 (compatible; SitewaveBot/0)", Limits: fetch.Limits(0, 10*time.Second),
		Concurrency: 4, PerIP: 4, AllowPrivate: true, AssumeOnline: true,
	}
}

// visitWith makes the visit, and returns what it read.
func visitWith(t *testing.T, client *fetch.Client, plan Plan, visit *evidence.Visit) *reply.Cache {
	t.Helper()
	replies := &reply.Cache{}
	visit.Settings.UserAgent, visit.Settings.Limits = client.Options().UserAgent, client.Options().Limits
	session, err := client.Open(t.Context(), visit, replies)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	plan.Site(t.Context(), session, visit, replies)
	if err := session.Verify(); err != nil {
		t.Fatal(err)
	}
	return replies
}
