package stats

import (
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// sortKey packs a score and its position in the input into one integer, since sorting plain integers is several times
// faster than sorting through a comparison. The high 37 bits hold 100 less the score, in billionths, so that the best sorts first.
type sortKey uint64

const (
	positionBits = 27
	positionMask = 1<<positionBits - 1
)

func newSortKey(score float64, position int) sortKey {
	belowFull := 100*quantum.PerPoint - math.Round(score*quantum.PerPoint)
	return sortKey(belowFull)<<positionBits | sortKey(position)
}

func (k sortKey) position() int { return int(k & positionMask) }

func (k sortKey) ties(other sortKey) bool { return k>>positionBits == other>>positionBits }

// sortedKeys returns the keys of the scores that are not NaN, from the highest score down. It reuses the buffer.
func sortedKeys(buffer []sortKey, scores []float64) []sortKey {
	keys := slices.Grow(buffer[:0], len(scores))
	for i, score := range scores {
		if !math.IsNaN(score) {
			keys = append(keys, newSortKey(score, i))
		}
	}
	slices.Sort(keys)
	return keys
}

// Rank returns the competition rank (1, 2, 2, 4) of each score, from the highest down.
// Scores must lie between 0 and 100. A NaN has the rank 0.
func Rank(scores []float64) []int32 {
	var r Ranker
	return r.Rank(scores)
}

// Ranker ranks again and again in the same memory. The zero value is ready to use.
type Ranker struct {
	keys  []sortKey
	ranks []int32
}

// Rank is the function [Rank], but its result holds only until the next call.
func (r *Ranker) Rank(scores []float64) []int32 {
	r.keys = sortedKeys(r.keys, scores)
	if len(r.ranks) != len(scores) {
		r.ranks = make([]int32, len(scores))
	}
	clear(r.ranks)

	var rank int32
	for place, key := range r.keys {
		if place == 0 || !key.ties(r.keys[place-1]) {
			rank = int32(place + 1)
		}
		r.ranks[key.position()] = rank
	}
	return r.ranks
}
