package rubrics

import (
	"math"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Round rounds to so many decimals with halves up, as a rubric does: 12.5 gives 13, where fmt would print 12.
// Like every score, raw total and coverage of this package, v is first taken to nine decimals.
func Round(v float64, decimals int) float64 {
	if decimals >= 9 {
		return quantum.Round(v)
	}
	unit := math.Pow10(9 - decimals)
	return math.Floor((math.RoundToEven(v*quantum.PerPoint)+unit/2)/unit) / math.Pow10(decimals)
}

func sum(values []float64) float64 {
	var total float64
	for _, v := range values {
		total += v
	}
	return total
}

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}
