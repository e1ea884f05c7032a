package rubrics

import (
	"math"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Round rounds to so many decimals with halves up, as a rubric does: 12.5 gives 13, where fmt would print 12.
// Like every score, raw total and coverage of this package, v is first taken to nine decimals.
func Round(v float64, decimals int) float64 {
	if decimals >= maxDecimals {
		return quantum.Round(v)
	}

	// A whole number of billionths is exact in a float, so a half is seen as a half.
	billionths := math.RoundToEven(v * quantum.PerPoint)
	step := math.Pow10(maxDecimals - decimals)
	steps := math.Floor((billionths + step/2) / step)
	return steps / math.Pow10(decimals)
}

func sum(values []float64) float64 {
	var total float64
	for _, v := range values {
		total += v
	}
	return total
}

// share returns part/whole, or 0 when the whole is 0.
func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
