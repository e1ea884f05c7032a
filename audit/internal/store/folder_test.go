package store

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// snapshot hashes each file in a folder.
func snapshot(t *testing.T, dir string) map[string][sha256.Size]byte {
	t.Helper()
	children, err := os.ReadDir(dir)
	succeed(t, err)
	sums := map[string][sha256.Size]byte{}
	for _, child := range children {
		data, err := os.ReadFile(filepath.Join(dir, child.Name()))
		succeed(t, err)
		sums[child.Name()] = sha256.Sum256(data)
	}
	return sums
}

func TestAFolderThatIsNoRunIsLeftAlone(t *testing.T) {
	for file, naming := range map[string]string{"notes.txt": "has no run.duckdb", DatabaseFile: "not a DuckDB database"} {
		dir := t.TempDir()
		succeed(t, os.WriteFile(filepath.Join(dir, file), []byte("mine"), 0o666))
		before := snapshot(t, dir)
		_, err := Open(t.Context(), dir, 0)
		expectRefusal(t, err, naming)
		expectRefusal(t, Create(t.Context(), dir, testWave(), listOfSites(1)), "choose a new folder")
		if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
	expectRefusal(t, Create(t.Context(), filepath.Join(t.TempDir(), "why?"), testWave(), listOfSites(1)), "question mark")
}

func TestCreationIsWholeOrNotAtAll(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "run")
	unreadable := errors.New("the list broke off")
	err := Create(t.Context(), dir, testWave(), func(yield func(evidence.Entry, error) bool) {
		if yield(evidence.Entry{Key: "a.test"}, nil) {
			yield(evidence.Entry{}, unreadable)
		}
	})
	if !errors.Is(err, unreadable) {
		t.Fatalf("got %v", err)
	}
	if _, err := os.Stat(dir); err == nil {
		t.Fatal("the folder was left")
	}

	// What a kill leaves behind.
	succeed(t, os.MkdirAll(filepath.Join(dir, stagingDir), 0o777))
	succeed(t, os.WriteFile(filepath.Join(dir, stagingDir, DatabaseFile), []byte("half"), 0o666))
	_, err = Open(t.Context(), dir, 0)
	expectRefusal(t, err, "stopped early")
	entry := evidence.Entry{
		Key: "a.test:8080", Domain: "http://a.test:8080", Cohort: "c", Labels: map[string]string{"k": "v"},
		Pinned: true, Pages: []string{"http://a.test:8080/p"}, SelfReported: []string{"acp"},
	}
	succeed(t, Create(t.Context(), dir, testWave(), func(yield func(evidence.Entry, error) bool) { yield(entry, nil) }))
	db, err := Open(t.Context(), dir, 0)
	succeed(t, err)
	defer db.Close()

	// Runs of different releases merge only if they hash a manifest alike.
	const hashed = `["test","","publisher","",3,1,0,[],["abc"]]` + "\n" +
		`{"site":"a.test:8080","domain":"http://a.test:8080","cohort":"c","labels":{"k":"v"},` +
		`"pinned":true,"pages":["http://a.test:8080/p"],"self_reported":["acp"]}` + "\n"
	want := testWave().Wave
	want.Listed = 1
	want.FindingSet = 1
	want.Provenance.ManifestSHA256 = fmt.Sprintf("%x", sha256.Sum256([]byte(hashed)))
	if diff := cmp.Diff(want, db.Wave()); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff([]evidence.Entry{entry}, collect(t, db.Entries(t.Context()))); diff != "" {
		t.Error(diff)
	}
}

func TestOneWriterOrManyReaders(t *testing.T) {
	t.Parallel()
	busy := func(err error, naming string) {
		t.Helper()
		if !errors.Is(err, ErrBusy) || badinput.Is(err) || !strings.Contains(err.Error(), naming) {
			t.Errorf("got %v, want a busy run and %q", err, naming)
		}
	}
	w := newRun(t, 3)
	succeed(t, w.Commit([]Attempt{audited(0, finding.Pass)}))
	w.Progress(1, 3)
	_, err := Open(t.Context(), w.dir, 0)
	busy(err, "with 1 of 3 sites done")
	_, err = OpenWriter(t.Context(), w.dir, "another")
	busy(err, "a test is running there")

	reopen(t, w, 0)
	second, err := Open(t.Context(), w.dir, 0)
	succeed(t, err)
	succeed(t, second.Close())
	_, err = OpenWriter(t.Context(), w.dir, "another")
	busy(err, "is reading it")
}
