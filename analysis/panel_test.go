package analysis_test

import (
	"math"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func twoWaves() (before, after *memoryWave) {
	before, after = newWave("x.a"), newWave("x.a")
	for key, cells := range map[string][2]float64{
		"kept.test":   {pass, pass},
		"still.test":  {fail, fail},
		"up.test":     {fail, pass},
		"half.test":   {pass, warn},
		"hidden.test": {fail, skip},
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
	p := must(analysis.Follow(t.Context(), byValueOf("a", ""), analysis.Options{}, before, after, after))
	s := p.Steps[0]
	expectJSON(t, "counts", []int{s.Paired, s.Entered, s.Left}, "[5,2,1]")
	expectNear(t, "change", s.MeanChange, 10)
	expectNear(t, "composition", s.Composition, 250.0/7-50-10)
	expectNear(t, "upper limit", s.Limits.High, 10+1.96*math.Sqrt(3000))

	c := s.Checks[0]
	expectJSON(t, "transitions", []any{c.N, c.Unseen, c.Gained, c.Lost, c.Agreement}, "[4,1,1,1,0.5]")
	expectNear(t, "kappa", c.Kappa, (0.5-6.0/16)/(1-6.0/16))

	retest := p.Steps[1]
	expectJSON(t, "a perfect retest's change", []any{retest.MeanChange, retest.Composition}, `[0,0]`)
	expectJSON(t, "a perfect retest's limits", retest.Limits, `{"low":0,"high":0,"sd":0}`)
	expectNear(t, "a perfect retest's kappa", retest.Checks[0].Kappa, 1)
}

func TestAPanelRefusesWavesThatCannotBeCompared(t *testing.T) {
	for why, edit := range map[string]func(*memoryWave){
		"vertical":            func(m *memoryWave) { m.wave.Vertical = finding.Ecommerce },
		"revisions of x.a":    func(m *memoryWave) { m.wave.Checks[0].Revision = 2 },
		"only one of them":    func(m *memoryWave) { m.wave.Collected = nil },
		"no site was audited": func(m *memoryWave) { m.records = m.records[5:] },
	} {
		before, after := twoWaves()
		edit(after)
		_, err := analysis.Follow(t.Context(), byValueOf("a", ""), analysis.Options{}, before, after)
		if !badinput.Is(err) || !strings.Contains(err.Error(), why) {
			t.Errorf("want a refusal with %q, got %v", why, err)
		}
	}
}

func TestAPanelWarnsOfWavesThatWereMeasuredDifferently(t *testing.T) {
	const consequence = ", so some of the change may be in the measuring"
	for name, c := range map[string]struct {
		edit func(later *finding.Wave)
		want string // empty for no warning
	}{
		"alike": {edit: func(*finding.Wave) {}},
		"other pages per site": {
			edit: func(w *finding.Wave) { w.PagesPerSite = 5 },
			want: "pages_per_site is 3 and then 5",
		},
		"another sampler": {
			edit: func(w *finding.Wave) { w.Provenance.SamplerRevisions = []int{2} },
			want: "the sampler's revision is 1 and then 2",
		},
		"two samplers": {
			edit: func(w *finding.Wave) { w.Provenance.SamplerRevisions = []int{1, 2} },
			want: "the sampler's revision is 1 and then 1 or 2",
		},
		"imported": {
			edit: func(w *finding.Wave) {
				w.Collectors = nil
				w.Provenance.SamplerRevisions = nil
			},
			want: "one was crawled and the other imported",
		},
	} {
		before, after := twoWaves()
		for _, m := range []*memoryWave{before, after} {
			m.wave.Collectors = []finding.Collector{finding.Core}
			m.wave.PagesPerSite = 3
			m.wave.Provenance.SamplerRevisions = []int{1}
		}
		c.edit(&after.wave)

		want := []string{}
		if c.want != "" {
			want = append(want, "waves w and w: "+c.want+consequence)
		}
		p := must(analysis.Follow(t.Context(), byValueOf("a", ""), analysis.Options{}, before, after))
		expectJSON(t, name, p.Warnings, asJSON(want))
	}
}
