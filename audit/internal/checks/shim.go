package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// Catalogue describes every built-in check.
func Catalogue() []finding.Check { return Builtin().Checks() } // SHIM

// Collected is [Set.Collected] of the built-in checks.
func Collected(settings evidence.Settings) []string { return Builtin().Collected(settings) } // SHIM

// Documents is [Set.Documents] of the built-in checks.
func Documents(settings evidence.Settings) []evidence.Document { return Builtin().Documents(settings) } // SHIM

// Run is [Set.Run] of the built-in checks.
func Run(visit *evidence.Visit, replies *reply.Cache) Result {
	return Builtin().Run(visit, replies, nil)
} // SHIM
