package audit_test

import (
	"context"
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/waves"
)

// crawlFirst makes a run, and interrupts its crawl once so many sites are stored.
func crawlFirst(t *testing.T, wave *waves.Wave, dir string, sites int) {
	t.Helper()
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	options := onLoopback()
	options.Concurrency = 1
	options.Progress = func(done, _ int) {
		if done == sites {
			interrupt()
		}
	}
	crawled, err := audit.Crawl(ctx, wave, dir, options)
	if !errors.Is(err, context.Canceled) || crawled.Stored != sites {
		t.Fatalf("the crawl stored %d sites, and gave %v", crawled.Stored, err)
	}
}

// checkpoint returns a function that undoes every later commit, as the loss of the database's log does.
func checkpoint(t *testing.T, dir string) (loseLog func()) {
	t.Helper()
	path := filepath.Join(dir, store.DatabaseFile)
	database, err := os.ReadFile(path)
	succeed(t, err)
	return func() { succeed(t, os.WriteFile(path, database, 0o666)) }
}

func TestAResumeRecoversTheVisitsWhoseCommitsWereLost(t *testing.T) {
	t.Parallel()
	committed := serveSite(t)
	flaky := serveSite(t)
	steady := serveSite(t)
	wave := waveWith(t, nil, committed.Site, flaky.Site, steady.Site)
	dir := newFolder(t)
	crawlFirst(t, wave, dir, 1)
	loseLog := checkpoint(t, dir)
	for _, status := range []int64{http.StatusInternalServerError, http.StatusOK} {
		flaky.llmsStatus.Store(status)
		_, err := crawlAgain(t, wave, dir, true)
		succeed(t, err)
	}
	want := recordsOf(t, dir)
	loseLog()

	if _, merged := merge(t, dir); !strings.Contains(strings.Join(merged.Warnings, "\n"), "3 visits that its database lacks") {
		t.Errorf("a merge warns %q", merged.Warnings)
	}

	requests := flaky.requests.Load() + steady.requests.Load()
	warnings, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if !strings.Contains(warnings, "recovered 3 visits") {
		t.Errorf("the recovery went unsaid:\n%s", warnings)
	}
	if diff := cmp.Diff(want, recordsOf(t, dir)); diff != "" {
		t.Error(diff)
	}
	if more := flaky.requests.Load() + steady.requests.Load() - requests; more > 0 {
		t.Errorf("the recovered sites got %d more requests", more)
	}
	expectRows(t, dir, "SELECT (SELECT count(*) FROM scores), (SELECT count(DISTINCT site) FROM requests)", "3 3")
	if rechecked := recheck(t, dir); rechecked.Changed > 0 || len(rechecked.Damaged) > 0 {
		t.Errorf("from the recovered evidence: %+v", rechecked)
	}
}

func TestAWithheldSiteIsNotRecoveredAndATornOneIsCrawledAgain(t *testing.T) {
	t.Parallel()
	removed := serveSite(t)
	torn := serveSite(t)
	wave := waveWith(t, nil, removed.Site, torn.Site)
	dir := newFolder(t)
	crawlFirst(t, wave, dir, 0)
	loseLog := checkpoint(t, dir)
	crawlFirst(t, wave, dir, 1)
	_, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	removedFile, _ := evidenceOf(t, dir, 0)
	succeed(t, os.Truncate(evidenceOf(t, dir, 1)))
	loseLog()
	_, err = audit.Withhold(t.Context(), dir, removed.Domain)
	succeed(t, err)

	torn.requests.Store(0)
	warnings, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if warnings != "" || torn.requests.Load() == 0 {
		t.Errorf("the torn site got %d requests, with the warnings:\n%s", torn.requests.Load(), warnings)
	}
	expectRows(t, dir, "SELECT position FROM run.store.attempts", "1")
	if _, err := os.Stat(removedFile); err != nil {
		t.Errorf("a whole visit was cut off: %v", err)
	}
}

func TestAResumeWarnsOfTheSamplerThatDrewRecoveredVisits(t *testing.T) {
	t.Parallel()
	released := unpackRun(t, "testdata/format-1")
	wave, err := waves.Read(filepath.Join(released, store.ManifestFile))
	succeed(t, err)
	dir := newFolder(t)
	crawlFirst(t, wave, dir, 0)
	succeed(t, os.CopyFS(filepath.Join(dir, "evidence"), os.DirFS(filepath.Join(released, "evidence"))))

	warnings, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if !strings.Contains(warnings, "recovered 2 visits") || !strings.Contains(warnings, "drawn by revision 1") {
		t.Errorf("got the warnings:\n%s", warnings)
	}
}

func TestAMergeThatWasKilledBetweenItsRenamesIsMadeAgain(t *testing.T) {
	t.Parallel()
	part := crawledRun(t, waveWith(t, nil, serveSite(t).Site))
	for _, unmoved := range [][]string{{store.DatabaseFile}, {store.DatabaseFile, store.ManifestFile}} {
		dir, _ := merge(t, part)
		stage := filepath.Join(dir, ".partial")
		succeed(t, os.Mkdir(stage, 0o777))
		for _, name := range unmoved {
			succeed(t, os.Rename(filepath.Join(dir, name), filepath.Join(stage, name)))
		}

		notes := filepath.Join(dir, "notes.txt")
		succeed(t, os.WriteFile(notes, []byte("mine"), 0o666))
		_, err := audit.Merge(t.Context(), []string{part}, dir, audit.MergeOptions{})
		expectRefusal(t, err, "notes.txt")
		succeed(t, os.Remove(notes))

		_, err = audit.Merge(t.Context(), []string{part}, dir, audit.MergeOptions{})
		succeed(t, err)
		if diff := cmp.Diff(recordsOf(t, part), recordsOf(t, dir)); diff != "" || len(recheck(t, dir).Damaged) > 0 {
			t.Errorf("the merged run is not whole: %s", diff)
		}
	}
}
