package audit_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func TestMergeKeepsTheBestAttemptInAnyOrder(t *testing.T) {
	t.Parallel()
	flaky := serveSite(t)
	steady := serveSite(t)
	removed := serveSite(t)
	wave := waveWith(t, nil, flaky.Site, steady.Site, removed.Site)
	earlier := crawledRun(t, wave)
	flaky.llmsStatus.Store(http.StatusServiceUnavailable)
	later := crawledRun(t, wave)
	_, err := audit.Withhold(t.Context(), earlier, removed.Domain)
	succeed(t, err)
	saved, err := rubrics.Load("sari@v0.3")
	succeed(t, err)
	succeed(t, audit.SaveScores(t.Context(), later, 0, saved))
	want := recordsOf(t, earlier)
	want[1] = recordsOf(t, later)[1]

	for _, runs := range [][]string{{earlier, later}, {later, earlier, later}} {
		dir := newFolder(t)
		merged, err := audit.Merge(t.Context(), runs, dir, audit.MergeOptions{})
		succeed(t, err)
		if diff := cmp.Diff(want, recordsOf(t, dir)); diff != "" || merged.Overlap != 3 {
			t.Errorf("%d overlap: %s", merged.Overlap, diff)
		}
		expectRows(t, dir, "SELECT status FROM requests WHERE url LIKE '%/llms.txt'", "200", "200")
		expectRows(t, dir, "SELECT rubric, count(*) FROM scores GROUP BY ALL ORDER BY ALL", "sari@v0.2 2", "sari@v0.3 2")
		rechecked, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
		succeed(t, err)
		if rechecked.Changed != 0 || rechecked.Sites != 2 {
			t.Errorf("from the merged evidence: %+v", rechecked)
		}
		if lock, err := waves.Read(filepath.Join(dir, "wave.lock.yaml")); err != nil || lock.Len() != 2 {
			t.Errorf("the lock file should leave out the withheld site: %v", err)
		}
	}

	dir := newFolder(t)
	other := crawledRun(t, waveWith(t, func(s *waves.Settings) { s.Seed = 7 }, flaky.Site, steady.Site, removed.Site))
	_, err = audit.Merge(t.Context(), []string{earlier, other}, dir, audit.MergeOptions{})
	expectRefusal(t, err, "seed")
	succeed(t, os.RemoveAll(filepath.Join(later, "evidence")))
	_, err = audit.Merge(t.Context(), []string{earlier, later}, dir, audit.MergeOptions{})
	expectRefusal(t, err, "evidence is missing")
	if _, err := os.Stat(dir); err == nil {
		t.Error("a merge that failed left its folder")
	}
}

func TestMergeRefusesSitesThatWereNotMeasuredAlike(t *testing.T) {
	t.Parallel()
	crawled := crawledRun(t, waveWith(t, nil, serveSite(t).Site))
	coreOnly := newFolder(t)
	db, err := store.Open(t.Context(), crawled, 0)
	succeed(t, err)
	defer db.Close()
	wave := db.Wave()
	wave.Collectors = wave.Collectors[:1]
	succeed(t, store.Create(t.Context(), coreOnly, store.Wave{Wave: wave}, db.Entries(t.Context())))
	w, err := store.OpenWriter(t.Context(), coreOnly, "a test")
	succeed(t, err)
	succeed(t, w.Commit([]store.Attempt{{Record: recordsOf(t, crawled)[0]}}))
	succeed(t, w.Close())

	_, err = audit.Merge(t.Context(), []string{crawled, coreOnly}, newFolder(t), audit.MergeOptions{})
	expectRefusal(t, err, "[core wellknown]")
}
