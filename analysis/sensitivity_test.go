package analysis_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func sensitivity(t *testing.T, scores *analysis.Scores, options analysis.Options) analysis.Sensitivity {
	options.Draws = 200
	return must(scores.Sensitivity(t.Context(), options))
}

// The ranks, nominal weights and shifts are those that COINr 1.1.14 gives for these inputs.
func TestSensitivityMatchesCOINr(t *testing.T) {
	m := newWave("x.a1", "x.a2", "x.b1", "x.b2", "x.c1", "x.c2")
	for i, cells := range [][]float64{
		{pass, pass, pass, warn, fail, pass},
		{fail, pass, warn, pass, pass, fail},
		{fail, pass, warn, pass, pass, fail},
		{fail, pass, skip, skip, warn, pass},
		{pass, fail, fail, skip, pass, warn},
		{fail, fail, fail, fail, fail, warn},
		{fail, warn, pass, fail, skip, skip},
		{skip, pass, warn, warn, fail, fail},
	} {
		m.add(fmt.Sprintf("s%d", i+1), cells...)
	}
	index := inventedRubric("index", `missing: drop
categories:
  - {id: a, weight: 50, checks: [{check: x.a1, weight: 3}, {check: x.a2, weight: 1}]}
  - {id: b, weight: 30, checks: [{check: x.b1, weight: 1}, {check: x.b2, weight: 1}]}
  - {id: c, weight: 20, checks: [{check: x.c1, weight: 1}, {check: x.c2, weight: 3}]}`)
	s := sensitivity(t, load(t, m, index), analysis.Options{})

	var ranks []string
	for _, r := range s.Ranks {
		ranks = append(ranks, fmt.Sprint(r.Site, ":", r.Rank))
	}
	expectJSON(t, "ranks", strings.Join(ranks, " "), `"s1:1 s8:2 s5:3 s4:4 s2:5 s3:5 s7:7 s6:8"`)

	withoutCategory := s.LeaveOneOut[len(m.wave.Checks):]
	for i, want := range []float64{2.25, 0.125, 0.75} {
		expectNear(t, "without "+withoutCategory[i].ID, withoutCategory[i].MeanRankShift, want)
	}

	var realised, influence float64
	for i, want := range []float64{0.375, 0.125, 0.15, 0.15, 0.05, 0.15} {
		expectNear(t, "nominal", &s.Weights[i].Nominal, want)
		realised += *s.Weights[i].Realised
		influence += *s.Weights[i].Influence
	}
	expectNear(t, "realised in all", &realised, 1)
	expectNear(t, "influence in all", &influence, 1)
	expectNear(t, "realised by x.a1", s.Weights[0].Realised, (5*0.375+0.375/0.7+0.375/0.8)/8)
	expectJSON(t, "level", s.Perturbation.Level, `"checks and categories"`)
}

const threeChecks = "categories: [{id: all, checks: [{check: x.a, weight: 4}, {check: x.b, weight: 2}, {check: x.c, weight: 4}]}]"

func TestInfluenceAndRedundancy(t *testing.T) {
	m := newWave("x.a", "x.b", "x.c")
	m.add("one.test", pass, fail, pass)
	m.add("two.test", fail, pass, pass)
	s := sensitivity(t, load(t, m, inventedRubric("r", threeChecks)), analysis.Options{})
	expectJSON(t, "influence", []any{s.Weights[0].Influence, s.Weights[1].Influence, s.Weights[2].Influence}, "[2,-1,0]")
	expectJSON(t, "strongest pair", s.Redundancy.Pairs[0], `{"a":"x.a","b":"x.b","n":2,"correlation":-1}`)
	if last := s.Redundancy.Pairs[2]; last.Correlation != nil || last.Note == "" {
		t.Errorf("a constant check has the correlation %s", asJSON(last))
	}
}

