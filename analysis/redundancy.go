package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Redundancy is how far the rubric's checks measure the same thing at the scored sites.
// A skip is no measurement, so each figure is over the sites at which all its checks were seen.
type Redundancy struct {
	Pairs      []CheckCorrelation `json:"pairs"` // the strongest first
	Categories []Consistency      `json:"categories"`
}

// CheckCorrelation is Pearson's correlation of two checks' credits.
type CheckCorrelation struct {
	A           string   `json:"a"`
	B           string   `json:"b"`
	N           int      `json:"n"`
	Correlation *float64 `json:"correlation"`
	Note        string   `json:"note,omitempty"`
}

// Consistency is Cronbach's alpha of the credits of a category's checks, less any that were seen nowhere.
type Consistency struct {
	Category string   `json:"category"`
	Checks   int      `json:"checks"`
	N        int      `json:"n"`
	Alpha    *float64 `json:"alpha"`
	Note     string   `json:"note,omitempty"`
}

// redundancy covers the checks that have any weight. It stops short, with a partial result, once ctx ends.
func (t *creditTable) redundancy(ctx context.Context, options Options) Redundancy {
	var weighted []int
	var categories []string
	for j, check := range t.checks {
		if check.Share > 0 {
			weighted = append(weighted, j)
			categories = append(categories, check.Category)
		}
	}
	r := Redundancy{Pairs: []CheckCorrelation{}, Categories: []Consistency{}}

	step := options.progress("correlating checks", len(weighted))
	for n, a := range weighted {
		for _, b := range weighted[n+1:] {
			if ctx.Err() != nil {
				return r
			}
			r.Pairs = append(r.Pairs, t.correlation(a, b))
		}
		step()
	}
	slices.SortStableFunc(r.Pairs, func(a, b CheckCorrelation) int {
		return cmp.Or(cmp.Compare(b.strength(), a.strength()), cmp.Compare(b.N, a.N))
	})

	// A category's checks are adjacent, so Compact leaves each category once.
	for _, category := range slices.Compact(categories) {
		r.Categories = append(r.Categories, t.consistency(category, weighted))
	}
	return r
}

func (t *creditTable) correlation(a, b int) CheckCorrelation {
	seen := completeCases(t.credits[a], t.credits[b])
	c := CheckCorrelation{
		A:           t.checks[a].Check,
		B:           t.checks[b].Check,
		N:           len(seen[0]),
		Correlation: defined(stats.Pearson(seen[0], seen[1])),
	}
	if c.Correlation == nil {
		c.Note = "One of the checks does not vary between the sites at which both were seen."
	}
	return c
}

// strength is the key that pairs are sorted by: the absolute correlation. Below every such pair come
// those of only two sites, which always correlate perfectly, and then those with no correlation.
func (c CheckCorrelation) strength() float64 {
	switch {
	case c.Correlation == nil:
		return -2
	case c.N == 2:
		return -1
	}
	return quantum.Round(math.Abs(*c.Correlation))
}

// consistency is over those of the given checks that are in the category.
func (t *creditTable) consistency(category string, checks []int) Consistency {
	var items [][]float64
	for _, j := range checks {
		if t.checks[j].Category == category && t.seenAnywhere(j) {
			items = append(items, t.credits[j])
		}
	}

	c := Consistency{Category: category, Checks: len(items)}
	if len(items) > 0 {
		complete := completeCases(items...)
		c.N = len(complete[0])
		c.Alpha = defined(stats.Alpha(complete))
	}
	switch {
	case len(items) < 2:
		c.Note = "Alpha needs two checks that were seen."
	case c.Alpha == nil:
		c.Note = "Alpha needs totals that differ between the sites at which all the checks were seen."
	}
	return c
}
