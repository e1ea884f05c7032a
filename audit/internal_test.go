package audit

import (
	"log/slog"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

func TestAWorkerRefusesAWaveQueuedWithAnotherMethod(t *testing.T) {
	wave, err := waves.New(waves.Defaults("test", "publisher"), waves.Site{Domain: "a.test"})
	if err != nil {
		t.Fatal(err)
	}
	workerOptions := DefaultCrawlOptions()
	workerOptions.Delay = 0

	for name, test := range map[string]struct {
		change  func(queued *finding.Wave)
		refusal string // empty if the wave is taken
	}{
		"the same":      {change: func(*finding.Wave) {}},
		"other bots":    {change: func(w *finding.Wave) { w.Provenance.BotList = "1999-01-01" }, refusal: "other checks"},
		"revised check": {change: func(w *finding.Wave) { w.Checks[0].Revision++ }, refusal: "other checks"},
		"fewer checks":  {change: func(w *finding.Wave) { w.Checks = w.Checks[1:] }, refusal: "other checks"},
		"more checks":   {change: func(w *finding.Wave) { w.Checks = append(w.Checks, finding.Check{ID: "z.z"}) }, refusal: "other checks"},
		"other sampler": {
			change:  func(w *finding.Wave) { w.Provenance.SamplerRevisions = []int{collect.SamplerRevision + 1} },
			refusal: "of the sampler",
		},
	} {
		t.Run(name, func(t *testing.T) {
			queued, _, err := newCrawlSetup(DefaultCrawlOptions()).describe(wave)
			if err != nil {
				t.Fatal(err)
			}
			test.change(&queued.Wave)

			adopted, err := newCrawlSetup(workerOptions).adopt(queued)
			if test.refusal != "" {
				if !badinput.Is(err) || !strings.Contains(err.Error(), test.refusal) {
					t.Errorf("got %v, want bad input that names %q", err, test.refusal)
				}
				return
			}
			if err != nil || adopted.Provenance.Limits.DelaySeconds != 0 {
				t.Errorf("got %+v and %v, want the worker's own limits", adopted.Provenance.Limits, err)
			}
		})
	}
}

func TestAPanicInARecheckIsAnErrorAndItsStackIsLogged(t *testing.T) {
	var log strings.Builder
	// A rechecker without a run panics as soon as it looks for a site's evidence.
	r := &rechecker{options: RecheckOptions{Logger: slog.New(slog.NewTextHandler(&log, nil))}}
	site := &store.Site{}
	site.Site = finding.Site{Key: "a.test", State: finding.Audited}

	_, err := r.judge(site)
	if err == nil || !strings.Contains(err.Error(), "stopped the recheck of a.test") {
		t.Errorf("got %v", err)
	}
	for _, want := range []string{"level=ERROR", "site=a.test", "recheck.go"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %q: %s", want, &log)
		}
	}
}