func TestASweepFindsWhereTheTopChanges(t *testing.T) {
	m := newWave("x.a", "x.b", "x.c")
	// Each site's points, when x.a weighs a, are beside it.
	m.add("steady.test", warn, pass, warn) // a/2 + 4
	m.add("keen.test", pass, fail, warn)   // a + 2
	m.add("other.test", fail, warn, pass)  // 5
	scores := load(t, m, inventedRubric("r", strings.Replace(threeChecks, "x.a, weight: 4", "x.a, weight: 3.2", 1)))
	for span, want := range map[analysis.SweepRange]string{
		{ID: "x.a", From: 0, To: 13}:    "[2,4,4]",
		{ID: "x.a", From: 3.2, To: 0}:   "[2,null,2]",
		{ID: "x.a", From: 2.5, To: 3.5}: "[null,null,null]",
		{ID: "x.a", From: 6, To: 9}:     "[null,6,6]",
	} {
		w := sensitivity(t, scores, analysis.Options{Top: 1, Sweep: &span}).Sweep
		expectJSON(t, fmt.Sprint(span), []any{w.ChangeBelow, w.ChangeAbove, w.FirstChange}, want)
	}
	for _, span := range []analysis.SweepRange{{ID: "x.z", To: 1}, {ID: "x.a", From: -1, To: 1}, {ID: "x.a", From: 1, To: 1}} {
		if _, err := scores.Sensitivity(t.Context(), analysis.Options{Sweep: &span}); !badinput.Is(err) {
			t.Errorf("%v gave %v", span, err)
		}
	}
}

func TestBoundsOnTheMeanOfAllAuditedSites(t *testing.T) {
	m := newWave("x.a", "x.b", "x.c")
	m.add("seen.test", pass, skip, fail).Cohort = "a"
	withoutPages(m.add("walled.test", skip, pass, fail), finding.Challenged).Cohort = "b"
	under := inventedRubric("r", "min_confidence: medium\n"+threeChecks)
	e := sensitivity(t, load(t, m, under), analysis.Options{}).Exclusion

	expectJSON(t, "bounds", e.Bounds, `{"n":2,"low":30,"high":50}`)
	expectJSON(t, "all bounds", e.AllBounds, `{"n":2,"low":30,"high":60}`)
	expectJSON(t, "crude bounds", e.CrudeBounds, `{"n":2,"low":20,"high":70}`)
	expectJSON(t, "rates", []any{e.Reasons, e.Cohorts[1].Rate}, `[[{"name":"challenged","excluded":1,"n":2,"rate":0.5}],1]`)
	expectJSON(t, "thresholds", []any{e.Thresholds[0].Mean, e.Thresholds[1].Mean}, "[30,40]")
	expectJSON(t, "adoption", []int{e.Adoption[1].Included.Unknown, e.Adoption[1].Excluded.Count}, "[1,1]")
}

func TestGatesHoldInEveryDrawAndOmission(t *testing.T) {
	m := newWave("x.a", "x.b", "x.c")
	m.add("gated.test", pass, fail, pass)
	m.add("open.test", fail, pass, warn)
	gated := inventedRubric("r", threeChecks+"\ngates: [{id: shut, all_zero: [x.b], cap: 10}]")
	s := sensitivity(t, load(t, m, gated), analysis.Options{Top: 1})

	expectJSON(t, "gated site", s.Ranks[1], `{"site":"gated.test","score":10,"rank":2,"p05":2,"p50":2,"p95":2,"top_share":0}`)
	expectNear(t, "the least score without x.b", s.LeaveOneOut[1].Min, 10)
	ungated := slices.IndexFunc(s.Methods, func(m analysis.MethodChoice) bool { return m.ID == "no_gates" })
	expectNear(t, "Spearman without gates", s.Methods[ungated].Spearman, -1)
}

func TestSkipsCanBreakTheClassPolicy(t *testing.T) {
	m := newWave("x.a", "x.b", "x.c")
	m.wave.Checks[1].Class = finding.Heuristic
	m.add("seen.test", pass, pass, fail)
	m.add("partly.test", pass, pass, skip)
	under := inventedRubric("r", "missing: drop\nclass_policy: {heuristic_max: 0.3}\n"+threeChecks)
	h := sensitivity(t, load(t, m, under), analysis.Options{}).Classes[1]

	expectNear(t, "realised", h.Realised, (0.2+1.0/3)/2)
	expectJSON(t, "policy", []any{h.Class, h.Nominal, h.Outside}, `["H",0.2,1]`)
}

