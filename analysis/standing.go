package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/rubrics"
)

// standing is each audited site's score and rank under one method: NaN and 0 for a site that is left out.
type standing struct {
	scores []float64
	ranks  []int32
}

func standingOf(sites int, totalAt func(site int) rubrics.Total) standing {
	scores := make([]float64, sites)
	for i := range scores {
		scores[i] = math.NaN()
		if total := totalAt(i); total.Included() {
			scores[i] = total.Score
		}
	}
	return standing{scores, stats.Rank(scores)}
}

// under rescores every site under a variant of the rubric.
func (s *Scores) under(method rubrics.Method) standing {
	variant := s.scorer.With(method)
	return standingOf(len(s.sites), func(site int) rubrics.Total { return variant.TotalAt(s.sheet, site) })
}

func (t standing) included() []float64 { return slices.DeleteFunc(slices.Clone(t.scores), math.IsNaN) }

func (t standing) statistics() Statistics { return statisticsOf(t.included()) }

func (t standing) inTop(site, k int) bool { return t.ranks[site] != 0 && int(t.ranks[site]) <= k }

// place is a site's rank for sorting, with the unranked last.
func (t standing) place(site int) int32 { return cmp.Or(t.ranks[site], math.MaxInt32) }

// ranked lists the audited sites from the best down, and then the excluded by score. Ties go by key.
func (s *Scores) ranked() []int {
	order := make([]int, len(s.sites))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		if c := cmp.Compare(s.standing.place(a), s.standing.place(b)); c != 0 {
			return c
		}
		return cmp.Or(cmp.Compare(s.totals[b].Score, s.totals[a].Score), strings.Compare(s.sites[a].key, s.sites[b].key))
	})
	return order
}

// firstOf returns the first n of the items in the given order. It holds no more than 2n at a time.
func firstOf[T any](n int, items func(yield func(T) bool), compare func(a, b T) int) []T {
	kept, cut := []T{}, false
	trim := func() {
		slices.SortFunc(kept, compare)
		kept = kept[:min(n, len(kept))]
	}
	for item := range items {
		if cut && compare(item, kept[n-1]) >= 0 {
			continue
		}
		if kept = append(kept, item); len(kept) == 2*n {
			trim()
			cut = true
		}
	}
	trim()
	return kept
}
