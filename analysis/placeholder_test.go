package analysis_test

import (
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestPlaceholderIsCountedApartAndIsInNoMean(t *testing.T) {
	wave := newWave("a.b")
	wave.add("open.example", 1)
	withoutPages(wave.add("parked.example", 0), finding.Placeholder)
	rubric := inventedRubric("lenient", "categories: [{id: c, checks: [{check: a.b, weight: 1}]}]")

	scores := load(t, wave, rubric)
	summary := scores.Summary()
	expectJSON(t, "exclusions", summary.Exclusions, `{"placeholder":1}`)
	expectNear(t, "mean", summary.Mean, 100)
	expectNear(t, "mean with the excluded", summary.AllAudited.Mean, 100)

	sensitivity := must(scores.Sensitivity(t.Context(), analysis.Options{}))
	expectJSON(t, "crude bounds", sensitivity.Exclusion.CrudeBounds, `{"n":1,"low":100,"high":100}`)
}
