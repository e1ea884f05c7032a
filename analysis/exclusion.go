package analysis

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

// ExclusionBias is who was left out of the headlines, and how far that could have moved them.
type ExclusionBias struct {
	Audited    int                 `json:"audited"`
	Excluded   int                 `json:"excluded"`
	Rate       *float64            `json:"rate"`
	Reasons    []ExclusionRate     `json:"reasons"` // the commonest first
	Cohorts    []ExclusionRate     `json:"cohorts"`
	Thresholds []Threshold         `json:"thresholds"`
	Adoption   []AdoptionByOutcome `json:"adoption"`

	// Bounds on the mean of all audited sites, from the narrowest assumption to none.
	Bounds      Bounds `json:"bounds"`       // the excluded sites' unobserved points at zero, then in full
	AllBounds   Bounds `json:"all_bounds"`   // the same for every site's unobserved points
	CrudeBounds Bounds `json:"crude_bounds"` // the excluded sites at 0, then 100
}

// ExclusionRate is the share of N audited sites that were excluded for a reason, or within a cohort.
type ExclusionRate struct {
	Name     string  `json:"name"`
	Excluded int     `json:"excluded"`
	N        int     `json:"n"`
	Rate     float64 `json:"rate"`
}

// Threshold is the headlines, had the rubric asked for another confidence.
type Threshold struct {
	MinConfidence finding.Confidence `json:"min_confidence"`
	Statistics
}

// AdoptionByOutcome is a site check's adoption among the included and among the excluded sites.
type AdoptionByOutcome struct {
	Check    string   `json:"check"`
	Included Adoption `json:"included"`
	Excluded Adoption `json:"excluded"`
}

// Bounds are the least and the most that a mean of N sites could be; nil when N is 0.
type Bounds struct {
	N    int      `json:"n"`
	Low  *float64 `json:"low"`
	High *float64 `json:"high"`
}

func (s *Scores) exclusionBias() ExclusionBias {
	summary := s.Summary()
	rate := func(name string, excluded, n int) ExclusionRate {
		return ExclusionRate{name, excluded, n, float64(excluded) / float64(n)}
	}
	b := ExclusionBias{
		Audited: summary.Audited, Excluded: summary.Excluded, Rate: ratio(summary.Excluded, summary.Audited),
		Reasons: []ExclusionRate{}, Cohorts: []ExclusionRate{}, Adoption: []AdoptionByOutcome{},
	}
	for _, reason := range slices.Sorted(maps.Keys(summary.Exclusions)) {
		b.Reasons = append(b.Reasons, rate(reason, summary.Exclusions[reason], b.Audited))
	}
	slices.SortStableFunc(b.Reasons, func(x, y ExclusionRate) int { return cmp.Compare(y.Excluded, x.Excluded) })
	for _, cohort := range s.groups(func(at *site) string { return at.cohort }) {
		b.Cohorts = append(b.Cohorts, rate(cohort.Name, cohort.Excluded, cohort.Audited))
	}
	for _, level := range confidenceLevels() {
		method := s.scorer.Method()
		method.MinConfidence = level
		b.Thresholds = append(b.Thresholds, Threshold{level, s.under(method).statistics()})
	}
	reads := s.scorer.Reads()
	for i, check := range s.siteChecks {
		if check.perSite && slices.Contains(reads, check.id) {
			b.Adoption = append(b.Adoption, AdoptionByOutcome{check.id, s.passes[i].included.adoption(check.title), s.passes[i].excluded.adoption(check.title)})
		}
	}
	b.Bounds.Low, b.AllBounds.Low, b.CrudeBounds.Low = s.meansWith(rubrics.MissingZero, 0)
	b.Bounds.High, b.AllBounds.High, b.CrudeBounds.High = s.meansWith(rubrics.MissingFull, 100)
	b.Bounds.N, b.AllBounds.N, b.CrudeBounds.N = b.Audited, b.Audited, b.Audited
	return b
}

// meansWith gives one end of each of the three bounds.
func (s *Scores) meansWith(missing rubrics.Missing, extreme float64) (excludedVary, allVary, crude *float64) {
	method := s.scorer.Method()
	method.Missing = missing
	variant := s.scorer.With(method)
	narrow, wide, blunt := make([]float64, len(s.sites)), make([]float64, len(s.sites)), make([]float64, len(s.sites))
	for i, actual := range s.totals {
		wide[i] = extreme
		if total := variant.TotalAt(s.sheet, i); total.Scored {
			wide[i] = total.Score
		}
		if narrow[i], blunt[i] = wide[i], extreme; actual.Included() {
			narrow[i], blunt[i] = actual.Score, actual.Score
		}
	}
	return statisticsOf(narrow).Mean, statisticsOf(wide).Mean, statisticsOf(blunt).Mean
}
