package stats

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// A score in billionths fits 37 bits, which leaves 27 for its position: sorting
// plain integers is several times faster than sorting through a comparison.
const (
	positionBits = 27
	positionMask = 1<<positionBits - 1
)

// Ranking orders scores between 0 and 100 from the highest down. A NaN has no rank.
// The zero value is ready for [Ranking.Rank].
type Ranking struct {
	Ranks []int32 // competition ranks (1, 2, 2, 4) by position; 0 for none
	keys  []uint64
}

// Rank returns the competition ranks of the scores.
func Rank(scores []float64) []int32 {
	return new(Ranking).Rank(scores)
}

// Rank ranks the scores in the memory of the last call, and returns r.Ranks.
func (r *Ranking) Rank(scores []float64) []int32 {
	r.keys = slices.Grow(r.keys[:0], len(scores))
	r.Ranks = slices.Grow(r.Ranks[:0], len(scores))[:len(scores)]
	clear(r.Ranks)
	for i, score := range scores {
		if !math.IsNaN(score) {
			r.keys = append(r.keys, uint64(100*quantum.PerPoint-math.Round(score*quantum.PerPoint))<<positionBits|uint64(i))
		}
	}
	slices.Sort(r.keys)
	var rank int32
	for place, key := range r.keys {
		if place == 0 || key>>positionBits != r.keys[place-1]>>positionBits {
			rank = int32(place + 1)
		}
		r.Ranks[key&positionMask] = rank
	}
	return r.Ranks
}

// Pairs is two scores for each of the same subjects, quantised and put in an order
// of their own, so that no figure depends on the order in which they were given.
type Pairs struct {
	x, y   levels
	xLevel []int32 // by pair; ascending
	yLevel []int32 // by pair; ascending within a level of x
}

// levels are one side's distinct scores, from the highest down.
type levels struct {
	scores []float64
	sizes  []int32
}

// levelsOf also returns each score's level, and the scores' positions from the highest down.
func levelsOf(scores []float64) (l levels, levelOf, order []int32) {
	var r Ranking
	r.Rank(scores)
	levelOf, order = make([]int32, len(scores)), make([]int32, len(scores))
	for place, key := range r.keys {
		position := key & positionMask
		if place == 0 || key>>positionBits != r.keys[place-1]>>positionBits {
			l.scores, l.sizes = append(l.scores, quantum.Round(scores[position])), append(l.sizes, 0)
		}
		l.sizes[len(l.sizes)-1]++
		levelOf[position], order[place] = int32(len(l.sizes)-1), int32(position)
	}
	return l, levelOf, order
}

// Pair pairs x[i] with y[i]. Neither may hold a NaN.
func Pair(x, y []float64) *Pairs {
	xLevels, xLevelOf, _ := levelsOf(x)
	yLevels, yLevelOf, byY := levelsOf(y)
	p := &Pairs{x: xLevels, y: yLevels, xLevel: make([]int32, len(x)), yLevel: make([]int32, len(x))}
	next := make([]int32, len(p.x.sizes))
	for level := 1; level < len(next); level++ {
		next[level] = next[level-1] + p.x.sizes[level-1]
	}
	for _, i := range byY {
		level := xLevelOf[i]
		p.xLevel[next[level]], p.yLevel[next[level]] = level, yLevelOf[i]
		next[level]++
	}
	return p
}

// Differences returns y − x for each pair.
func (p *Pairs) Differences() []float64 {
	differences := make([]float64, len(p.xLevel))
	for i := range differences {
		differences[i] = quantum.Round(p.y.scores[p.yLevel[i]] - p.x.scores[p.xLevel[i]])
	}
	return differences
}

func (p *Pairs) varies() bool { return len(p.x.sizes) > 1 && len(p.y.sizes) > 1 }

// Spearman is Pearson's correlation of the average ranks; undefined unless both sides vary.
func (p *Pairs) Spearman() float64 {
	if !p.varies() {
		return math.NaN()
	}
	ranks := func(l levels, levelOf []int32) []float64 {
		ofLevel, ofPair := make([]float64, len(l.sizes)), make([]float64, len(levelOf))
		centreRanks(ofLevel, l.sizes, len(levelOf))
		for i, level := range levelOf {
			ofPair[i] = ofLevel[level]
		}
		return ofPair
	}
	return clampUnit(stat.Correlation(ranks(p.x, p.xLevel), ranks(p.y, p.yLevel), nil))
}

// centreRanks writes each level's average rank less the mean rank, and returns the n subjects' sum of squares.
func centreRanks(ranks []float64, sizes []int32, n int) (squares float64) {
	ahead := -float64(n) / 2
	for level, size := range sizes {
		ranks[level] = ahead + float64(size)/2
		squares += float64(size) * ranks[level] * ranks[level]
		ahead += float64(size)
	}
	return squares
}

// Kendall is tau-b, in n log n steps; undefined unless both sides vary.
func (p *Pairs) Kendall() float64 {
	if !p.varies() {
		return math.NaN()
	}
	// The pairs are sorted by x and then y, so a discordant couple is an inversion of y.
	seen := make([]int32, len(p.y.sizes)+1) // a Fenwick tree over y's levels
	var discordant, tiedInBoth, run int64
	for i, level := range p.yLevel {
		discordant += int64(i)
		for node := level + 1; node > 0; node -= node & -node {
			discordant -= int64(seen[node])
		}
		for node := int(level) + 1; node < len(seen); node += node & -node {
			seen[node]++
		}
		if run++; i == 0 || level != p.yLevel[i-1] || p.xLevel[i] != p.xLevel[i-1] {
			run = 0
		}
		tiedInBoth += run
	}
	all, tiedInX, tiedInY := couples(int32(len(p.yLevel))), couples(p.x.sizes...), couples(p.y.sizes...)
	concordant := all - tiedInX - tiedInY + tiedInBoth - discordant
	return clampUnit(float64(concordant-discordant) / math.Sqrt(float64(all-tiedInX)*float64(all-tiedInY)))
}

// couples counts the ways to pick two members of one group.
func couples(sizes ...int32) (count int64) {
	for _, size := range sizes {
		count += int64(size) * int64(size-1) / 2
	}
	return count
}
