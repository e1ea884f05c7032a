package analysis_test

import (
	"math"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func twoWaves() (before, after *memory) {
	before, after = newWave("x.a"), newWave("x.a")
	for key, cells := range map[string][2]float64{
		"kept.test": {pass, pass}, "still.test": {fail, fail}, "up.test": {fail, pass}, "half.test": {pass, warn}, "hidden.test": {fail, skip},
	} {
		before.add(key, cells[0])
		after.add(key, cells[1])
	}
	before.add("gone.test", pass)
	after.add("new.test", fail)
	after.add("newer.test", fail)
	return before, after
}

func TestAPanelTellsChangeFromComposition(t *testing.T) {
	before, after := twoWaves()
	p := must(analysis.Follow(t.Context(), only("a", ""), analysis.Options{}, before, after, after))
	s := p.Steps[0]
	same(t, "counts", []int{s.Paired, s.Entered, s.Left}, "[5,2,1]")
	near(t, "change", s.MeanChange, 10)
	near(t, "composition", s.Composition, 250.0/7-50-10)
	near(t, "upper limit", s.Limits.High, 10+1.96*math.Sqrt(3000))
	c := s.Checks[0]
	same(t, "transitions", []any{c.N, c.Unseen, c.Gained, c.Lost, c.Agreement}, "[4,1,1,1,0.5]")
	near(t, "kappa", c.Kappa, (0.5-6.0/16)/(1-6.0/16))
	retest := p.Steps[1]
	same(t, "a perfect retest", []any{retest.MeanChange, retest.Composition, retest.Limits, retest.Checks[0].Kappa}, `[0,0,{"low":0,"high":0,"sd":0},1]`)
}

func TestAPanelRefusesWavesThatCannotBeCompared(t *testing.T) {
	for why, spoil := range map[string]func(*memory){
		"vertical":            func(m *memory) { m.wave.Vertical = finding.Ecommerce },
		"revisions of x.a":    func(m *memory) { m.wave.Checks[0].Revision = 2 },
		"only one of them":    func(m *memory) { m.wave.Collected = nil },
		"no site was audited": func(m *memory) { m.records = m.records[5:] },
	} {
		before, after := twoWaves()
		spoil(after)
		if _, err := analysis.Follow(t.Context(), only("a", ""), analysis.Options{}, before, after); !badinput.Is(err) || !strings.Contains(err.Error(), why) {
			t.Errorf("want a refusal with %q, got %v", why, err)
		}
	}
}

func TestAPanelWarnsOfOtherSettings(t *testing.T) {
	before, after := twoWaves()
	before.wave.Collectors, after.wave.Collectors, after.wave.PagesPerSite = []finding.Collector{finding.Core}, []finding.Collector{finding.Core}, 5
	p := must(analysis.Follow(t.Context(), only("a", ""), analysis.Options{}, before, after))
	if !strings.Contains(strings.Join(p.Warnings, "\n"), "pages_per_site is 0 and then 5") {
		t.Errorf("warnings = %q", p.Warnings)
	}
}
