package audit_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/rubrics"
)

// evidenceOf returns the path of the WARC file that holds a site's visit, and the middle of that visit.
func evidenceOf(t *testing.T, dir string, position int) (path string, middle int64) {
	t.Helper()
	db, err := store.Open(t.Context(), dir, 0)
	succeed(t, err)
	defer db.Close()
	for site, err := range db.Sites(t.Context(), store.Selection{Entries: true}) {
		succeed(t, err)
		if at := site.Evidence; site.Position == position {
			return filepath.Join(dir, evidence.Folder, at.File), at.Offset + at.Length/2
		}
	}
	t.Fatalf("the run has no position %d", position)
	return "", 0
}

// zeroBytes overwrites some bytes of a file, as a bad disk might.
func zeroBytes(path string, offset int64) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	clear(data[offset : offset+64])
	return os.WriteFile(path, data, 0o666)
}

func damageEvidence(t *testing.T, dir string, position int) {
	t.Helper()
	succeed(t, zeroBytes(evidenceOf(t, dir, position)))
}

func copyOfRun(t *testing.T, dir string) string {
	t.Helper()
	copied := newFolder(t)
	succeed(t, os.CopyFS(copied, os.DirFS(dir)))
	return copied
}

func recheck(t *testing.T, dir string) *audit.Rechecked {
	t.Helper()
	rechecked, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	return rechecked
}

func merge(t *testing.T, runs ...string) (string, *audit.Merged) {
	t.Helper()
	dir := newFolder(t)
	merged, err := audit.Merge(t.Context(), runs, dir, audit.MergeOptions{})
	succeed(t, err)
	return dir, merged
}

// expectOutdated checks a run's count of outdated sites, and that its scores warn of any.
func expectOutdated(t *testing.T, dir string, want int) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	if got := run.Wave().Provenance.OutdatedSites; got != want {
		t.Errorf("%d sites are outdated, want %d", got, want)
	}

	rubric, err := rubrics.Load("sari@v0.2")
	succeed(t, err)
	scores, err := analysis.Load(t.Context(), run, analysis.Options{}, rubric)
	succeed(t, err)
	warnings := strings.Join(scores[0].Warnings(), "\n")
	if strings.Contains(warnings, "another revision") != (want > 0) {
		t.Errorf("with %d outdated sites, the scores warn: %s", want, warnings)
	}
}

func TestARecheckCarriesOverASiteWithDamagedEvidence(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(path string, offset int64) error{
		"altered":   zeroBytes,
		"shortened": os.Truncate,
		"missing":   func(path string, _ int64) error { return os.Remove(path) },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sound := serveSite(t)
			hit := serveSite(t)
			wave := waveWith(t, nil, sound.Site, hit.Site)
			dir := newFolder(t)
			crawlFirst(t, wave, dir, 1) // so that each site has a file of its own
			_, err := crawlAgain(t, wave, dir, false)
			succeed(t, err)
			before := recordsOf(t, dir)
			key := before[1].Site.Key
			succeed(t, damage(evidenceOf(t, dir, 1)))

			rechecked := recheck(t, dir)
			if !slices.Equal(rechecked.Damaged, []string{key}) || !strings.Contains(rechecked.Warnings[0], key) {
				t.Errorf("the recheck names %q, and warns %q", rechecked.Damaged, rechecked.Warnings)
			}
			if diff := cmp.Diff(before, recordsOf(t, dir)); diff != "" {
				t.Error(diff)
			}
			expectRows(t, dir, "SELECT finding_set, count(*) FROM scores GROUP BY ALL", "2 2")
			expectOutdated(t, dir, 0)

			sound.requests.Store(0)
			_, err = crawlAgain(t, wave, dir, true)
			succeed(t, err)
			expectRows(t, dir, "SELECT attempt FROM sites", "1", "2")
			if damaged := recheck(t, dir).Damaged; len(damaged) > 0 || sound.requests.Load() > 0 {
				t.Errorf("after a retry, %q are damaged, and the sound site got %d requests", damaged, sound.requests.Load())
			}
		})
	}
}

