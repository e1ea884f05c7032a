package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Pairs is two scores, x and y, for each of the same subjects. The pairs are rounded to nine decimals and
// sorted by x and then by y, so that no figure depends on the order in which they were given.
type Pairs struct {
	x, y   levels
	xLevel []int32 // for each pair, an index of x; ascending
	yLevel []int32 // for each pair, an index of y; ascending within a level of x
}

// levels are one side's distinct scores, from the highest down, and how many subjects have each.
type levels struct {
	scores []float64
	sizes  []int32
}

// levelsOf takes the scores and their sorted keys. It also returns the level of each score.
func levelsOf(scores []float64, keys []sortKey) (l levels, levelOf []int32) {
	levelOf = make([]int32, len(scores))
	for place, key := range keys {
		if place == 0 || !key.ties(keys[place-1]) {
			l.scores = append(l.scores, quantum.Round(scores[key.position()]))
			l.sizes = append(l.sizes, 0)
		}
		level := len(l.sizes) - 1
		l.sizes[level]++
		levelOf[key.position()] = int32(level)
	}
	return l, levelOf
}

// Pair pairs x[i] with y[i]. Scores must lie between 0 and 100, and none may be NaN.
func Pair(x, y []float64) *Pairs {
	yKeys := sortedKeys(nil, y)
	xLevels, xLevelOf := levelsOf(x, sortedKeys(nil, x))
	yLevels, yLevelOf := levelsOf(y, yKeys)
	p := &Pairs{x: xLevels, y: yLevels, xLevel: make([]int32, len(x)), yLevel: make([]int32, len(x))}

	// This is a counting sort by x. It is stable, so taking the subjects in the order of y sorts them by both.
	nextSlot := make([]int32, len(xLevels.sizes))
	for level := 1; level < len(nextSlot); level++ {
		nextSlot[level] = nextSlot[level-1] + xLevels.sizes[level-1]
	}
	for _, key := range yKeys {
		subject := key.position()
		level := xLevelOf[subject]
		slot := nextSlot[level]
		nextSlot[level]++
		p.xLevel[slot] = level
		p.yLevel[slot] = yLevelOf[subject]
	}
	return p
}

// Differences returns y − x for each pair.
func (p *Pairs) Differences() []float64 {
	differences := make([]float64, len(p.xLevel))
	for i := range differences {
		x := p.x.scores[p.xLevel[i]]
		y := p.y.scores[p.yLevel[i]]
		differences[i] = quantum.Round(y - x)
	}
	return differences
}

// MeanDifference is the mean of y − x, to nine decimals.
func (p *Pairs) MeanDifference() float64 { return quantum.Round(Mean(p.Differences())) }

func (p *Pairs) bothVary() bool { return len(p.x.sizes) > 1 && len(p.y.sizes) > 1 }

// Spearman is Pearson's correlation of the average ranks; undefined unless both sides vary.
func (p *Pairs) Spearman() float64 {
	if !p.bothVary() {
		return math.NaN()
	}
	xRanks := p.x.centredRanksOf(p.xLevel)
	yRanks := p.y.centredRanksOf(p.yLevel)
	return clampCorrelation(stat.Correlation(xRanks, yRanks, nil))
}

// centredRanksOf returns each subject's average rank less the mean rank, given each subject's level.
func (l levels) centredRanksOf(levelOf []int32) []float64 {
	byLevel := make([]float64, len(l.sizes))
	centreRanks(byLevel, l.sizes, len(levelOf))

	bySubject := make([]float64, len(levelOf))
	for i, level := range levelOf {
		bySubject[i] = byLevel[level]
	}
	return bySubject
}

// centreRanks fills ranks with each level's average rank less the mean rank. It returns their sum of squares over the n subjects.
func centreRanks(ranks []float64, sizes []int32, n int) (sumOfSquares float64) {
	start := -float64(n) / 2
	for level, size := range sizes {
		ranks[level] = start + float64(size)/2
		sumOfSquares += float64(size) * ranks[level] * ranks[level]
		start += float64(size)
	}
	return sumOfSquares
}

// Kendall is tau-b, in n log n steps; undefined unless both sides vary.
// It compares every couple of subjects: "couple" keeps these apart from a subject's pair of scores.
func (p *Pairs) Kendall() float64 {
	if !p.bothVary() {
		return math.NaN()
	}
	all := couples(int32(len(p.yLevel)))
	tiedInX := couples(p.x.sizes...)
	tiedInY := couples(p.y.sizes...)
	discordant := p.discordantCouples()
	concordant := all - tiedInX - tiedInY + p.couplesTiedInBoth() - discordant

	denominator := math.Sqrt(float64(all-tiedInX) * float64(all-tiedInY))
	return clampCorrelation(float64(concordant-discordant) / denominator)
}

// discordantCouples counts the inversions of y, which are the discordant couples because the pairs are sorted by x and then y.
func (p *Pairs) discordantCouples() int64 {
	var discordant int64
	earlier := newFenwickTree(len(p.y.sizes))
	for i, level := range p.yLevel {
		discordant += int64(i) - earlier.countUpTo(int(level))
		earlier.add(int(level))
	}
	return discordant
}

// couplesTiedInBoth relies on equal pairs being adjacent.
func (p *Pairs) couplesTiedInBoth() int64 {
	var tied, equalBefore int64
	for i := 1; i < len(p.xLevel); i++ {
		if p.xLevel[i] == p.xLevel[i-1] && p.yLevel[i] == p.yLevel[i-1] {
			equalBefore++
			tied += equalBefore
		} else {
			equalBefore = 0
		}
	}
	return tied
}

// couples counts the ways to pick two members of the same group, given the groups' sizes.
func couples(sizes ...int32) int64 {
	var count int64
	for _, size := range sizes {
		count += int64(size) * int64(size-1) / 2
	}
	return count
}

// fenwickTree counts values from 0 to a limit, and answers how many are at most some value. Both take logarithmic time.
// Its nodes are numbered from 1, and node&-node is the lowest set bit of a node's number.
type fenwickTree []int32

func newFenwickTree(limit int) fenwickTree { return make(fenwickTree, limit+1) }

func (t fenwickTree) add(value int) {
	for node := value + 1; node < len(t); node += node & -node {
		t[node]++
	}
}

func (t fenwickTree) countUpTo(value int) int64 {
	var count int64
	for node := value + 1; node > 0; node -= node & -node {
		count += int64(t[node])
	}
	return count
}
