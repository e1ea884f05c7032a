package analysis_test

import (
	"math/rand/v2"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

var allRubrics = []string{"sari@v0.2", "agentspeed@r2026.07.1", "aur@v1.0.1"}

// everything runs each analysis, and returns its JSON and its text. A NaN would fail to encode.
func everything(t *testing.T, m, later *memory, base, other *rubrics.Rubric, seed int64) string {
	options := analysis.Options{Draws: 40, Seed: seed, Top: 3}
	all := must(analysis.Load(t.Context(), m, options, base, other))
	summary, comparison, robustness := all[0].Summary(), must(all[0].Compare(t.Context(), options, all[1])), must(all[0].Sensitivity(t.Context(), options))
	results := []any{summary, comparison, robustness, slices.Collect(all[0].Sites(true))}
	text := slices.Concat(report.SummaryText(summary), report.ComparisonText(comparison), report.SensitivityText(robustness))
	if summary.Audited > 0 {
		panel := must(analysis.Follow(t.Context(), base, options, m, later))
		explanation := must(analysis.Explain(t.Context(), m, base, "s0.test", options))
		results, text = append(results, panel, explanation), slices.Concat(text, report.PanelText(panel), report.ExplanationText(explanation))
	}
	var out strings.Builder
	if err := text.WriteMarkdown(&out); err != nil {
		t.Fatal(err)
	}
	return asJSON(results) + out.String()
}

func TestNoResultDependsOnOrderOrCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	random, other := rand.New(rand.NewPCG(1, 1)), builtin("sari@v0.3")
	for _, ref := range allRubrics {
		base := builtin(ref)
		m, later := randomWave(1, 120, finding.Ecommerce, base, other), randomWave(2, 100, finding.Ecommerce, base, other)
		runtime.GOMAXPROCS(1)
		first := everything(t, m, later, base, other, 1)
		for _, records := range [][]finding.Record{m.records, later.records} {
			random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
		}
		runtime.GOMAXPROCS(7)
		if everything(t, m, later, base, other, 1) != first {
			t.Errorf("%s: another order and number of cores gave other results", ref)
		}
		if everything(t, m, later, base, other, 2) == first {
			t.Errorf("%s: another seed gave the same results", ref)
		}
	}
}

func TestDegenerateWavesGiveHonestOutput(t *testing.T) {
	// A dash stands for an undefined figure in a table, but a sentence must say why instead.
	garbled := regexp.MustCompile(`(?m)NaN|[+-]Inf|%!|<nil>|-0\.0+\b|^[^|{\[].*–.*$`)
	shapes := map[string]func(*finding.Record){
		"varied":      func(*finding.Record) {},
		"all tied":    func(r *finding.Record) { setAll(r, finding.Pass) },
		"all failed":  func(r *finding.Record) { setAll(r, finding.Fail) },
		"all skipped": func(r *finding.Record) { setAll(r, finding.Skip) },
		"all low":     func(r *finding.Record) { r.Site.Confidence = finding.Low },
		"all dead":    func(r *finding.Record) { r.Site.State, r.Findings = finding.Unreachable, nil },
	}
	for i, ref := range allRubrics {
		base, other := builtin(ref), builtin(allRubrics[(i+1)%len(allRubrics)])
		for name, shape := range shapes {
			for _, n := range []int{0, 1, 2, 5} {
				m := randomWave(uint64(n), n, finding.Ecommerce, base, other)
				for j := range m.records {
					shape(&m.records[j])
				}
				if bad := garbled.FindString(everything(t, m, m, base, other, 1)); bad != "" {
					t.Errorf("%s, %d sites %s: the output has %q", ref, n, name, bad)
				}
			}
		}
	}
}

func setAll(record *finding.Record, status finding.Status) {
	for i := range record.Findings {
		record.Findings[i].Status = status
	}
}

func TestScalingEveryWeightChangesNothing(t *testing.T) {
	for _, ref := range allRubrics {
		base, weights := builtin(ref), map[string]float64{}
		scorer := base.Scorer(finding.Ecommerce)
		for _, check := range scorer.Checks() {
			weights[check.Check] = check.Weight * 3.7
		}
		for _, category := range scorer.Categories() {
			weights[category.ID] = category.Weight * 3.7
		}
		scores := load(t, randomWave(4, 300, finding.Ecommerce, base), base)
		p := must(scores.Preview(weights, 0))
		same(t, ref, []any{p.MaxRankShift, p.OnlyBefore, p.OnlyAfter}, "[0,0,0]")
		near(t, ref+" mean", p.Mean, *scores.Summary().Mean)
	}
}
