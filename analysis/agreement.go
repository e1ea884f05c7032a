package analysis

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/rubrics"
)

// mostNamed bounds the lists of sites in a result, since a tie can put a whole wave in the top.
const mostNamed = 1000

// Agreement says how far two rankings of a wave agree. Correlations and shifts are over the paired
// sites, ranked among themselves, so that a site which drops out shifts nobody.
type Agreement struct {
	Paired        int      `json:"paired"`      // sites scored on both sides
	OnlyBefore    int      `json:"only_before"` // sites scored on one side alone
	OnlyAfter     int      `json:"only_after"`
	Spearman      *float64 `json:"spearman"`
	Kendall       *float64 `json:"kendall"` // tau-b
	MeanRankShift *float64 `json:"mean_rank_shift"`
	MaxRankShift  *int     `json:"max_rank_shift"`
	Top           Top      `json:"top"`
	RankNote      string   `json:"rank_note,omitempty"` // why a figure is nil
}

// Top compares the sites ranked K or better on each side. Ties can make either set larger than K.
type Top struct {
	K        int      `json:"k"`
	Before   int      `json:"size_before"`
	After    int      `json:"size_after"`
	Overlap  int      `json:"overlap"`
	Jaccard  *float64 `json:"jaccard"`
	Entrants []string `json:"entrants"` // the best 1,000 at most
	Leavers  []string `json:"leavers"`
}

// Changed reports whether any site entered or left.
func (t Top) Changed() bool { return t.Overlap != t.Before || t.Overlap != t.After }

// Move is a site's score and rank on both sides; nil on a side where it is not scored.
type Move struct {
	Site        string   `json:"site"`
	ScoreBefore *float64 `json:"score_before"`
	ScoreAfter  *float64 `json:"score_after"`
	RankBefore  *int     `json:"rank_before"`
	RankAfter   *int     `json:"rank_after"`
	Shift       *int     `json:"shift"` // places gained
}

// rankChange is the same sites' standing before and after a change of rubric.
type rankChange struct {
	sites  []auditedSite
	before standing
	after  standing
}

// changeTo compares the rubric's own standing with another.
func (s *Scores) changeTo(after standing) rankChange {
	return rankChange{sites: s.sites, before: s.standing, after: after}
}

// changeUnder compares the rubric's own standing with that under a variant of the rubric.
func (s *Scores) changeUnder(method rubrics.Method) rankChange {
	return s.changeTo(s.standingUnder(method))
}

func (c rankChange) reversed() rankChange {
	return rankChange{sites: c.sites, before: c.after, after: c.before}
}

// paired keeps the sites that both sides score, ranked among themselves.
func (c rankChange) paired() rankChange {
	var unpaired []int
	for i := range c.sites {
		if c.before.includes(i) != c.after.includes(i) {
			unpaired = append(unpaired, i)
		}
	}
	if len(unpaired) == 0 {
		return c
	}

	before, after := slices.Clone(c.before.scores), slices.Clone(c.after.scores)
	for _, i := range unpaired {
		before[i] = math.NaN()
		after[i] = math.NaN()
	}
	return rankChange{sites: c.sites, before: newStanding(before), after: newStanding(after)}
}

// agreement compares the two rankings, with a top of k places.
func (c rankChange) agreement(k int) Agreement {
	a, _ := c.agreementAndPairs(k)
	return a
}

// agreementAndPairs also returns the paired scores, so that a bootstrap need not sort them again.
func (c rankChange) agreementAndPairs(k int) (Agreement, *stats.Pairs) {
	paired := c.paired()
	pairs := stats.Pair(paired.before.includedScores(), paired.after.includedScores())
	a := Agreement{Spearman: defined(pairs.Spearman()), Kendall: defined(pairs.Kendall()), Top: c.top(k)}

	var totalShift, largestShift int
	for i := range c.sites {
		switch {
		case paired.before.includes(i):
			a.Paired++
			shift := paired.placesMoved(i)
			totalShift += shift
			largestShift = max(largestShift, shift)
		case c.before.includes(i):
			a.OnlyBefore++
		case c.after.includes(i):
			a.OnlyAfter++
		}
	}
	if a.Paired > 0 {
		a.MeanRankShift = ratio(totalShift, a.Paired)
		a.MaxRankShift = &largestShift
	}

	switch {
	case a.Paired < 2:
		a.RankNote = fmt.Sprintf("A rank correlation needs two sites that are scored on both sides, and n = %d.", a.Paired)
	case a.Spearman == nil:
		a.RankNote = "All sites tie on at least one side, so there is no rank correlation."
	}
	return a, pairs
}

