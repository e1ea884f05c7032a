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

// allOutput runs each analysis, and returns its JSON and its Markdown. A NaN would fail to encode.
func allOutput(t *testing.T, m, later *memoryWave, base, other *rubrics.Rubric) string {
	ctx := t.Context()
	options := analysis.Options{Draws: 40, Seed: 1, Top: 3}
	all := must(analysis.Load(ctx, m, options, base, other))
	scores := all[0]

	summary := scores.Summary()
	comparison := must(scores.Compare(ctx, options, all[1]))
	sensitivity := must(scores.Sensitivity(ctx, options))
	results := []any{summary, comparison, sensitivity, slices.Collect(scores.Sites(true))}
	text := slices.Concat(report.SummaryText(summary), report.ComparisonText(comparison), report.SensitivityText(sensitivity))

	if summary.Audited > 0 {
		panel := must(analysis.Follow(ctx, base, options, m, later))
		explanation := must(analysis.Explain(ctx, m, base, "s0.test", options))
		results = append(results, panel, explanation)
		text = slices.Concat(text, report.PanelText(panel), report.ExplanationText(explanation))
	}

	var markdown strings.Builder
	if err := text.WriteMarkdown(&markdown); err != nil {
		t.Fatal(err)
	}
	return asJSON(results) + "\n" + markdown.String()
}

func TestNoResultDependsOnOrderOrCores(t *testing.T) {
	cores := runtime.GOMAXPROCS(0)
	defer runtime.GOMAXPROCS(cores)

	random := rand.New(rand.NewPCG(1, 1))
	shuffle := func(records []finding.Record) {
		random.Shuffle(len(records), func(i, j int) { records[i], records[j] = records[j], records[i] })
	}
	other := builtin("sari@v0.3")
	for _, ref := range builtinRefs {
		base := builtin(ref)
		m := randomWave(1, 120, finding.Ecommerce, base, other)
		later := randomWave(2, 100, finding.Ecommerce, base, other)
		runtime.GOMAXPROCS(1)
		first := allOutput(t, m, later, base, other)

		shuffle(m.records)
		shuffle(later.records)
		runtime.GOMAXPROCS(7)
		if allOutput(t, m, later, base, other) != first {
			t.Errorf("%s: another order and number of cores gave other results", ref)
		}
	}
}

func TestEveryRandomExperimentFollowsTheSeed(t *testing.T) {
	base, other := builtin("sari@v0.2"), builtin("sari@v0.3")
	m := randomWave(1, 120, finding.Ecommerce, base, other)
	later := randomWave(2, 100, finding.Ecommerce, base, other)

	// Only figures are compared. A whole result holds the seed, and so would differ even if the draws ignored it.
	figuresWith := func(seed int64) map[string]string {
		options := analysis.Options{Draws: 40, Seed: seed}
		sensitivity := must(load(t, m, base).Sensitivity(t.Context(), options))
		step := must(analysis.Follow(t.Context(), base, options, m, later)).Steps[0]
		return map[string]string{
			"bootstrap":        asJSON(sensitivity.Bootstrap.Mean),
			"rank intervals":   asJSON(sensitivity.Ranks),
			"paired bootstrap": asJSON(rescore(t, m, options, base, other).Differences.Mean),
			"panel interval":   asJSON([]any{step.Low, step.High}),
		}
	}
	second := figuresWith(2)
	for name, figures := range figuresWith(1) {
		if figures == second[name] {
			t.Errorf("%s: seeds 1 and 2 gave the same figures", name)
		}
	}
}

func TestDegenerateWavesGiveNoGarbledFigure(t *testing.T) {
	// A dash stands for an undefined figure in a table, but a sentence must say why instead.
	garbled := regexp.MustCompile(`(?m)NaN|[+-]Inf|%!|<nil>|-0\.0+\b|^[^|{\[].*–.*$`)
	shapes := map[string]func(*finding.Record){
		"varied":      func(*finding.Record) {},
		"all tied":    func(r *finding.Record) { setAll(r, finding.Pass) },
		"all failed":  func(r *finding.Record) { setAll(r, finding.Fail) },
		"all skipped": func(r *finding.Record) { setAll(r, finding.Skip) },
		"all low":     func(r *finding.Record) { r.Site.Confidence = finding.Low },
		"all unreachable": func(r *finding.Record) {
			r.Site.State = finding.Unreachable
			r.Findings = nil
		},
	}
	for i, ref := range builtinRefs {
		base := builtin(ref)
		other := builtin(builtinRefs[(i+1)%len(builtinRefs)])
		for name, shape := range shapes {
			for _, n := range []int{0, 1, 2, 5} {
				m := randomWave(uint64(n), n, finding.Ecommerce, base, other)
				for j := range m.records {
					shape(&m.records[j])
				}
				bad := garbled.FindString(allOutput(t, m, m, base, other))
				if bad != "" {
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
	for _, ref := range builtinRefs {
		base := builtin(ref)
		scorer := base.Scorer(finding.Ecommerce)
		weights := map[string]float64{}
		for _, check := range scorer.Checks() {
			weights[check.Check] = check.Weight * 3.7
		}
		for _, category := range scorer.Categories() {
			weights[category.ID] = category.Weight * 3.7
		}

		scores := load(t, randomWave(4, 300, finding.Ecommerce, base), base)
		p := must(scores.Preview(weights, 0))
		expectNear(t, ref+" points", &p.PointsAfter, 3.7*p.PointsBefore) // the weights did take effect
		expectJSON(t, ref, []any{p.MaxRankShift, p.OnlyBefore, p.OnlyAfter}, "[0,0,0]")
		expectNear(t, ref+" mean", p.Mean, *scores.Summary().Mean)
	}
}
