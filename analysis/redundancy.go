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

func (w *workings) redundancy(ctx context.Context, options Options) Redundancy {
	r := Redundancy{Pairs: []CheckCorrelation{}, Categories: []Consistency{}}
	var categories []string
	var weighed []int
	for j, check := range w.checks {
		if check.Share > 0 {
			weighed, categories = append(weighed, j), append(categories, check.Category)
		}
	}
	step := options.counter("correlating checks", len(weighed))
	for n, a := range weighed {
		for _, b := range weighed[n+1:] {
			if ctx.Err() == nil {
				r.Pairs = append(r.Pairs, w.correlation(a, b))
			}
		}
		step()
	}
	strength := func(c CheckCorrelation) float64 {
		switch {
		case c.Correlation == nil:
			return -2
		case c.N == 2: // two sites always lie on a line
			return -1
		}
		return quantum.Round(math.Abs(*c.Correlation))
	}
	slices.SortStableFunc(r.Pairs, func(a, b CheckCorrelation) int {
		return cmp.Or(cmp.Compare(strength(b), strength(a)), cmp.Compare(b.N, a.N))
	})
	for _, category := range slices.Compact(categories) {
		r.Categories = append(r.Categories, w.consistency(category, weighed))
	}
	return r
}

func (w *workings) correlation(a, b int) CheckCorrelation {
	seen := completeCases(w.credits[a], w.credits[b])
	c := CheckCorrelation{A: w.checks[a].Check, B: w.checks[b].Check, N: len(seen[0]), Correlation: defined(stats.Pearson(seen[0], seen[1]))}
	if c.Correlation == nil {
		c.Note = "One of the checks does not vary between the sites at which both were seen."
	}
	return c
}

func (w *workings) consistency(category string, weighed []int) Consistency {
	var items [][]float64
	for _, j := range weighed {
		if w.checks[j].Category == category && slices.ContainsFunc(w.credits[j], func(credit float64) bool { return !math.IsNaN(credit) }) {
			items = append(items, w.credits[j])
		}
	}
	c := Consistency{Category: category, Checks: len(items)}
	if len(items) > 0 {
		items = completeCases(items...)
		c.N, c.Alpha = len(items[0]), defined(stats.Alpha(items))
	}
	switch {
	case len(items) < 2:
		c.Note = "Alpha needs two checks that were seen."
	case c.Alpha == nil:
		c.Note = "Alpha needs totals that differ between the sites at which all the checks were seen."
	}
	return c
}

// completeCases returns the columns without the rows in which any is NaN.
func completeCases(columns ...[]float64) [][]float64 {
	if !slices.ContainsFunc(columns, func(column []float64) bool { return slices.ContainsFunc(column, math.IsNaN) }) {
		return columns
	}
	kept := make([][]float64, len(columns))
	for j := range kept {
		kept[j] = make([]float64, 0, len(columns[j]))
	}
	for i := range columns[0] {
		if !slices.ContainsFunc(columns, func(column []float64) bool { return math.IsNaN(column[i]) }) {
			for j, column := range columns {
				kept[j] = append(kept[j], column[i])
			}
		}
	}
	return kept
}
