package analysis

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/rubrics"
)

// standing is the score and rank of each audited site under one method. An excluded site has the score NaN and the rank 0.
type standing struct {
	scores []float64
	ranks  []int32
}

func newStanding(scores []float64) standing {
	return standing{scores: scores, ranks: stats.Rank(scores)}
}

// standingOf ranks so many sites by their totals.
func standingOf(sites int, totalOf func(site int) rubrics.Total) standing {
	scores := make([]float64, sites)
	for i := range scores {
		total := totalOf(i)
		if total.Included() {
			scores[i] = total.Score
		} else {
			scores[i] = math.NaN()
		}
	}
	return newStanding(scores)
}

// standingUnder rescores every site under a variant of the rubric.
func (s *Scores) standingUnder(method rubrics.Method) standing {
	variant := s.scorer.With(method)
	return standingOf(len(s.sites), func(site int) rubrics.Total { return variant.TotalAt(s.sheet, site) })
}

func (t standing) includes(site int) bool { return t.ranks[site] != 0 }

func (t standing) inTop(site, k int) bool { return t.includes(site) && int(t.ranks[site]) <= k }

// includedScores returns a copy of the scores that count, in the order of the sites.
func (t standing) includedScores() []float64 {
	return slices.DeleteFunc(slices.Clone(t.scores), math.IsNaN)
}

// statistics describes the scores that count.
func (t standing) statistics() Statistics {
	included := newSample(len(t.scores))
	for site, score := range t.scores {
		if t.includes(site) {
			included.add(score)
		}
	}
	return included.statistics()
}

// compareRanks orders two sites from the better rank down, with the excluded last.
func (t standing) compareRanks(a, b int) int {
	return cmp.Compare(t.sortableRank(a), t.sortableRank(b))
}

func (t standing) sortableRank(site int) int32 {
	if !t.includes(site) {
		return math.MaxInt32
	}
	return t.ranks[site]
}

// ranked lists the included sites from the best down, and then the excluded by score. Ties go by key.
func (s *Scores) ranked() []int {
	order := make([]int, len(s.sites))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int {
		byRank := s.standing.compareRanks(a, b)
		if byRank != 0 {
			return byRank
		}
		return cmp.Or(
			cmp.Compare(s.totals[b].Score, s.totals[a].Score),
			strings.Compare(s.sites[a].key, s.sites[b].key),
		)
	})
	return order
}
