package analysis

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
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

// contrast is two standings of the same sites.
type contrast struct {
	sites         []site
	before, after standing
}

// paired keeps the sites that both sides score, ranked among themselves.
func (c contrast) paired() contrast {
	before, after, same := make([]float64, len(c.sites)), make([]float64, len(c.sites)), true
	for i := range c.sites {
		before[i], after[i] = c.before.scores[i], c.after.scores[i]
		if math.IsNaN(before[i]) != math.IsNaN(after[i]) {
			before[i], after[i], same = math.NaN(), math.NaN(), false
		}
	}
	if same {
		return c
	}
	return contrast{c.sites, standing{before, stats.Rank(before)}, standing{after, stats.Rank(after)}}
}

func (c contrast) agreement(k int) (Agreement, *stats.Pairs) {
	paired := c.paired()
	pairs := stats.Pair(paired.before.included(), paired.after.included())
	a := Agreement{Spearman: defined(pairs.Spearman()), Kendall: defined(pairs.Kendall()), Top: c.top(k)}
	shifts, largest := 0, 0
	for i := range c.sites {
		switch before, after := c.before.ranks[i] != 0, c.after.ranks[i] != 0; {
		case before && after:
			a.Paired++
			shifts, largest = shifts+paired.distance(i), max(largest, paired.distance(i))
		case before:
			a.OnlyBefore++
		case after:
			a.OnlyAfter++
		}
	}
	if a.Paired > 0 {
		a.MeanRankShift, a.MaxRankShift = ratio(shifts, a.Paired), &largest
	}
	switch {
	case a.Paired < 2:
		a.RankNote = fmt.Sprintf("A rank correlation needs two sites that are scored on both sides, and n = %d.", a.Paired)
	case a.Spearman == nil:
		a.RankNote = "All sites tie on at least one side, so there is no rank correlation."
	}
	return a, pairs
}

func (c contrast) distance(site int) int {
	shift := int(c.before.ranks[site] - c.after.ranks[site])
	return max(shift, -shift)
}

func (c contrast) top(k int) Top {
	t := Top{K: k}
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
	t.Entrants, t.Leavers = c.entrants(k), contrast{c.sites, c.after, c.before}.entrants(k)
	return t
}

func (c contrast) entrants(k int) []string {
	keys := []string{}
	for _, i := range c.first(mostNamed, func(i int) bool { return c.after.inTop(i, k) && !c.before.inTop(i, k) }, c.byPlace) {
		keys = append(keys, c.sites[i].key)
	}
	return keys
}

func (c contrast) byPlace(a, b int) int {
	return cmp.Or(cmp.Compare(c.after.place(a), c.after.place(b)), cmp.Compare(c.before.place(a), c.before.place(b)))
}

// first returns the first n of the wanted sites in an order. Keys order a list's ties, never its ranks.
func (c contrast) first(n int, wanted func(site int) bool, order func(a, b int) int) []int {
	return firstOf(n, func(yield func(int) bool) {
		for i := range c.sites {
			if wanted(i) && !yield(i) {
				return
			}
		}
	}, func(a, b int) int {
		if o := order(a, b); o != 0 {
			return o
		}
		return strings.Compare(c.sites[a].key, c.sites[b].key)
	})
}

// leaders lists the sites that are in the top k on either side.
func (c contrast) leaders(k int) []Move {
	return c.moves(c.first(mostNamed, func(i int) bool { return c.before.inTop(i, k) || c.after.inTop(i, k) }, c.byPlace))
}

// movers lists the k paired sites whose ranks moved most.
func (c contrast) movers(k int) []Move {
	p := c.paired()
	return p.moves(p.first(min(k, mostNamed), func(i int) bool { return p.distance(i) > 0 }, func(a, b int) int {
		return cmp.Or(cmp.Compare(p.distance(b), p.distance(a)), p.byPlace(a, b))
	}))
}

func (c contrast) moves(sites []int) []Move {
	moves := make([]Move, len(sites))
	for n, i := range sites {
		before, after := int(c.before.ranks[i]), int(c.after.ranks[i])
		moves[n] = Move{c.sites[i].key, defined(c.before.scores[i]), defined(c.after.scores[i]), unlessZero(before), unlessZero(after), nil}
		if before != 0 && after != 0 {
			moves[n].Shift = new(before - after)
		}
	}
	return moves
}
