package store

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestOtherFormatsAreRefused(t *testing.T) {
	for change, naming := range map[string]string{
		"UPDATE store.format SET version = version + 1": "install a newer release",
		"DROP TABLE store.format":                       "not made by Sitewave",
	} {
		w := newRun(t, 1)
		check(t, w.exec(t.Context(), change))
		check(t, w.Close())
		before := snapshot(t, w.dir)
		_, err := Open(t.Context(), w.dir, 0)
		refused(t, err, naming)
		_, err = OpenWriter(t.Context(), w.dir, "a test")
		refused(t, err, naming)
		if diff := cmp.Diff(before, snapshot(t, w.dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestEachOlderFormatHasAMigrationAndARunToTestIt(t *testing.T) {
	runs, err := filepath.Glob("../../testdata/format-*")
	check(t, err)
	if len(migrations) != Format-1 || len(runs) != Format {
		t.Errorf("format %d has %d migrations and %d runs in audit/testdata", Format, len(migrations), len(runs))
	}
}

func TestOnlyAWriterMigratesTheFile(t *testing.T) {
	steps := map[int]string{Format: "UPDATE store.entries SET cohort = 'migrated'"}
	w := newRun(t, 1)
	check(t, w.Close())
	before := snapshot(t, w.dir)
	db, err := Open(t.Context(), w.dir, 0)
	check(t, err)
	check(t, db.readAsCurrent(t.Context(), Format, Format+1, steps))
	if site := collect(t, db.Records(t.Context(), finding.Query{}))[0].Site; site.Cohort != "migrated" {
		t.Errorf("read %+v", site)
	}
	check(t, db.Close())
	if diff := cmp.Diff(before, snapshot(t, w.dir)); diff != "" {
		t.Error(diff)
	}

	w, err = OpenWriter(t.Context(), w.dir, "a test")
	check(t, err)
	defer w.Close()
	const state = "SELECT version - 1, cohort FROM store.format, store.entries"
	unmigrated := lines(t, w.session, state)
	steps[Format+1] = "SELECT error('a step that fails')"
	if w.migrate(t.Context(), Format, Format+2, steps) == nil || !slices.Equal(unmigrated, lines(t, w.session, state)) {
		t.Error("a failed migration left part of its work")
	}
	check(t, w.migrate(t.Context(), Format, Format+1, steps))
	if got := lines(t, w.session, state); !slices.Equal(got, []string{"1 migrated"}) {
		t.Errorf("got %q", got)
	}
}
