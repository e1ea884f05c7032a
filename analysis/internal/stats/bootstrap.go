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

func percentiles(replicates []float64) Interval {
	defined := slices.DeleteFunc(slices.Clone(replicates), math.IsNaN)
	slices.Sort(defined)
	return Interval{Quantile(defined, 0.025), Quantile(defined, 0.975), len(replicates) - len(defined)}
}

// noInterval is for fewer than two subjects, whose resamples are all alike and would feign certainty.
func noInterval() Interval { return Interval{Low: math.NaN(), High: math.NaN()} }

// resample draws len(counts) subjects with replacement and counts how often each was drawn.
// Bytes keep a million counts in cache; the chance that one overflows is below 1/256!.
func resample(counts []uint8, random *rand.PCG) {
	clear(counts)
	for range counts {
		subject, _ := bits.Mul64(random.Uint64(), uint64(len(counts)))
		counts[subject]++
	}
}

// centre returns the mean and the median of n subjects, of which sizes[i] have sorted[i].
func centre[Size uint8 | int32](sorted []float64, sizes []Size, n int) (mean, median float64) {
	for i, size := range sizes {
		mean += float64(size) * sorted[i]
	}
	level, passed := 0, int(sizes[0])
	for _, middle := range [2]int{(n - 1) / 2, n / 2} {
		for passed <= middle {
			level++
			passed += int(sizes[level])
		}
		median += sorted[level] / 2
	}
	return mean / float64(n), median
}

// Bootstrap resamples sorted scores for intervals on their mean and median.
func Bootstrap(ctx context.Context, sorted []float64, draws Draws) (mean, median Interval, err error) {
	if len(sorted) < 2 {
		return noInterval(), noInterval(), nil
	}
	means, medians := make([]float64, draws.N), make([]float64, draws.N)
	err = draws.Run(ctx, func() func(int, *rand.PCG) {
		counts := make([]uint8, len(sorted))
		return func(draw int, random *rand.PCG) {
			resample(counts, random)
			means[draw], medians[draw] = centre(sorted, counts, len(sorted))
		}
	})
	return percentiles(means), percentiles(medians), err
}

// PairedIntervals bound how y differs from x.
type PairedIntervals struct {
	Mean, Median Interval // y's less x's
	Spearman     Interval
}

// Bootstrap resamples whole pairs. A replicate takes linear time: the pairs stay sorted and only their counts change.
func (p *Pairs) Bootstrap(ctx context.Context, draws Draws) (PairedIntervals, error) {
	n := len(p.xLevel)
	if n < 2 {
		return PairedIntervals{noInterval(), noInterval(), noInterval()}, nil
	}
	means, medians, spearmans := make([]float64, draws.N), make([]float64, draws.N), make([]float64, draws.N)
	err := draws.Run(ctx, func() func(int, *rand.PCG) {
		counts := make([]uint8, n)
		xSizes, ySizes := make([]int32, len(p.x.sizes)), make([]int32, len(p.y.sizes))
		xRanks, yRanks := make([]float64, len(xSizes)), make([]float64, len(ySizes))
		return func(draw int, random *rand.PCG) {
			resample(counts, random)
			clear(xSizes)
			clear(ySizes)
			for i, count := range counts {
				xSizes[p.xLevel[i]] += int32(count)
				ySizes[p.yLevel[i]] += int32(count)
			}
			xMean, xMedian := centre(p.x.scores, xSizes, n)
			yMean, yMedian := centre(p.y.scores, ySizes, n)
			means[draw], medians[draw] = quantum.Round(yMean-xMean), quantum.Round(yMedian-xMedian)

			squares, products := centreRanks(xRanks, xSizes, n)*centreRanks(yRanks, ySizes, n), 0.0
			for i, count := range counts {
				products += float64(count) * xRanks[p.xLevel[i]] * yRanks[p.yLevel[i]]
			}
			spearmans[draw] = clampUnit(products / math.Sqrt(squares))
		}
	})
	return PairedIntervals{percentiles(means), percentiles(medians), percentiles(spearmans)}, err
}
