package rubrics

import (
	"cmp"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Scorer is a rubric made ready for one vertical. It never changes, so goroutines may share it.
type Scorer struct {
	*layout
	method     Method
	checks     []CheckWeight
	categories []CategoryWeight
	terms      [judged + 1]terms
	warnChange float64 // from the layout's warn credit to the method's
}

// layout is what every variant of a scorer shares: which findings are read, and how each is judged.
type layout struct {
	entries []Entry        // category by category, then the checks that only gates read
	index   map[string]int // of entries, by check
	groups  []group
	gates   []gate
	bands   []Band
	warn    float64 // the warn credit in a sheet's credits
	display int
}

// group is a category, as a range of the layout's entries.
type group struct {
	Category
	from, to int
}

type gate struct {
	Gate
	entries []int
}

// CheckWeight is what a check is worth.
type CheckWeight struct {
	Entry
	Category string  `json:"category"`
	Share    float64 `json:"share"` // of the nominal weight: its share of its category, times the category's
}

// CategoryWeight is what a category is worth.
type CategoryWeight struct {
	ID        string  `json:"id"`
	Weight    float64 `json:"weight"` // as stated, or else the sum of its checks'
	Published bool    `json:"published"`
	Share     float64 `json:"share"` // of the nominal weight
}

// SumOfChecks stands in a [Method] for a category weight that is the sum of its checks' weights.
const SumOfChecks = -1

// Method is the part of a rubric that can be varied without reading findings again.
// Take one from [Scorer.Method], change it, and hand it to [Scorer.With].
type Method struct {
	Checks        []float64 // weights, in the order of [Scorer.Checks]
	Categories    []float64 // weights or [SumOfChecks], in the order of [Scorer.Categories]
	Missing       Missing
	Warn          float64
	MinConfidence finding.Confidence
	MinCoverage   float64
	Exponent      float64 // 1 for no curve
	Round         int     // decimals; negative for no rounding
	Gates         bool    // whether gates apply
}

// Scorer prepares the rubric for sites of one vertical, without its deprecated checks and those of other verticals.
func (r *Rubric) Scorer(vertical finding.Vertical) *Scorer {
	d := r.Definition()
	l := &layout{index: map[string]int{}, warn: d.Warn, display: 1}
	m := Method{
		Missing: d.Missing, Warn: d.Warn, MinConfidence: d.MinConfidence, MinCoverage: d.MinCoverage,
		Exponent: 1, Round: -1, Gates: len(d.Gates) > 0,
	}
	weighed := map[string]bool{}
	for _, c := range d.Categories {
		from := len(l.entries)
		for _, e := range c.Checks {
			weighed[e.Check] = true
			if e.countsIn(vertical) && !d.Deprecated(e) {
				l.add(e, d.Pages)
				m.Checks = append(m.Checks, e.Weight)
			}
		}
		l.groups = append(l.groups, group{c, from, len(l.entries)})
		m.Categories = append(m.Categories, *cmp.Or(c.Weight, new(float64(SumOfChecks))))
	}
	for _, g := range d.Gates {
		compiled := gate{Gate: g}
		for _, check := range g.AllZero {
			if !weighed[check] {
				weighed[check] = true
				l.add(Entry{Check: check}, d.Pages)
			}
			if i, counts := l.index[check]; counts {
				compiled.entries = append(compiled.entries, i)
			}
		}
		l.gates = append(l.gates, compiled)
	}
	if d.Curve != nil {
		m.Exponent = d.Curve.Exponent
	}
	if d.Round != nil {
		m.Round = *d.Round
	}
	if d.Display != nil {
		l.display = *d.Display
	}
	if d.Bands != nil {
		l.bands = d.Bands.Levels
	}
	return l.scorer(m)
}

func (l *layout) add(e Entry, pages finding.Role) {
	e.Pages = cmp.Or(e.Pages, pages)
	l.index[e.Check] = len(l.entries)
	l.entries = append(l.entries, e)
}

func (l *layout) scorer(m Method) *Scorer {
	s := &Scorer{layout: l, method: m, checks: make([]CheckWeight, len(m.Checks)), categories: make([]CategoryWeight, len(l.groups))}
	s.terms, s.warnChange = termsOf(m.Missing), m.Warn-l.warn
	var total float64
	for i, g := range l.groups {
		s.categories[i] = CategoryWeight{ID: g.ID, Weight: m.Categories[i], Published: g.Published}
		within := sum(m.Checks[g.from:g.to])
		if m.Categories[i] == SumOfChecks {
			s.categories[i].Weight = within
		}
		if within > 0 {
			total += s.categories[i].Weight
		}
	}
	for i, g := range l.groups {
		within := sum(m.Checks[g.from:g.to])
		if within > 0 {
			s.categories[i].Share = share(s.categories[i].Weight, total)
		}
		for j := g.from; j < g.to; j++ {
			s.checks[j] = CheckWeight{Entry: l.entries[j], Category: g.ID, Share: s.categories[i].Share * share(m.Checks[j], within)}
			s.checks[j].Weight = m.Checks[j]
		}
	}
	return s
}

// Checks lists the checks that carry weight, or could, category by category.
func (s *Scorer) Checks() []CheckWeight { return list(s.checks) }

// Categories lists the categories.
func (s *Scorer) Categories() []CategoryWeight { return list(s.categories) }

// Reads lists the ids of the checks whose findings the scorer needs: those of [Scorer.Checks], and any that only a gate names.
func (s *Scorer) Reads() []string {
	ids := make([]string, len(s.entries))
	for i, e := range s.entries {
		ids[i] = e.Check
	}
	return ids
}

// Points is the sum of the categories' weights. Scores are out of 100 whatever it is.
func (s *Scorer) Points() float64 {
	var points float64
	for _, c := range s.categories {
		if c.Share > 0 {
			points += c.Weight
		}
	}
	return quantum.Round(points)
}

// Method returns a copy of the scorer's settings.
func (s *Scorer) Method() Method { return s.method.clone() }

// With returns a variant of the scorer, which can score the same [Sheet].
// It panics unless m has a weight for each check and category.
func (s *Scorer) With(m Method) *Scorer {
	if len(m.Checks) != len(s.checks) || len(m.Categories) != len(s.categories) {
		panic("rubrics: the method is another scorer's")
	}
	return s.scorer(m.clone())
}

func (m Method) clone() Method {
	m.Checks, m.Categories = slices.Clone(m.Checks), slices.Clone(m.Categories)
	return m
}

// Decimals is how many decimals of a score are shown to people.
func (s *Scorer) Decimals() int { return s.display }

// Grade returns the first band, from the top, whose minimum the score reaches, or "" when there is none.
func (s *Scorer) Grade(score float64) string {
	score = quantum.Round(score)
	for _, band := range s.bands {
		if score >= band.Min {
			return band.Label
		}
	}
	return ""
}
