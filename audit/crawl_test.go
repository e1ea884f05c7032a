package audit_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

// liveSite answers llms.txt with a status that a test can change, and counts its requests.
type liveSite struct {
	waves.Site
	llmsStatus, requests atomic.Int64
}

func serveSite(t *testing.T) *liveSite {
	t.Helper()
	site := &liveSite{}
	site.llmsStatus.Store(http.StatusOK)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		site.requests.Add(1)
		if r.URL.Path != "/llms.txt" {
			http.NotFound(w, r)
			return
		}
		w.WriteHeader(int(site.llmsStatus.Load()))
		fmt.Fprintln(w, "# An invented site")
	}))
	t.Cleanup(server.Close)
	site.Domain = server.URL
	return site
}

// deadSites are at loopback addresses where nothing listens.
func deadSites(t *testing.T, count int) (sites []waves.Site) {
	t.Helper()
	for range count {
		server := httptest.NewServer(nil)
		defer server.Close() // only at the end, so that each has a port of its own
		sites = append(sites, waves.Site{Domain: server.URL})
	}
	return sites
}

func waveWith(t *testing.T, change func(*waves.Settings), sites ...waves.Site) *waves.Wave {
	t.Helper()
	settings := waves.Defaults("test", "publisher")
	if change != nil {
		change(&settings)
	}
	wave, err := waves.New(settings, sites...)
	if err != nil {
		t.Fatal(err)
	}
	return wave
}

func onLoopback() audit.CrawlOptions {
	options := audit.DefaultCrawlOptions()
	options.Delay, options.AllowPrivate = 0, true
	return options
}

func TestDeadDomainsOnAWorkingNetworkAreUnreachable(t *testing.T) {
	t.Parallel()
	first, last := serveSite(t), serveSite(t)
	options := onLoopback()
	options.Concurrency = 8
	sites := slices.Insert(append(deadSites(t, 60), last.Site), 20, first.Site)
	crawled, err := audit.Crawl(t.Context(), waveWith(t, nil, sites...), filepath.Join(t.TempDir(), "run"), options)
	if err != nil || crawled.States[finding.Unreachable] != 60 || crawled.States[finding.Audited] != 2 {
		t.Errorf("got %v, %v", crawled.States, err)
	}
}

func TestSitesAreAllDeadOnlyOnTheUsersWord(t *testing.T) {
	wave, dir, options := waveWith(t, nil, deadSites(t, 3)...), filepath.Join(t.TempDir(), "run"), onLoopback()
	if crawled, err := audit.Crawl(t.Context(), wave, dir, options); !errors.Is(err, audit.ErrNoAnswer) || crawled.States[finding.Pending] != 3 {
		t.Errorf("got %v, %v", crawled.States, err)
	}
	options.AssumeOnline = true
	if crawled, err := audit.Crawl(t.Context(), wave, dir, options); err != nil || crawled.States[finding.Unreachable] != 3 {
		t.Errorf("got %v, %v", crawled.States, err)
	}
}

func TestALoneSiteMayAnswerAtItsSecondDoor(t *testing.T) {
	t.Parallel()
	site, options := serveSite(t), onLoopback()
	site.Domain = strings.TrimPrefix(site.Domain, "http://") // so https is tried first, while no host has answered
	options.Delay = 20 * time.Millisecond
	if crawled, err := audit.Crawl(t.Context(), waveWith(t, nil, site.Site), newFolder(t), options); err != nil || crawled.States[finding.Audited] != 1 {
		t.Errorf("got %v, %v", crawled.States, err)
	}
}