func TestALargeWaveSaysWhatItCutsShort(t *testing.T) {
	m := newWave("x.a")
	for i := range 10_500 {
		m.add(fmt.Sprintf("s%d.test", i), float64(i%1000)/10)
	}
	s := must(load(t, m, byValueOf("a", "")).Sensitivity(t.Context(), analysis.Options{Draws: 10}))
	if len(s.Ranks) != 1000 || !strings.Contains(s.Notes[0], "first 1000 of its 10500") {
		t.Errorf("%d rank intervals, with the notes %q", len(s.Ranks), s.Notes)
	}
	a := rescore(t, m, analysis.Options{}, byValueOf("a", ""), byValueOf("a", ""))
	if a.Differences.Draws != 900 || !strings.Contains(a.Notes[0], "900 draws instead of 10000") {
		t.Errorf("%d draws, with the notes %q", a.Differences.Draws, a.Notes)
	}
}

func TestAnInterruptedAnalysisGivesNoPartialResult(t *testing.T) {
	sari := builtin("sari@v0.2")
	scores := load(t, randomWave(1, 30, finding.Publisher, sari), sari)
	for _, at := range []string{"the bootstrap", "varying the weights", "leaving one out", "sweeping", "correlating checks"} {
		ctx, stop := context.WithCancel(t.Context())
		stopAtStage := func(stage string, _, _ int) {
			if stage == at {
				stop()
			}
		}
		_, err := scores.Sensitivity(ctx, analysis.Options{Draws: 20, Progress: stopAtStage})
		stop()
		if !errors.Is(err, context.Canceled) {
			t.Errorf("stopping at %s gave %v", at, err)
		}
	}
}

// With default draws, 10,000 sites must take under 10 s on two cores. AUR's curve and gates cost the most.
func BenchmarkSensitivity(b *testing.B) {
	for _, ref := range []string{"sari@v0.2", "aur@v1.0.1"} {
		m := randomWave(1, 10_000, finding.Ecommerce, builtin(ref))
		for i := range m.records {
			m.records[i].Site.Confidence = finding.High
		}
		b.Run(ref, func(b *testing.B) {
			for b.Loop() {
				scores := load(b, m, builtin(ref))
				s := must(scores.Sensitivity(b.Context(), analysis.Options{}))
				if len(s.Notes) > 0 {
					b.Fatalf("the analysis was cut short: %q", s.Notes)
				}
			}
		})
	}
}

func TestTheDefaultSweepPassesOverChecksThatDoNotVary(t *testing.T) {
	m := newWave("x.unseen", "x.same", "x.a", "x.b")
	m.add("a.test", skip, pass, pass, fail)
	m.add("b.test", skip, pass, fail, pass)
	under := inventedRubric("r", `
categories:
  - id: all
    checks: [{check: x.unseen, weight: 9}, {check: x.same, weight: 5}, {check: x.a, weight: 3}, {check: x.b, weight: 2}]`)
	expectJSON(t, "sweep", sensitivity(t, load(t, m, under), analysis.Options{}).Sweep.SweepRange, `{"id":"x.a","from":0,"to":6}`)
}

func TestACorrelationOfTwoSitesComesAfterTheRest(t *testing.T) {
	m := newWave("x.rare", "x.a", "x.b")
	m.add("a.test", pass, pass, pass)
	m.add("b.test", fail, fail, fail)
	m.add("c.test", skip, pass, fail)
	under := inventedRubric("r", `
categories: [{id: all, checks: [{check: x.rare, weight: 1}, {check: x.a, weight: 1}, {check: x.b, weight: 1}]}]`)
	first := sensitivity(t, load(t, m, under), analysis.Options{}).Redundancy.Pairs[0]
	expectJSON(t, "n", first.N, "3")
	expectNear(t, "correlation", first.Correlation, 0.5)
}
