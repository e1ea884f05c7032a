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

// memoryWave is a [finding.Source] that honours a query's sites and checks, and records each query.
type memoryWave struct {
	wave    finding.Wave
	records []finding.Record
	queries []finding.Query
}

func (m *memoryWave) Wave() finding.Wave {
	m.wave.Listed = len(m.records)
	return m.wave
}

func (m *memoryWave) Records(_ context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	m.queries = append(m.queries, q)
	unwanted := func(f finding.Finding) bool { return q.Checks != nil && !slices.Contains(q.Checks, f.Check) }

	return func(yield func(finding.Record, error) bool) {
		for _, record := range m.records {
			if q.Sites != nil && !slices.Contains(q.Sites, record.Site.Key) {
				continue
			}
			record.Findings = slices.DeleteFunc(slices.Clone(record.Findings), unwanted)
			if !yield(record, nil) {
				return
			}
		}
	}
}

// newWave returns a wave with the given site checks, and no sites yet.
func newWave(checks ...string) *memoryWave {
	m := &memoryWave{wave: finding.Wave{ID: "w", Vertical: finding.Publisher, FindingSet: 1, Collected: checks}}
	for _, id := range checks {
		m.wave.Checks = append(m.wave.Checks, finding.Check{
			ID:          id,
			Revision:    1,
			Class:       finding.Deterministic,
			Scope:       finding.OncePerSite,
			Remediation: "Mend " + id + ".",
		})
	}
	return m
}

// A cell is a site's result on one check. It is one of these, or a number from 0 up, which is a pass with that value.
const (
	pass = -1 - iota
	warn
	fail
	skip
)

var statusOfCell = map[float64]finding.Status{pass: finding.Pass, warn: finding.Warn, fail: finding.Fail, skip: finding.Skip}

// add lists an audited site with a cell for each of the wave's checks. The result can be changed until the next call.
func (m *memoryWave) add(key string, cells ...float64) *finding.Site {
	record := finding.Record{Site: finding.Site{Key: key, State: finding.Audited, Confidence: finding.High}}
	for i, cell := range cells {
		f := finding.Finding{Site: key, Check: m.wave.Checks[i].ID, Role: finding.RoleSite, Status: statusOfCell[cell]}
		if cell >= 0 {
			f.Status = finding.Pass
			f.Value = &cell
		}
		record.Findings = append(record.Findings, f)
	}
	m.records = append(m.records, record)
	return &m.records[len(m.records)-1].Site
}

// withoutPages marks a site as one of which no page was read.
func withoutPages(site *finding.Site, reason finding.Reason) *finding.Site {
	site.Confidence = finding.Low
	site.Reason = reason
	return site
}

// randomWave has sites of every quality, confidence and cohort for the checks of some rubrics.
func randomWave(seed uint64, sites int, vertical finding.Vertical, under ...*rubrics.Rubric) *memoryWave {
	var checks []string
	for _, rubric := range under {
		checks = append(checks, rubric.Scorer(vertical).Reads()...)
	}
	slices.Sort(checks)
	m := newWave(slices.Compact(checks)...)
	m.wave.Vertical = vertical

	shortfalls := []float64{fail, fail, fail, warn, skip}
	cohorts := []string{"a", "b", ""}
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range sites {
		quality := random.Float64()
		cells := make([]float64, len(m.wave.Checks))
		for j := range cells {
			cells[j] = shortfalls[random.IntN(len(shortfalls))]
			if random.Float64() < quality {
				cells[j] = pass
			}
		}

		site := m.add(fmt.Sprintf("s%d.test", i), cells...)
		site.Cohort = cohorts[random.IntN(len(cohorts))]
		if random.IntN(8) == 0 {
			withoutPages(site, finding.NoCandidates)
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

// builtinRefs are the built-in rubrics that between them use every feature of the scorer.
var builtinRefs = []string{"sari@v0.2", "agentspeed@r2026.07.1", "aur@v1.0.1"}

func builtin(ref string) *rubrics.Rubric { return must(rubrics.Load(ref)) }

// inventedRubric parses a rubric from the YAML that follows its title.
func inventedRubric(id, body string) *rubrics.Rubric {
	header := "id: " + id + "\nversion: v1\ntitle: Invented\n"
	return must(rubrics.Parse(id, []byte(header+body)))
}

// byValueOf is a rubric under which a site's score is its value of the check x.NAME. The settings are further lines of YAML.
func byValueOf(name, settings string) *rubrics.Rubric {
	categories := "categories: [{id: all, checks: [{check: x." + name + ", weight: 1, scale: {zero: 0, full: 100}}]}]"
	return inventedRubric("only-"+name, settings+"\n"+categories)
}

func load(t testing.TB, m *memoryWave, under *rubrics.Rubric) *analysis.Scores {
	all := must(analysis.Load(t.Context(), m, analysis.Options{}, under))
	return all[0]
}

// rescore compares one alternative with a baseline.
func rescore(t *testing.T, m *memoryWave, options analysis.Options, baseline, alternative *rubrics.Rubric) analysis.Alternative {
	comparison := must(analysis.Rescore(t.Context(), m, options, baseline, alternative))
	return comparison.Alternatives[0]
}

func asJSON(v any) string { return string(must(json.Marshal(v))) }

// expectJSON compares through JSON, as users' scripts would.
func expectJSON(t *testing.T, label string, got any, want string) {
	t.Helper()
	if asJSON(got) != want {
		t.Errorf("%s = %s, want %s", label, asJSON(got), want)
	}
}

func expectNear(t *testing.T, label string, got *float64, want float64) {
	t.Helper()
	if got == nil || math.Abs(*got-want) > 1e-7 {
		t.Errorf("%s = %s, want %v", label, asJSON(got), want)
	}
}
