package rubrics

import "math"

// Quantise rounds to nine decimals, so that sums which differ only by floating-point error compare equal.
// Every score, raw total and coverage that this package returns is already quantised.
func Quantise(v float64) float64 { return math.RoundToEven(v*1e9) / 1e9 }

// Round rounds to so many decimals with halves up, after [Quantise]: 12.5 gives 13, where fmt would print 12.
func Round(v float64, decimals int) float64 {
	if decimals >= 9 {
		return Quantise(v)
	}
	unit := math.Pow10(9 - decimals)
	return math.Floor((math.RoundToEven(v*1e9)+unit/2)/unit) / math.Pow10(decimals)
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
