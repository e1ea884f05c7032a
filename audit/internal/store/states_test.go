package store

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/tables"
)

func endingAt(position int, host string) Attempt {
	a := audited(position, finding.Pass)
	a.Host = host
	a.Site.Origin = "https://" + host
	return a
}

func withhold(t *testing.T, w *Writer, positions ...int) {
	t.Helper()
	for _, position := range positions {
		succeed(t, w.Withhold([]Site{{Attempt: audited(position, finding.Pass)}}))
	}
}

func TestWhoCountsAmongDuplicates(t *testing.T) {
	w := newRun(t, 10)
	unreachable := Attempt{Position: 5, Record: finding.Record{Site: finding.Site{Key: keyAt(5), State: finding.Unreachable}}}
	succeed(t, w.Commit([]Attempt{
		endingAt(0, keyAt(1)), audited(1, finding.Pass), // the host's own entry, though listed later
		endingAt(3, "unlisted.test"), endingAt(2, "unlisted.test"), // the first listed, though stored later
		endingAt(4, keyAt(5)), unreachable, // an entry that never got there does not count
		endingAt(6, keyAt(7)), audited(7, finding.Pass),
		endingAt(8, keyAt(9)), // which is pending
	}))
	withhold(t, w, 7, 9)
	db := reopen(t, w, 0)

	var got []string
	for _, r := range collect(t, db.Records(t.Context(), finding.Query{Bots: true})) {
		got = append(got, fmt.Sprintf("%s %s|%s|%d", r.Site.State, r.Site.DuplicateOf, r.Site.Origin, len(r.Findings)+len(r.Bots)))
	}
	want := []string{
		"duplicate site-1.test|https://site-1.test|0", "audited |https://site-1.test|3",
		"audited |https://unlisted.test|3", "duplicate site-2.test|https://unlisted.test|0",
		"audited |https://site-5.test|3", "unreachable ||0",
		"duplicate ||0", "withheld ||0", "duplicate ||0", "withheld ||0",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

// passesScore100 scores check "a".
var passesScore100 = []Scoring{{Rubric: testWave().Rubrics[0], Reads: []string{"a"}, Score: func(r finding.Record) tables.SiteScore {
	score := 0.0
	if r.Findings[0].Status == finding.Pass {
		score = 100
	}
	return tables.SiteScore{Score: &score, Included: true, Categories: map[string]*float64{}}
}}}

func TestScoresAreNeverStale(t *testing.T) {
	w := newRun(t, 3)
	expect := func(when string, want ...string) {
		t.Helper()
		if diff := cmp.Diff(want, queryLines(t, w.session, "SELECT site[6], score, rank FROM run.scores ORDER BY site")); diff != "" {
			t.Errorf("%s: %s", when, diff)
		}
	}
	succeed(t, w.Commit([]Attempt{audited(0, finding.Pass), audited(1, finding.Fail), audited(2, finding.Fail)}))
	succeed(t, w.AddScores(t.Context(), passesScore100))
	succeed(t, w.AddScores(t.Context(), passesScore100))
	expect("at first", "0 100 1", "1 0 2", "2 0 2")
	succeed(t, w.Commit([]Attempt{audited(1, finding.Pass)}))
	expect("between a retry and its scoring", "0 100 <nil>", "2 0 <nil>")
	succeed(t, w.AddScores(t.Context(), passesScore100))
	expect("after a retry", "0 100 1", "1 100 1", "2 0 3")
	withhold(t, w, 0)
	expect("after a withhold", "1 100 1", "2 0 2")
	succeed(t, w.Commit([]Attempt{endingAt(1, keyAt(2))}))
	expect("after a site became a duplicate", "2 0 1")
	succeed(t, w.Close())
}

func TestAFindingSetCountsOnlyOnceComplete(t *testing.T) {
	w := newRun(t, 2)
	succeed(t, w.Commit([]Attempt{audited(0, finding.Fail)}))
	judged := func(status finding.Status) []Attempt {
		a := audited(0, status)
		a.Site.Attempt = 1
		return []Attempt{a}
	}
	abandoned, err := w.NewSet(t.Context())
	succeed(t, err)
	succeed(t, abandoned.Add(judged(finding.Warn)))
	const shown = `SELECT site[6], status FROM run.findings WHERE "check" = 'a' ORDER BY site`
	if got := queryLines(t, w.session, shown); !slices.Equal(got, []string{"0 fail"}) {
		t.Errorf("with an incomplete set: %q", got)
	}

	draft, err := w.NewSet(t.Context())
	succeed(t, err)
	succeed(t, draft.Add(judged(finding.Pass)))
	succeed(t, draft.Complete(t.Context(), FindingSet{Engine: "2.0.0"}, passesScore100))
	succeed(t, w.Commit([]Attempt{audited(1, finding.Warn)}))
	if got := queryLines(t, w.session, shown); !slices.Equal(got, []string{"0 pass", "1 warn"}) {
		t.Errorf("with the second set: %q", got)
	}
	if got := queryLines(t, w.session, "SELECT score, finding_set FROM run.scores"); !slices.Equal(got, []string{"100 2"}) {
		t.Errorf("scores: %q", got)
	}

	first := reopen(t, w, 1)
	records := collect(t, first.Records(t.Context(), finding.Query{}))
	if records[0].Findings[0].Status != finding.Fail || records[1].Site.State != finding.Pending {
		t.Errorf("the first set changed: %+v", records)
	}
	if engine := first.Wave().Provenance.Engine; engine != "1.0.0" {
		t.Errorf("the first set's engine is %s", engine)
	}
	_, err = Open(t.Context(), w.dir, 3)
	expectRefusal(t, err, "only sets 1 to 2")
}
