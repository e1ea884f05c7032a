package analysis_test

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

// memory is a wave that honours a query and counts how often it is read.
type memory struct {
	wave    finding.Wave
	records []finding.Record
	queries []finding.Query
}

func (m *memory) Wave() finding.Wave {
	m.wave.Listed = len(m.records)
	return m.wave
}

func (m *memory) Records(_ context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	m.queries = append(m.queries, q)
	return func(yield func(finding.Record, error) bool) {
		for _, record := range m.records {
			record.Findings = slices.DeleteFunc(slices.Clone(record.Findings), func(f finding.Finding) bool {
				return q.Checks != nil && !slices.Contains(q.Checks, f.Check)
			})
			if (q.Sites == nil || slices.Contains(q.Sites, record.Site.Key)) && !yield(record, nil) {
				return
			}
		}
	}
}

func newWave(checks ...string) *memory {
	m := &memory{wave: finding.Wave{ID: "w", Vertical: finding.Publisher, FindingSet: 1, Collected: checks}}
	for _, id := range checks {
		m.wave.Checks = append(m.wave.Checks, finding.Check{ID: id, Revision: 1, Class: finding.Deterministic, Scope: finding.OncePerSite, Remediation: "Mend " + id + "."})
	}
	return m
}

// Cells that are no value.
const (
	pass = -1 - iota
	warn
	fail
	skip
)

// add lists an audited site with a cell for each of the wave's checks, and returns it for changes.
func (m *memory) add(key string, cells ...float64) *finding.Site {
	record := finding.Record{Site: finding.Site{Key: key, State: finding.Audited, Confidence: finding.High}}
	for i, cell := range cells {
		f := finding.Finding{Site: key, Check: m.wave.Checks[i].ID, Role: finding.RoleSite, Status: finding.Pass, Value: &cell}
		if cell < 0 {
			f.Status, f.Value = map[float64]finding.Status{pass: finding.Pass, warn: finding.Warn, fail: finding.Fail, skip: finding.Skip}[cell], nil
		}
		record.Findings = append(record.Findings, f)
	}
	m.records = append(m.records, record)
	return &m.records[len(m.records)-1].Site
}

// randomWave has sites of every quality, confidence and cohort for the checks of some rubrics.
func randomWave(seed uint64, sites int, vertical finding.Vertical, under ...*rubrics.Rubric) *memory {
	var checks []string
	for _, rubric := range under {
		checks = append(checks, rubric.Scorer(vertical).Reads()...)
	}
	slices.Sort(checks)
	m, random := newWave(slices.Compact(checks)...), rand.New(rand.NewPCG(seed, 0))
	m.wave.Vertical = vertical
	for i := range sites {
		quality, cells := random.Float64(), make([]float64, len(m.wave.Checks))
		for j := range cells {
			if cells[j] = []float64{fail, fail, fail, warn, skip}[random.IntN(5)]; random.Float64() < quality {
				cells[j] = pass
			}
		}
		site := m.add(fmt.Sprintf("s%d.test", i), cells...)
		if site.Cohort = []string{"a", "b", ""}[random.IntN(3)]; random.IntN(8) == 0 {
			site.Confidence, site.Reason = finding.Low, finding.NoCandidates
		}
	}
	return m
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func builtin(ref string) *rubrics.Rubric { return must(rubrics.Load(ref)) }

func rubric(id, body string) *rubrics.Rubric {
	return must(rubrics.Parse(id, []byte("id: "+id+"\nversion: v1\ntitle: Invented\n"+body)))
}

// only scores a site by the value of one check.
func only(check, fields string) *rubrics.Rubric {
	return rubric("only-"+check, fields+"\ncategories: [{id: all, checks: [{check: x."+check+", weight: 1, scale: {zero: 0, full: 100}}]}]")
}

func load(t testing.TB, m *memory, under *rubrics.Rubric) *analysis.Scores {
	return must(analysis.Load(t.Context(), m, analysis.Options{}, under))[0]
}

func asJSON(v any) string { return string(must(json.Marshal(v))) }

// same compares through JSON, as users' scripts would.
func same(t *testing.T, label string, got any, want string) {
	t.Helper()
	if asJSON(got) != want {
		t.Errorf("%s = %s, want %s", label, asJSON(got), want)
	}
}

func near(t *testing.T, label string, got *float64, want float64) {
	t.Helper()
	if got == nil || math.Abs(*got-want) > 1e-7 {
		t.Errorf("%s = %s, want %v", label, asJSON(got), want)
	}
}
