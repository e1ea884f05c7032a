package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func endingAt(position int, host string) Attempt {
	a := audited(position, finding.Pass)
	a.Host, a.Site.Origin = host, "https://"+host
	return a
}

func withhold(t *testing.T, w *Writer, positions ...int) {
	t.Helper()
	for _, position := range positions {
		check(t, w.Withhold([]Site{{Attempt: audited(position, finding.Pass)}}))
	}
}

func TestWhoCountsAmongDuplicates(t *testing.T) {
	w := newRun(t, 10)
	unreachable := Attempt{Position: 5, Record: finding.Record{Site: finding.Site{Key: keyAt(5), State: finding.Unreachable}}}
	check(t, w.Commit([]Attempt{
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
var passesScore100 = []Scoring{{Rubric: testWave().Rubrics[0], Reads: []string{"a"}, Score: func(r finding.Record) Score {
	score := 0.0
	if r.Findings[0].Status == finding.Pass {
		score = 100
	}
	return Score{Score: &score, Included: true}
}}}

func TestScoresAreNeverStale(t *testing.T) {
	w := newRun(t, 3)
	expect := func(when string, want ...string) {
		t.Helper()
		if diff := cmp.Diff(want, lines(t, w.session, "SELECT site[6], score, rank FROM run.scores ORDER BY site")); diff != "" {
			t.Errorf("%s: %s", when, diff)
		}
	}
	check(t, w.Commit([]Attempt{audited(0, finding.Pass), audited(1, finding.Fail), audited(2, finding.Fail)}))
	check(t, w.AddScores(t.Context(), passesScore100))
	check(t, w.AddScores(t.Context(), passesScore100))
	expect("at first", "0 100 1", "1 0 2", "2 0 2")
	check(t, w.Commit([]Attempt{audited(1, finding.Pass)}))
	expect("between a retry and its scoring", "0 100 <nil>", "2 0 <nil>")
	check(t, w.AddScores(t.Context(), passesScore100))
	expect("after a retry", "0 100 1", "1 100 1", "2 0 3")
	withhold(t, w, 0)
	expect("after a withhold", "1 100 1", "2 0 2")
	check(t, w.Commit([]Attempt{endingAt(1, keyAt(2))}))
	expect("after a site became a duplicate", "2 0 1")
	check(t, w.Close())
}

// The Go reader and the stored views work out the same things in two ways.
func TestViewsAgreeWithRecordsAfterAnyHistory(t *testing.T) {
	for seed := range uint64(4) {
		const sites = 12
		draw, w := rand.New(rand.NewPCG(seed, 0)), newRun(t, sites)
		withhold(t, w, draw.Perm(sites)[:2]...)
		for range 20 {
			a := audited(draw.IntN(sites), []finding.Status{finding.Pass, finding.Fail}[draw.IntN(2)])
			if draw.IntN(3) == 0 {
				a.Host = keyAt(draw.IntN(sites + 2))
			}
			check(t, w.Commit([]Attempt{a}))
		}
		if seed%2 == 0 {
			check(t, w.Join(t.Context(), "t.csv", []finding.Check{{ID: "b"}}, func(string) []finding.Finding {
				return []finding.Finding{{Check: "b", Role: finding.RoleSite, Status: finding.Warn}}
			}))
		}
		db := reopen(t, w, 0)

		var rows, findings, bots, requests []string
		for _, s := range collect(t, db.Sites(t.Context(), Selection{Query: finding.Query{Bots: true}, Requests: true})) {
			rows = append(rows, fmt.Sprintf("%s %s %s %s %d", s.Site.Key, s.Site.State, s.Site.DuplicateOf, s.Site.Origin, s.Site.Attempt))
			for _, f := range s.Findings {
				findings = append(findings, fmt.Sprintf("%s %s %s", f.Site, f.Check, f.Status))
			}
			bots = append(bots, slices.Repeat([]string{s.Site.Key}, len(s.Bots))...)
			requests = append(requests, slices.Repeat([]string{s.Site.Key}, len(s.Requests))...)
		}
		for query, want := range map[string][]string{
			"SELECT site, state, coalesce(duplicate_of, ''), coalesce(origin, ''), coalesce(attempt, 0) FROM run.sites": rows,
			`SELECT site, "check", status FROM run.findings`:                                                            findings,
			"SELECT site FROM run.bots":     bots,
			"SELECT site FROM run.requests": requests,
		} {
			got := lines(t, db.session, query)
			if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" || len(got) == 0 {
				t.Errorf("seed %d, %s: %s", seed, query, diff)
			}
		}
	}
}

func TestAFindingSetCountsOnlyOnceComplete(t *testing.T) {
	w := newRun(t, 2)
	check(t, w.Commit([]Attempt{audited(0, finding.Fail)}))
	judged := func(status finding.Status) []Attempt {
		a := audited(0, status)
		a.Site.Attempt = 1
		return []Attempt{a}
	}
	abandoned, err := w.NewSet(t.Context())
	check(t, err)
	check(t, abandoned.Add(judged(finding.Warn)))
	const shown = `SELECT site[6], status FROM run.findings WHERE "check" = 'a' ORDER BY site`
	if got := lines(t, w.session, shown); !slices.Equal(got, []string{"0 fail"}) {
		t.Errorf("with an incomplete set: %q", got)
	}

	draft, err := w.NewSet(t.Context())
	check(t, err)
	check(t, draft.Add(judged(finding.Pass)))
	check(t, draft.Complete(t.Context(), FindingSet{Engine: "2.0.0"}, passesScore100))
	check(t, w.Commit([]Attempt{audited(1, finding.Warn)}))
	if got := lines(t, w.session, shown); !slices.Equal(got, []string{"0 pass", "1 warn"}) {
		t.Errorf("with the second set: %q", got)
	}
	if got := lines(t, w.session, "SELECT score, finding_set FROM run.scores"); !slices.Equal(got, []string{"100 2"}) {
		t.Errorf("scores: %q", got)
	}

	first := reopen(t, w, 1)
	records := collect(t, first.Records(t.Context(), finding.Query{}))
	if records[0].Findings[0].Status != finding.Fail || records[1].Site.State != finding.Pending || first.Wave().Provenance.Engine != "1.0.0" {
		t.Errorf("the first set changed: %+v", records)
	}
	_, err = Open(t.Context(), w.dir, 3)
	refused(t, err, "only sets 1 to 2")
}
