package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// runOutcome is all of a run that does not depend on when it was crawled.
type runOutcome struct {
	Sites    []siteRow
	Findings []findingRow
	Scores   []scoreRow
	LockFile string
}

type siteRow struct {
	Site, Reason, Origin, Confidence string
	State                            finding.State
	Pages                            int
}

type findingRow struct {
	Site, Check, Role, Page, Status, Reason string
}

type scoreRow struct {
	Site  string
	Score *float64
	Rank  *int
}

func (r *rig) outcome(run string) runOutcome {
	r.Helper()
	dir := r.path(run)
	lockFile, err := os.ReadFile(filepath.Join(dir, "wave.lock.yaml"))
	r.must(err)

	measuresSpeed := func(row findingRow) bool { return strings.HasPrefix(row.Check, "perf.") }
	return runOutcome{
		Sites:    rowsOf[siteRow](r, "sites", dir),
		Findings: slices.DeleteFunc(rowsOf[findingRow](r, "findings", dir), measuresSpeed),
		Scores:   rowsOf[scoreRow](r, "sql", dir, "select site, score, rank from scores order by site, rubric"),
		LockFile: string(lockFile),
	}
}

// count returns how many sites of the named run are in a state.
func (r *rig) count(run string, state finding.State) int {
	r.Helper()
	return len(rowsOf[siteRow](r, "sites", r.path(run), "--state", string(state)))
}

// undisturbed holds the outcome of a crawl of the publishers to which nothing happened. The tests share it.
var undisturbed struct {
	sync.Mutex
	outcome *runOutcome
}

func (r *rig) undisturbedOutcome() runOutcome {
	r.Helper()
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if undisturbed.outcome != nil {
		return *undisturbed.outcome
	}

	r.start(r.crawl("undisturbed", "0s")...).ends(exitDone, "")
	outcome := r.outcome("undisturbed")

	// Two crawls that both saw nothing would also be equal.
	audited := r.count("undisturbed", finding.Audited)
	if audited != auditedPublishers || len(outcome.Findings) == 0 || len(outcome.Scores) == 0 {
		r.Fatalf("an undisturbed crawl has %d audited sites, %d findings and %d scores",
			audited, len(outcome.Findings), len(outcome.Scores))
	}
	undisturbed.outcome = &outcome
	return outcome
}

// equalsUndisturbed fails the test unless the run named "run", and a recheck of its evidence, equal a crawl to which nothing happened.
func (r *rig) equalsUndisturbed() {
	r.Helper()
	want := r.undisturbedOutcome()
	if diff := cmp.Diff(want, r.outcome("run")); diff != "" {
		r.Fatalf("the run differs from an undisturbed one:\n%s", diff)
	}

	r.start("recheck", r.path("run")).ends(exitDone, "")
	if diff := cmp.Diff(want, r.outcome("run")); diff != "" {
		r.Fatalf("its evidence gives other findings:\n%s", diff)
	}
}
