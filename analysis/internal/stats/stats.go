// Package stats holds the statistics behind Sitewave's analyses, as R and SciPy
// define them. A figure that is undefined is NaN, and no function changes its arguments.
package stats

import (
	"math"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Mean sums from left to right. gonum's sum depends on where the slice lies in memory,
// which would show in the last digit of a rerun.
func Mean(x []float64) float64 {
	sum := 0.0
	for _, v := range x {
		sum += v
	}
	return sum / float64(len(x))
}

// Covariance is the sample covariance, over n−1. It is exactly 0 when either side is constant.
func Covariance(x, y []float64) float64 {
	if len(x) < 2 {
		return math.NaN()
	}
	if isConstant(x) || isConstant(y) {
		return 0
	}
	meanX, meanY := Mean(x), Mean(y)
	sum := 0.0
	for i := range x {
		sum += (x[i] - meanX) * (y[i] - meanY)
	}
	return sum / float64(len(x)-1)
}

// isConstant reports whether all the values are equal to nine decimals.
func isConstant(x []float64) bool {
	first := quantum.Round(x[0])
	for _, v := range x {
		if quantum.Round(v) != first {
			return false
		}
	}
	return true
}

// Variance is the sample variance, over n−1.
func Variance(x []float64) float64 { return Covariance(x, x) }

// SD is the sample standard deviation, over n−1.
func SD(x []float64) float64 { return math.Sqrt(Variance(x)) }

// Pearson is the linear correlation; undefined for fewer than two pairs or a constant side.
func Pearson(x, y []float64) float64 {
	return clampCorrelation(Covariance(x, y) / math.Sqrt(Variance(x)*Variance(y)))
}

// clampCorrelation undoes a rounding error that takes a correlation beyond ±1. A NaN stays one.
func clampCorrelation(r float64) float64 { return max(-1, min(1, r)) }

// Quantile interpolates sorted values at position (n−1)p: Hyndman and Fan's type 7.
func Quantile[T float64 | int32](sorted []T, p float64) float64 {
	if len(sorted) == 0 {
		return math.NaN()
	}
	whole, fraction := math.Modf(float64(len(sorted)-1) * p)
	below := float64(sorted[int(whole)])
	if fraction == 0 {
		return below
	}
	above := float64(sorted[int(whole)+1])
	return below + fraction*(above-below)
}

// Wilson is the 95% score interval of k successes in n trials, without continuity correction.
func Wilson(k, n int) (low, high float64) {
	if n == 0 {
		return math.NaN(), math.NaN()
	}
	z := distuv.UnitNormal.Quantile(0.975)
	successes, trials := float64(k), float64(n)
	centre := (successes + z*z/2) / (trials + z*z)
	margin := z / (trials + z*z) * math.Sqrt(successes*(trials-successes)/trials+z*z/4)
	low, high = centre-margin, centre+margin

	// At the extremes the formula is exact, but floating point is not.
	if k == 0 {
		low = 0
	}
	if k == n {
		high = 1
	}
	return low, high
}

// Alpha is Cronbach's alpha of items that were each measured on the same subjects.
// It is undefined for one item, and when the subjects' totals do not vary.
func Alpha(items [][]float64) float64 {
	if len(items) < 2 {
		return math.NaN()
	}
	totals := make([]float64, len(items[0]))
	itemVariances := 0.0
	for _, item := range items {
		itemVariances += Variance(item)
		for i, v := range item {
			totals[i] += v
		}
	}

	totalVariance := Variance(totals)
	if totalVariance == 0 {
		return math.NaN()
	}
	k := float64(len(items))
	return k / (k - 1) * (1 - itemVariances/totalVariance)
}

// Agreement tallies how two ratings of the same subjects fall together. The zero value is empty.
type Agreement[T comparable] struct {
	N             int       // subjects
	Same          int       // those that were rated alike
	first, second map[T]int // how many subjects each rating put in each class
}

// Add counts one subject.
func (a *Agreement[T]) Add(first, second T) {
	if a.N == 0 {
		a.first, a.second = map[T]int{}, map[T]int{}
	}
	a.N++
	a.first[first]++
	a.second[second]++
	if first == second {
		a.Same++
	}
}

// Observed is the share of subjects that were rated alike.
func (a *Agreement[T]) Observed() float64 { return float64(a.Same) / float64(a.N) }

// Kappa is Cohen's (po−pe)/(1−pe); undefined when both ratings put every subject in one class.
func (a *Agreement[T]) Kappa() float64 {
	// Both agreements are scaled by N², which makes them whole numbers, so the map's order cannot change their sum.
	observed := a.Same * a.N
	chance := 0
	for class, count := range a.first {
		chance += count * a.second[class]
	}
	return float64(observed-chance) / float64(a.N*a.N-chance)
}
