package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestAWaveThatAskedForNoPagesIsWarnedOf(t *testing.T) {
	m := randomWave(1, 0, finding.Publisher, builtin("sari@v0.2"))
	cells := slices.Repeat([]float64{pass}, len(m.wave.Checks))
	withoutPages(m.add("a.test", cells...), finding.NotSampled)
	withoutPages(m.add("b.test", cells...), finding.Challenged)

	warnings := strings.Join(load(t, m, builtin("sari@v0.2")).Warnings(), "\n")
	if !strings.Contains(warnings, "asked for no pages (pages_per_site: 0), so sari@v0.2 excludes 1 site") {
		t.Errorf("got %q", warnings)
	}
}
