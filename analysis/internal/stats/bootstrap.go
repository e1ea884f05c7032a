package stats

import (
	"context"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Interval is the 2.5th and 97.5th percentiles of a statistic's bootstrap replicates.
type Interval struct {
	Low, High float64
	Undefined int // replicates in which the statistic did not exist; they are left out
}

func percentileInterval(replicates []float64) Interval {
	defined := slices.DeleteFunc(slices.Clone(replicates), math.IsNaN)
	slices.Sort(defined)
	return Interval{Low: Quantile(defined, 0.025), High: Quantile(defined, 0.975), Undefined: len(replicates) - len(defined)}
}

// noInterval is the result for fewer than two subjects. Their resamples are all alike, and would suggest a certainty that is not there.
func noInterval() Interval { return Interval{Low: math.NaN(), High: math.NaN()} }

// resample draws len(counts) subjects with replacement and counts how often each was drawn.
// Bytes keep a million counts in cache; the chance that one overflows is below 1/256!.
func resample(counts []uint8, random *rand.PCG) {
	clear(counts)
	for range counts {
		// The high word of the product is a random index, found without a division.
		subject, _ := bits.Mul64(random.Uint64(), uint64(len(counts)))
		counts[subject]++
	}
}

// meanAndMedian describes n subjects, of which sizes[i] have the score sorted[i].
func meanAndMedian[Size uint8 | int32](sorted []float64, sizes []Size, n int) (mean, median float64) {
	sum := 0.0
	for i, size := range sizes {
		sum += float64(size) * sorted[i]
	}

	// The median is the mean of the two middle subjects, which are the same one when n is odd.
	level := 0
	subjectsSoFar := int(sizes[0])
	for _, middle := range [2]int{(n - 1) / 2, n / 2} {
		for subjectsSoFar <= middle {
			level++
			subjectsSoFar += int(sizes[level])
		}
		median += sorted[level] / 2
	}
	return sum / float64(n), median
}

// Bootstrap resamples sorted scores for intervals on their mean and median.
func Bootstrap(ctx context.Context, sorted []float64, draws Draws) (mean, median Interval, err error) {
	if len(sorted) < 2 {
		return noInterval(), noInterval(), nil
	}
	means := make([]float64, draws.N)
	medians := make([]float64, draws.N)
	err = draws.Run(ctx, func() Worker {
		counts := make([]uint8, len(sorted))
		return func(draw int, random *rand.PCG) {
			resample(counts, random)
			means[draw], medians[draw] = meanAndMedian(sorted, counts, len(sorted))
		}
	})
	return percentileInterval(means), percentileInterval(medians), err
}

// PairedIntervals bound how y differs from x.
type PairedIntervals struct {
	Mean, Median Interval // y's less x's
	Spearman     Interval
}

// Bootstrap resamples whole pairs. A replicate takes linear time: the pairs stay sorted and only their counts change.
func (p *Pairs) Bootstrap(ctx context.Context, draws Draws) (PairedIntervals, error) {
	if len(p.xLevel) < 2 {
		return PairedIntervals{Mean: noInterval(), Median: noInterval(), Spearman: noInterval()}, nil
	}
	means := make([]float64, draws.N)
	medians := make([]float64, draws.N)
	spearmans := make([]float64, draws.N)
	err := draws.Run(ctx, func() Worker {
		r := newPairedResample(p)
		return func(draw int, random *rand.PCG) {
			r.redraw(random)
			means[draw], medians[draw] = r.differences()
			spearmans[draw] = r.spearman()
		}
	})
	return PairedIntervals{
		Mean:     percentileInterval(means),
		Median:   percentileInterval(medians),
		Spearman: percentileInterval(spearmans),
	}, err
}

// pairedResample is one resample of [Pairs], in buffers that the next one reuses.
type pairedResample struct {
	pairs          *Pairs
	counts         []uint8   // how often each pair was drawn
	xSizes, ySizes []int32   // how often each level was drawn
	xRanks, yRanks []float64 // each level's centred rank
}

func newPairedResample(p *Pairs) *pairedResample {
	return &pairedResample{
		pairs:  p,
		counts: make([]uint8, len(p.xLevel)),
		xSizes: make([]int32, len(p.x.sizes)),
		ySizes: make([]int32, len(p.y.sizes)),
		xRanks: make([]float64, len(p.x.sizes)),
		yRanks: make([]float64, len(p.y.sizes)),
	}
}

func (r *pairedResample) redraw(random *rand.PCG) {
	resample(r.counts, random)
	countLevels(r.xSizes, r.pairs.xLevel, r.counts)
	countLevels(r.ySizes, r.pairs.yLevel, r.counts)
}

// countLevels fills sizes with how often each level was drawn, given each pair's level and count.
func countLevels(sizes, levelOf []int32, counts []uint8) {
	clear(sizes)
	for i, count := range counts {
		sizes[levelOf[i]] += int32(count)
	}
}

// differences returns the mean of y less that of x, and the same of the medians.
func (r *pairedResample) differences() (mean, median float64) {
	n := len(r.counts)
	xMean, xMedian := meanAndMedian(r.pairs.x.scores, r.xSizes, n)
	yMean, yMedian := meanAndMedian(r.pairs.y.scores, r.ySizes, n)
	return quantum.Round(yMean - xMean), quantum.Round(yMedian - xMedian)
}

func (r *pairedResample) spearman() float64 {
	n := len(r.counts)
	xSquares := centreRanks(r.xRanks, r.xSizes, n)
	ySquares := centreRanks(r.yRanks, r.ySizes, n)

	xLevel, yLevel := r.pairs.xLevel, r.pairs.yLevel
	products := 0.0
	for i, count := range r.counts {
		products += float64(count) * r.xRanks[xLevel[i]] * r.yRanks[yLevel[i]]
	}
	return clampCorrelation(products / math.Sqrt(xSquares*ySquares))
}
