package audit_test

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/waves"
)

// judgeAsAnotherRelease gives a run a finding set in which every check's revision is moved by a step.
func judgeAsAnotherRelease(t *testing.T, dir string, step int) {
	t.Helper()
	succeed(t, store.Update(t.Context(), dir, "a test", func(w *store.Writer) error {
		var attempts []store.Attempt
		for site, err := range w.Sites(t.Context(), store.Selection{AsStored: true, Entries: true}) {
			succeed(t, err)
			for i := range site.Findings {
				site.Findings[i].Revision += step
			}
			attempts = append(attempts, site.Attempt)
		}
		wave := w.Wave()
		engine := "0.9.0"
		if step > 0 {
			engine = "9.9.9"
		}
		set := store.FindingSet{Engine: engine, BotList: wave.Provenance.BotList, Checks: audit.Checks(), Collected: wave.Collected}
		for i := range set.Checks {
			set.Checks[i].Revision += step
		}

		draft, err := w.NewSet(t.Context())
		succeed(t, err)
		succeed(t, draft.Add(attempts))
		return draft.Complete(t.Context(), set, nil)
	}))
}

// crawlAgain resumes a run, and returns the warnings.
func crawlAgain(t *testing.T, wave *waves.Wave, dir string, retry bool) (string, error) {
	t.Helper()
	var warnings strings.Builder
	options := onLoopback()
	options.Retry = retry
	options.Warn = func(warning string) { warnings.WriteString(warning + "\n") }
	_, err := audit.Crawl(t.Context(), wave, dir, options)
	return warnings.String(), err
}

func expectTodaysRevisions(t *testing.T, dir string) {
	t.Helper()
	today := map[string]int{}
	for _, check := range audit.Checks() {
		today[check.ID] = check.Revision
	}
	for _, record := range recordsOf(t, dir) {
		if len(record.Findings) == 0 {
			t.Errorf("%s has no findings", record.Site.Key)
		}
		for _, f := range record.Findings {
			if f.Revision != today[f.Check] {
				t.Fatalf("%s of %s has revision %d, want %d", f.Check, f.Site, f.Revision, today[f.Check])
			}
		}
	}
}

func TestAReleasedRunIsRecheckedOnceAsItResumes(t *testing.T) {
	t.Parallel()
	dir := unpackRun(t, "testdata/format-1")
	wave, err := waves.Read(filepath.Join(dir, "wave.lock.yaml"))
	succeed(t, err)

	warnings, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if !strings.Contains(warnings, "is rechecked before") || !strings.Contains(warnings, "--finding-set 1 reads the earlier") {
		t.Errorf("the recheck went unsaid:\n%s", warnings)
	}
	expectTodaysRevisions(t, dir)

	warnings, err = crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if strings.Contains(warnings, "recheck") {
		t.Errorf("it was rechecked again:\n%s", warnings)
	}
	expectRows(t, dir, "SELECT DISTINCT finding_set FROM scores", "2")
}

func TestARetryOfAnEarlierReleasesRunMixesNoRevisions(t *testing.T) {
	t.Parallel()
	healthy, troubled := serveSite(t), serveSite(t)
	troubled.llmsStatus.Store(http.StatusInternalServerError)
	wave := waveWith(t, nil, healthy.Site, troubled.Site)
	dir := crawledRun(t, wave)
	judgeAsAnotherRelease(t, dir, -1)

	troubled.llmsStatus.Store(http.StatusOK)
	healthy.requests.Store(0)
	_, err := crawlAgain(t, wave, dir, true)
	succeed(t, err)

	expectTodaysRevisions(t, dir)
	expectRows(t, dir, `SELECT attempt, status FROM sites JOIN findings USING (site) WHERE "check" = 'llms.present' ORDER BY ALL`,
		"1 pass", "2 pass")
	if requests := healthy.requests.Load(); requests != 0 {
		t.Errorf("the healthy site got %d more requests", requests)
	}
}

func TestALaterReleasesRunIsNotResumed(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site)
	dir := crawledRun(t, wave)
	judgeAsAnotherRelease(t, dir, +1)

	_, err := crawlAgain(t, wave, dir, false)
	expectRefusal(t, err, "a later Sitewave, 9.9.9")
	expectRows(t, dir, "SELECT max(finding_set) FROM run.store.finding_sets", "2")
}
