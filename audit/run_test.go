package audit_test

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectRefusal(t *testing.T, err error, naming string) {
	t.Helper()
	if !badinput.Is(err) || !strings.Contains(err.Error(), naming) {
		t.Errorf("got %v, want bad input that names %q", err, naming)
	}
}

func newFolder(t *testing.T) string { return filepath.Join(t.TempDir(), "run") }

func crawledRun(t *testing.T, wave *waves.Wave) string {
	t.Helper()
	dir := newFolder(t)
	_, err := audit.Crawl(t.Context(), wave, dir, onLoopback())
	succeed(t, err)
	return dir
}

func recordsOf(t *testing.T, dir string) (records []finding.Record) {
	t.Helper()
	run, err := audit.Open(t.Context(), dir, audit.OpenOptions{})
	succeed(t, err)
	defer run.Close()
	for record, err := range run.Records(t.Context(), finding.Query{Bots: true}) {
		succeed(t, err)
		records = append(records, record)
	}
	return records
}

// expectRows compares a query's rows, each as its values with spaces between.
func expectRows(t *testing.T, dir, query string, want ...string) {
	t.Helper()
	run, err := audit.Open(t.Context(), dir, audit.OpenOptions{})
	succeed(t, err)
	defer run.Close()
	var got []string
	succeed(t, run.Query(t.Context(), query, func(_ []string, rows iter.Seq2[[]any, error]) error {
		for row, err := range rows {
			succeed(t, err)
			got = append(got, strings.TrimSpace(fmt.Sprintln(row...)))
		}
		return nil
	}))
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s: %s", query, diff)
	}
}

// misjudge stores the first site again as checks with faults might have judged it.
func misjudge(t *testing.T, dir string) {
	t.Helper()
	w, err := store.OpenWriter(t.Context(), dir, "a test")
	succeed(t, err)
	for site, err := range w.Sites(t.Context(), store.Selection{Entries: true}) {
		succeed(t, err)
		site.Findings = slices.DeleteFunc(site.Findings, func(f finding.Finding) bool { return f.Check == "llms.present" || f.Check == "robots.present" })
		site.Findings = append(site.Findings,
			finding.Finding{Check: "llms.present", Role: finding.RoleSite, Status: finding.Fail},
			finding.Finding{Check: "zz.retired", Role: finding.RoleSite, Status: finding.Pass})
		succeed(t, w.Commit([]store.Attempt{site.Attempt}))
		break
	}
	succeed(t, w.Close())
}

func TestRecheckReportsWhatChangedOnceItIsComplete(t *testing.T) {
	t.Parallel()
	dir := crawledRun(t, waveWith(t, nil, serveSite(t).Site, serveSite(t).Site))
	want := recordsOf(t, dir)
	misjudge(t, dir)
	misjudged := recordsOf(t, dir)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := audit.Recheck(ctx, dir, audit.RecheckOptions{Progress: func(done, total int) {
		if done == total {
			interrupt()
		}
	}})
	if diff := cmp.Diff(misjudged, recordsOf(t, dir)); !errors.Is(err, context.Canceled) || diff != "" {
		t.Fatalf("an interrupted recheck gave %v: %s", err, diff)
	}

	rechecked, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	if got := fmt.Sprint(rechecked.FindingSet, rechecked.ChangedSites, rechecked.Transitions); got != "2 1 [{llms.present fail pass 1} {robots.present  fail 1} {zz.retired pass  1}]" {
		t.Errorf("got %s", got)
	}
	want[0].Site.Attempt = 2
	if diff := cmp.Diff(want, recordsOf(t, dir)); diff != "" {
		t.Error(diff)
	}
	expectRows(t, dir, "SELECT finding_set, count(*) FROM scores GROUP BY ALL", "2 2")

	succeed(t, os.RemoveAll(filepath.Join(dir, "evidence")))
	if _, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{}); err == nil || !strings.Contains(err.Error(), "left as it was") {
		t.Errorf("without evidence: %v", err)
	}
}

func TestMergeKeepsTheBestAttemptInAnyOrder(t *testing.T) {
	t.Parallel()
	flaky, steady, removed := serveSite(t), serveSite(t), serveSite(t)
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
		if rechecked, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{}); err != nil || rechecked.Changed != 0 || rechecked.Sites != 2 {
			t.Errorf("from the merged evidence: %+v, %v", rechecked, err)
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
	if _, absent := os.Stat(dir); err == nil || absent == nil {
		t.Errorf("a merge without evidence gave %v, and left its folder: %t", err, absent == nil)
	}
}

func TestMergeRefusesSitesThatWereNotMeasuredAlike(t *testing.T) {
	t.Parallel()
	crawled, poorer := crawledRun(t, waveWith(t, nil, serveSite(t).Site)), newFolder(t)
	db, err := store.Open(t.Context(), crawled, 0)
	succeed(t, err)
	defer db.Close()
	wave := db.Wave()
	wave.Collectors = wave.Collectors[:1]
	succeed(t, store.Create(t.Context(), poorer, store.Wave{Wave: wave}, db.Entries(t.Context())))
	w, err := store.OpenWriter(t.Context(), poorer, "a test")
	succeed(t, err)
	succeed(t, w.Commit([]store.Attempt{{Record: recordsOf(t, crawled)[0]}}))
	succeed(t, w.Close())

	_, err = audit.Merge(t.Context(), []string{crawled, poorer}, newFolder(t), audit.MergeOptions{})
	expectRefusal(t, err, "[core wellknown]")
}

func TestADatasetIsToldFromARun(t *testing.T) {
	_, err := audit.Withhold(t.Context(), filepath.Dir(writeFile(t, "datapackage.json", "{}")), "a.test")
	expectRefusal(t, err, "a published dataset")
}

func TestAWavesOwnRubricFileGoesWithItsLock(t *testing.T) {
	t.Parallel()
	own := func(weight int) string {
		return writeFile(t, "own.yaml", fmt.Sprintf("extends: sari@v0.2\nid: own\nversion: v1\nweights: {llms.present: %d}\n", weight))
	}
	dir := crawledRun(t, waveWith(t, func(s *waves.Settings) { s.Rubrics = []string{own(60)} }, serveSite(t).Site))
	lock, err := waves.Read(filepath.Join(dir, "wave.lock.yaml"))
	succeed(t, err)
	_, err = audit.Crawl(t.Context(), lock, newFolder(t), onLoopback())
	succeed(t, err)

	more, err := rubrics.Load("sari@v0.3")
	succeed(t, err)
	succeed(t, audit.SaveScores(t.Context(), dir, 0, more, more))
	expectRows(t, dir, "SELECT rubric, score FROM scores ORDER BY ALL", "own@v1 40", "sari@v0.3 3")
	redefined, err := rubrics.Load(own(1))
	succeed(t, err)
	expectRefusal(t, audit.SaveScores(t.Context(), dir, 0, redefined), "own@v1")
}