func TestCarriedOverFindingsDoNotPassForTodays(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site, serveSite(t).Site, serveSite(t).Site)
	dir := crawledRun(t, wave)
	judgeAsAnotherRelease(t, dir, -1)
	damageEvidence(t, dir, 1)
	damageEvidence(t, dir, 2)
	before := recordsOf(t, dir)
	_, err := audit.Withhold(t.Context(), dir, before[2].Site.Key)
	succeed(t, err)

	warnings, err := crawlAgain(t, wave, dir, false)
	succeed(t, err)
	if !strings.Contains(warnings, before[1].Site.Key) || strings.Contains(warnings, before[2].Site.Key) {
		t.Errorf("the resume should name the damaged site, and not the withheld one:\n%s", warnings)
	}
	if diff := cmp.Diff(before[1], recordsOf(t, dir)[1]); diff != "" {
		t.Error(diff)
	}
	expectOutdated(t, dir, 1)

	rechecked := recheck(t, dir)
	expectOutdated(t, dir, 1)
	merged, result := merge(t, dir)
	run := openRun(t, dir)
	rubric, err := rubrics.Load("sari@v0.2")
	succeed(t, err)
	panel, err := analysis.Follow(t.Context(), rubric, analysis.Options{}, run, run)
	succeed(t, err)
	succeed(t, run.Close())
	for _, said := range [][]string{rechecked.Warnings, result.Warnings, panel.Warnings[:1]} {
		if !strings.Contains(strings.Join(said, "\n"), "another revision") {
			t.Errorf("the warnings are %q", said)
		}
	}
	expectOutdated(t, merged, 1)

	_, err = crawlAgain(t, wave, merged, true)
	succeed(t, err)
	expectOutdated(t, merged, 0)
}

func TestARunWithoutItsEvidenceFolderIsRefusedWithAdviceThatWorks(t *testing.T) {
	t.Parallel()
	dir := crawledRun(t, waveWith(t, nil, serveSite(t).Site))
	folder := filepath.Join(dir, evidence.Folder)
	succeed(t, os.RemoveAll(folder))
	_, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	expectRefusal(t, err, "make an empty folder")

	succeed(t, os.Mkdir(folder, 0o777))
	if rechecked := recheck(t, dir); len(rechecked.Damaged) != 1 || rechecked.FindingSet != 2 {
		t.Errorf("got %+v", rechecked)
	}
}

func TestMergeCopiesNoDamagedEvidence(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site, serveSite(t).Site)
	earlier := crawledRun(t, wave)
	damaged := crawledRun(t, wave)
	sound := copyOfRun(t, damaged)
	want := recordsOf(t, damaged)
	damageEvidence(t, damaged, 0)

	for _, runs := range [][]string{{damaged, sound}, {sound, damaged}, {damaged, earlier}} {
		dir, merged := merge(t, runs...)
		if len(merged.Damaged) > 0 || len(merged.Warnings) != 1 || len(recheck(t, dir).Damaged) > 0 {
			t.Errorf("a sound copy was not preferred, or that went unsaid: %+v", merged)
		}
	}

	dir, merged := merge(t, damaged)
	if !slices.Equal(merged.Damaged, []string{want[0].Site.Key}) {
		t.Errorf("got %+v", merged)
	}
	if diff := cmp.Diff(want, recordsOf(t, dir)); diff != "" {
		t.Error(diff)
	}
	expectRows(t, dir, "SELECT DISTINCT site FROM requests WHERE warc_file IS NULL", want[0].Site.Key)

	_, err := crawlAgain(t, wave, dir, true)
	succeed(t, err)
	expectRows(t, dir, "SELECT attempt FROM sites", "2", "1")
	if damaged := recheck(t, dir).Damaged; len(damaged) > 0 {
		t.Errorf("after a retry, %q are damaged", damaged)
	}
}
