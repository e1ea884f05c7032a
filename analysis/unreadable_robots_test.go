package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestTheFirstReleasesRobotsReasonIsWarnedOf(t *testing.T) {
	for _, c := range []struct {
		engine string
		reason finding.Reason
		want   bool
	}{
		{"1.0.0", finding.Robots, true},
		{"1.0.0", finding.Challenged, false},
		{"1.1.0", finding.Robots, false},
	} {
		m := randomWave(1, 0, finding.Publisher, builtin("sari@v0.2"))
		m.wave.Provenance.Engine = c.engine
		cells := slices.Repeat([]float64{pass}, len(m.wave.Checks))
		withoutPages(m.add("a.test", cells...), c.reason)

		warnings := strings.Join(load(t, m, builtin("sari@v0.2")).Warnings(), "\n")
		if strings.Contains(warnings, "a recheck of the run tells the two apart") != c.want {
			t.Errorf("%+v: got %q", c, warnings)
		}
	}
}
