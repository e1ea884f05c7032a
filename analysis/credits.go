package analysis

import (
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/rubrics"
)

// creditTable holds what each check gave each scored site, with the sums that effective weights are computed from.
type creditTable struct {
	checks []rubrics.CheckWeight
	raw    []float64 // each site's raw total

	// These are parallel to checks.
	credits       [][]float64 // by site; NaN where we could not look
	possible      []float64   // the check's points on offer, summed over the sites
	crossProducts []float64   // Σ points × (raw − mean raw), over the sites

	classes *classTally
}

// newCreditTable scores the given sites in detail. Its sums run in their order.
func (s *Scores) newCreditTable(scored []int, options Options) *creditTable {
	checks := s.scorer.Checks()
	t := &creditTable{
		checks:        checks,
		raw:           make([]float64, len(scored)),
		credits:       make([][]float64, len(checks)),
		possible:      make([]float64, len(checks)),
		crossProducts: make([]float64, len(checks)),
		classes:       newClassTally(s.wave, checks, s.rubric.Definition().ClassPolicy),
	}
	for j := range checks {
		t.credits[j] = make([]float64, len(scored))
	}
	for n, site := range scored {
		t.raw[n] = s.totals[site].Raw
	}
	meanRaw := stats.Mean(t.raw)

	step := options.progress("weighing checks", len(scored))
	for n, site := range scored {
		results := s.scorer.ScoreAt(s.sheet, site).Checks
		for j, result := range results {
			credit := result.Credit
			if result.Skipped {
				credit = math.NaN()
			}
			t.credits[j][n] = credit
			t.possible[j] += result.Possible
			t.crossProducts[j] += result.Earned * (t.raw[n] - meanRaw)
		}
		t.classes.addSite(results)
		step()
	}
	return t
}

// varies reports whether a check's credit differs between the sites at which it was seen.
func (t *creditTable) varies(check int) bool {
	seen := completeCases(t.credits[check])[0]
	return stats.SD(seen) > 0
}

// seenAnywhere reports whether a check was seen at any scored site.
func (t *creditTable) seenAnywhere(check int) bool {
	return slices.ContainsFunc(t.credits[check], func(credit float64) bool { return !math.IsNaN(credit) })
}

// realisedShare turns points on offer, summed over the sites, into the mean share of a site's 100.
func (t *creditTable) realisedShare(possible float64) *float64 {
	return defined(possible / 100 / float64(len(t.raw)))
}

// completeCases returns the columns without the rows in which any is NaN. It copies them only if there is such a row.
func completeCases(columns ...[]float64) [][]float64 {
	hasNaN := func(column []float64) bool { return slices.ContainsFunc(column, math.IsNaN) }
	if !slices.ContainsFunc(columns, hasNaN) {
		return columns
	}

	kept := make([][]float64, len(columns))
	for j := range kept {
		kept[j] = make([]float64, 0, len(columns[j]))
	}
	for row := range columns[0] {
		incomplete := slices.ContainsFunc(columns, func(column []float64) bool { return math.IsNaN(column[row]) })
		if incomplete {
			continue
		}
		for j, column := range columns {
			kept[j] = append(kept[j], column[row])
		}
	}
	return kept
}
