// Package version names this release of Sitewave.
package version

import (
	"fmt"
	"slices"
)

// Engine is stored with every finding set and score, and is part of the crawler's User-Agent.
const Engine = "1.1.0"

// IsLater reports whether a is a later major.minor.patch than b.
func IsLater(a, b string) bool { return slices.Compare(partsOf(a), partsOf(b)) > 0 }

func partsOf(version string) []int {
	parts := make([]int, 3)
	_, _ = fmt.Sscanf(version, "%d.%d.%d", &parts[0], &parts[1], &parts[2]) // a part that cannot be read stays 0
	return parts
}
