// Package quantum sets the precision at which scores and their statistics are compared.
package quantum

import "math"

// PerPoint is how many distinct figures lie in one point: scores have nine decimals.
const PerPoint = 1e9

// Round rounds to nine decimals, and never to −0, so that the order of a sum cannot break a tie.
func Round(v float64) float64 {
	steps := math.RoundToEven(v * PerPoint)
	if steps == 0 {
		return 0
	}
	return steps / PerPoint
}