func TestRetryTroublesOnlyTheTransient(t *testing.T) {
	steady, refusing, flaky := serveSite(t), serveSite(t), serveSite(t)
	refusing.llmsStatus.Store(http.StatusForbidden)
	flaky.llmsStatus.Store(http.StatusServiceUnavailable)
	wave, dir, options := waveWith(t, nil, steady.Site, refusing.Site, flaky.Site), filepath.Join(t.TempDir(), "run"), onLoopback()
	crawl := func(want int) {
		t.Helper()
		if crawled, err := audit.Crawl(t.Context(), wave, dir, options); err != nil || crawled.Stored != want {
			t.Fatalf("stored %d, want %d: %v", crawled.Stored, want, err)
		}
	}
	crawl(3)
	before := steady.requests.Load() + refusing.requests.Load()
	crawl(0)
	options.Retry = true
	crawl(1)
	flaky.llmsStatus.Store(http.StatusOK)
	crawl(1)
	crawl(0)
	if more := steady.requests.Load() + refusing.requests.Load() - before; more != 0 {
		t.Errorf("the other sites got %d more requests", more)
	}

	run, err := audit.Open(t.Context(), dir, audit.OpenOptions{})
	if err != nil {
		t.Fatal(err)
	}
	defer run.Close()
	var got []string
	for record, err := range run.Records(t.Context(), finding.Query{Checks: []string{"llms.present"}}) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, fmt.Sprint(record.Site.Attempt, " ", record.Findings[0].Status))
	}
	if want := []string{"1 pass", "1 skip", "3 pass"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResumingNamesWhatChanged(t *testing.T) {
	// The host policy rejects these names, so nothing is dialled.
	a, b := waves.Site{Domain: "a.test"}, waves.Site{Domain: "b.test"}
	dir := filepath.Join(t.TempDir(), "run")
	if crawled, err := audit.Crawl(t.Context(), waveWith(t, nil, a, b), dir, audit.DefaultCrawlOptions()); err != nil || crawled.States[finding.Rejected] != 2 {
		t.Fatalf("got %v, %v", crawled.States, err)
	}
	for want, wave := range map[string]*waves.Wave{
		`seed is "2", and was "1"`: waveWith(t, func(s *waves.Settings) { s.Seed = 2 }, a, b),
		`rubrics is "sari@v0.3`:    waveWith(t, func(s *waves.Settings) { s.Rubrics = []string{"sari@v0.3"} }, a, b),
		`collect is "core"`:        waveWith(t, func(s *waves.Settings) { s.Collect = []string{"core"} }, a, b),
		"lacks b.test":             waveWith(t, nil, a),
		"adding c.test":            waveWith(t, nil, a, b, waves.Site{Domain: "c.test"}),
		"is b.test, and was a":     waveWith(t, nil, b, a),
		"cohort of b.test":         waveWith(t, nil, a, waves.Site{Domain: "b.test", Cohort: "new"}),
		"pinned pages of b.test":   waveWith(t, nil, a, waves.Site{Domain: "b.test", Pinned: true}),
	} {
		if _, err := audit.Crawl(t.Context(), wave, dir, audit.DefaultCrawlOptions()); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestRubricsBringTheirCollectors(t *testing.T) {
	for _, c := range []struct {
		change                 func(*waves.Settings)
		collectors, rescorable string
	}{
		{nil, "[core wellknown]", "[sari@v0.2 sari@v0.3]"},
		{func(s *waves.Settings) { s.Vertical = "ecommerce" }, "[core wellknown commerce]", "[sari@v0.2 sari@v0.3]"},
		{func(s *waves.Settings) { s.Vertical, s.Rubrics = "ecommerce", []string{"aur@v1.0.1"} }, "[core wellknown commerce access]", "[aur@v1.0.1 sari@v0.2 sari@v0.3]"},
		{func(s *waves.Settings) { s.Collect = []string{"access"} }, "[core access]", "[sari@v0.2 sari@v0.3]"},
	} {
		plan, err := audit.PlanCrawl(waveWith(t, c.change, waves.Site{Domain: "a.test"}), audit.DefaultCrawlOptions())
		slices.Sort(plan.Rescorable)
		if err != nil || fmt.Sprint(plan.Collectors) != c.collectors || fmt.Sprint(plan.Rescorable) != c.rescorable {
			t.Errorf("got %v and %v, %v; want %s and %s", plan.Collectors, plan.Rescorable, err, c.collectors, c.rescorable)
		}
	}
}
