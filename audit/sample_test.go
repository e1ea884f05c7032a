package audit_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/waves"
)

// serveOneStory starts a site whose home page links to a story, which has moved.
func serveOneStory(t *testing.T) (origin, story string) {
	t.Helper()
	mux := http.NewServeMux()
	mux.Handle("/2026/05/flood", http.RedirectHandler("/2026/05/08/flood", http.StatusMovedPermanently))
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!doctype html><title>Estuary</title><a href="/2026/05/flood">Flood</a>`)
	})
	mux.HandleFunc("/2026/05/08/flood", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<!doctype html><title>Flood</title><h1>Flood</h1>", strings.Repeat("<p>The river rose.</p>", 20))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server.URL, server.URL + "/2026/05/flood"
}

func samplesOf(t *testing.T, dir string) (members []finding.SampleMember) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	for record, err := range run.Records(t.Context(), finding.Query{Sample: true}) {
		succeed(t, err)
		members = append(members, record.Sample...)
	}
	return members
}

func TestARunSaysWhyEachPageIsInTheSample(t *testing.T) {
	t.Parallel()
	drawnOrigin, drawn := serveOneStory(t)
	pinnedOrigin, pinned := serveOneStory(t)
	wave := waveWith(t, nil, waves.Site{Domain: drawnOrigin}, waves.Site{Domain: pinnedOrigin, Pinned: true, Pages: []string{pinned}})

	want := []finding.SampleMember{{Page: drawn, Why: "an article's address"}, {Page: pinned, Pinned: true}}
	if diff := cmp.Diff(want, samplesOf(t, crawledRun(t, wave))); diff != "" {
		t.Error(diff)
	}
}
