package rubrics

import (
	"math"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Exclusion says why a site is left out of statistics and ranks.
type Exclusion string

// The exclusions. Where several apply, the first is given.
const (
	LowConfidence Exclusion = "low_confidence"
	NoScore       Exclusion = "no_score" // every category is null
	LowCoverage   Exclusion = "low_coverage"
)

// Total is a site's score without the working.
type Total struct {
	Scored    bool    // false when every category is null; Score and Raw then mean nothing
	Score     float64 // Raw, curved, rounded and capped
	Raw       float64 // the weighted mean of the categories that are not null
	Coverage  float64 // the share of the nominal weight whose checks are not skips
	Exclusion Exclusion
}

// Included reports whether the site counts in statistics and ranks.
func (t Total) Included() bool { return t.Exclusion == "" }

// Result is a site's score with all its working.
type Result struct {
	Total
	Uncapped   float64          // the score before any gate
	Grade      string           // empty without bands or a score
	Categories []CategoryResult // in the order of [Scorer.Categories]
	Checks     []CheckResult    // in the order of [Scorer.Checks]
	Gates      []FiredGate
}

// CategoryResult is a site's sub-score.
type CategoryResult struct {
	ID       string   `json:"id"`
	Score    *float64 `json:"score"`    // out of 100; nil when nothing is left in the category
	Earned   float64  `json:"earned"`   // points of the raw total
	Possible float64  `json:"possible"` // the same, had every counted check earned full credit
}

// CheckResult is what a check gave a site. Over all checks, Earned sums to the raw total and Possible to 100.
type CheckResult struct {
	Check    string  `json:"check"`
	Category string  `json:"category"`
	Credit   float64 `json:"credit"`  // from 0 to 1; 0 when dropped
	Skipped  bool    `json:"skipped"` // nothing was seen, so the policy for missing data decided
	Dropped  bool    `json:"dropped"` // out of numerator and denominator
	Earned   float64 `json:"earned"`
	Possible float64 `json:"possible"`
}

// FiredGate is a gate that fired, whether or not its cap lowered the score.
type FiredGate struct {
	ID      string  `json:"id"`
	Cap     float64 `json:"cap"`
	Reason  string  `json:"reason"`
	OnSkips bool    `json:"on_skips"` // none of its checks was seen: it fired on skips alone
}

// Score scores an audited site. A check with no finding is a skip.
func (s *Scorer) Score(record finding.Record) Result {
	row := marks{make([]float64, len(s.entries)), make([]tally, len(s.entries)), record.Site.Confidence}
	s.mark(row, record.Findings)
	return s.result(row)
}

// Total is [Scorer.Score] without the working. It allocates nothing for a rubric of ordinary size.
func (s *Scorer) Total(record finding.Record) Total {
	const ordinary = 64
	row := marks{
		append(make([]float64, 0, ordinary), make([]float64, len(s.entries))...),
		append(make([]tally, 0, ordinary), make([]tally, len(s.entries))...),
		record.Site.Confidence,
	}
	s.mark(row, record.Findings)
	return s.total(&row, nil)
}

// ScoreAt scores the site at an index of a sheet. It panics unless the sheet is of this scorer or a variant of it.
func (s *Scorer) ScoreAt(sheet *Sheet, site int) Result { return s.result(s.rowOf(sheet, site)) }

// TotalAt is [Scorer.ScoreAt] without the working. It allocates nothing.
func (s *Scorer) TotalAt(sheet *Sheet, site int) Total {
	row := s.rowOf(sheet, site)
	return s.total(&row, nil)
}

func (s *Scorer) rowOf(sheet *Sheet, site int) marks {
	if sheet.layout != s.layout {
		panic("rubrics: the sheet is another scorer's")
	}
	return sheet.row(site)
}

// terms say how a method treats a check, by what was seen of it. They are factors, not
// flags, since branching on each site's skips would take most of a sensitivity analysis's time.
type terms struct {
	counts float64 // 0 when it is dropped
	gift   float64 // the credit that it gets unseen
	unseen float64 // 1 when it is a skip
}

func termsOf(missing Missing) (t [judged + 1]terms) {
	t[judged].counts, t[skipped].unseen = 1, 1
	if missing != MissingDrop {
		t[skipped].counts = 1
	}
	if missing == MissingFull {
		t[skipped].gift = 1
	}
	return t
}

// credit is what a check earns under the scorer's method, given its place on a sheet.
func (s *Scorer) credit(marked float64, t tally) float64 {
	if s.warnChange != 0 && t.warned > 0 {
		return marked + s.warnChange*float64(t.warned)/float64(t.pages)
	}
	return marked + s.terms[t.sight].gift
}

// total is the arithmetic, for every caller. It writes its working to result unless that is nil.
func (s *Scorer) total(row *marks, result *Result) Total {
	var points, weights, unseen float64
	for c := range s.groups {
		g := &s.groups[c]
		var earned, possible float64
		credits, tallies, checks := row.credits[g.from:g.to], row.tallies[g.from:g.to], s.checks[g.from:g.to]
		for i := range checks {
			terms := &s.terms[tallies[i].sight]
			earned += checks[i].Weight * s.credit(credits[i], tallies[i])
			possible += checks[i].Weight * terms.counts
			unseen += checks[i].Share * terms.unseen
		}
		if possible > 0 {
			points += s.categories[c].Weight * max(0, earned/possible)
			weights += s.categories[c].Weight
			if result != nil {
				result.Categories[c].Score = new(quantum.Round(100 * max(0, earned/possible)))
			}
		}
	}
	t := Total{Scored: weights > 0, Coverage: max(0, quantum.Round(1-unseen))}
	if t.Scored {
		t.Raw = quantum.Round(100 * points / weights)
		t.Score = s.finish(points/weights, row, result)
	}
	switch {
	case !row.confidence.AtLeast(s.method.MinConfidence):
		t.Exclusion = LowConfidence
	case !t.Scored:
		t.Exclusion = NoScore
	case t.Coverage < s.method.MinCoverage:
		t.Exclusion = LowCoverage
	}
	return t
}

// finish turns the raw total, as a share of 1, into the score: curve, then rounding, then caps.
func (s *Scorer) finish(raw float64, row *marks, result *Result) float64 {
	if s.method.Exponent != 1 {
		raw = math.Pow(raw, s.method.Exponent)
	}
	score := quantum.Round(100 * raw)
	if s.method.Round >= 0 {
		score = Round(score, s.method.Round)
	}
	if result != nil {
		result.Uncapped = score
	}
	if !s.method.Gates {
		return score
	}
	for i := range s.gates {
		g := &s.gates[i]
		if fired, onSkips := s.fires(g, row); fired {
			score = min(score, g.Cap)
			if result != nil {
				result.Gates = append(result.Gates, FiredGate{g.ID, g.Cap, g.Reason, onSkips})
			}
		}
	}
	return score
}

// fires leaves dropped checks out, and a gate with none left has nothing to hold against the site.
func (s *Scorer) fires(g *gate, row *marks) (fired, onSkips bool) {
	onSkips = true
	for _, entry := range g.entries {
		t := row.tallies[entry]
		if quantum.Round(s.credit(row.credits[entry], t)) > 0 {
			return false, false
		}
		if s.terms[t.sight].counts > 0 {
			fired, onSkips = true, onSkips && t.sight == skipped
		}
	}
	return fired, onSkips
}

func (s *Scorer) result(row marks) Result {
	r := Result{Categories: make([]CategoryResult, len(s.groups)), Checks: make([]CheckResult, len(s.checks)), Gates: []FiredGate{}}
	r.Total = s.total(&row, &r)
	if r.Scored {
		r.Grade = s.Grade(r.Score)
	}
	var weights float64
	for c, category := range r.Categories {
		if category.Score != nil {
			weights += s.categories[c].Weight
		}
	}
	for c, g := range s.groups {
		category := &r.Categories[c]
		category.ID = g.ID
		if category.Score != nil {
			category.Possible = share(100*s.categories[c].Weight, weights)
		}
		var counted float64
		for i := g.from; i < g.to; i++ {
			t := row.tallies[i]
			r.Checks[i] = CheckResult{
				Check: s.entries[i].Check, Category: g.ID, Credit: max(0, s.credit(row.credits[i], t)),
				Skipped: t.sight == skipped, Dropped: s.terms[t.sight].counts == 0,
			}
			counted += s.method.Checks[i] * s.terms[t.sight].counts
		}
		for i := g.from; i < g.to; i++ {
			if check := &r.Checks[i]; !check.Dropped {
				check.Possible = share(category.Possible*s.method.Checks[i], counted)
				check.Earned = check.Possible * check.Credit
				category.Earned += check.Earned
			}
		}
	}
	return r
}