// placesMoved is the absolute change of a site's rank.
func (c rankChange) placesMoved(site int) int {
	shift := int(c.before.ranks[site] - c.after.ranks[site])
	return max(shift, -shift)
}

func (c rankChange) top(k int) Top {
	t := Top{K: k, Entrants: c.entrants(k), Leavers: c.reversed().entrants(k)}
	for i := range c.sites {
		before, after := c.before.inTop(i, k), c.after.inTop(i, k)
		if before {
			t.Before++
		}
		if after {
			t.After++
		}
		if before && after {
			t.Overlap++
		}
	}
	t.Jaccard = ratio(t.Overlap, t.Before+t.After-t.Overlap)
	return t
}

// entrants names the sites that enter the top k, from the best down.
func (c rankChange) entrants(k int) []string {
	enters := func(site int) bool { return c.after.inTop(site, k) && !c.before.inTop(site, k) }
	keys := []string{}
	for _, i := range c.firstSites(mostNamed, enters, c.compareNewRanks) {
		keys = append(keys, c.sites[i].key)
	}
	return keys
}

// leaders lists the sites that are in the top k on either side.
func (c rankChange) leaders(k int) []Move {
	leads := func(site int) bool { return c.before.inTop(site, k) || c.after.inTop(site, k) }
	return c.moves(c.firstSites(mostNamed, leads, c.compareNewRanks))
}

// movers lists the k paired sites whose ranks moved most.
func (c rankChange) movers(k int) []Move {
	paired := c.paired()
	moved := func(site int) bool { return paired.placesMoved(site) > 0 }
	furthestFirst := func(a, b int) int {
		return cmp.Or(cmp.Compare(paired.placesMoved(b), paired.placesMoved(a)), paired.compareNewRanks(a, b))
	}
	return paired.moves(paired.firstSites(min(k, mostNamed), moved, furthestFirst))
}

// compareNewRanks orders two sites by their ranks after the change, and then by those before it.
func (c rankChange) compareNewRanks(a, b int) int {
	return cmp.Or(c.after.compareRanks(a, b), c.before.compareRanks(a, b))
}

// firstSites returns the first n of the wanted sites in the given order, with ties in the order of their keys.
// It holds no more than 2n sites at a time, and so never sorts a whole large wave.
func (c rankChange) firstSites(n int, wanted func(site int) bool, order func(a, b int) int) []int {
	compare := func(a, b int) int {
		byOrder := order(a, b)
		if byOrder != 0 {
			return byOrder
		}
		return strings.Compare(c.sites[a].key, c.sites[b].key)
	}

	var kept []int
	trimmed := false // once set, the first n of kept are in order
	for site := range c.sites {
		if !wanted(site) {
			continue
		}
		if trimmed && compare(site, kept[n-1]) >= 0 {
			continue
		}
		kept = append(kept, site)
		if len(kept) == 2*n {
			slices.SortFunc(kept, compare)
			kept = kept[:n]
			trimmed = true
		}
	}
	slices.SortFunc(kept, compare)
	return kept[:min(n, len(kept))]
}

func (c rankChange) moves(sites []int) []Move {
	moves := make([]Move, len(sites))
	for n, i := range sites {
		before, after := int(c.before.ranks[i]), int(c.after.ranks[i])
		moves[n] = Move{
			Site:        c.sites[i].key,
			ScoreBefore: defined(c.before.scores[i]),
			ScoreAfter:  defined(c.after.scores[i]),
			RankBefore:  unlessZero(before),
			RankAfter:   unlessZero(after),
		}
		if c.before.includes(i) && c.after.includes(i) {
			moves[n].Shift = new(before - after)
		}
	}
	return moves
}
