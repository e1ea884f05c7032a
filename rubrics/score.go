package rubrics

import (
	"math"

	"github.com/sitewave-project/sitewave/audit/finding"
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

// credit is what an entry earns under the scorer's method, and whether it counts at all.
func (s *Scorer) credit(row *marks, entry int) (credit float64, counts bool) {
	switch credit = row.credits[entry]; {
	case credit == forgiven, credit == skipped && s.method.Missing == MissingDrop:
		return 0, false
	case credit == skipped && s.method.Missing == MissingFull:
		return 1, true
	case credit == skipped:
		return 0, true
	}
	t := row.tallies[entry]
	return max(0, credit+(s.method.Warn-s.warn)*float64(t.warned)/float64(t.judged)), true
}

// total is the arithmetic, for every caller. It writes its working to result unless that is nil.
func (s *Scorer) total(row *marks, result *Result) Total {
	var points, weights, unseen float64
	repaid := s.method.Warn != s.warn
	for c := range s.groups {
		g := &s.groups[c]
		var earned, possible float64
		credits := row.credits[g.from:g.to]
		for i, weight := range s.method.Checks[g.from:g.to] {
			credit := credits[i]
			if credit < 0 || repaid {
				if credit == skipped {
					unseen += s.checks[g.from+i].Share
				}
				var counts bool
				if credit, counts = s.credit(row, g.from+i); !counts {
					continue
				}
			}
			earned += weight * credit
			possible += weight
		}
		if possible > 0 {
			points += s.categories[c].Weight * (earned / possible)
			weights += s.categories[c].Weight
			if result != nil {
				result.Categories[c].Score = new(Quantise(100 * earned / possible))
			}
		}
	}
	t := Total{Scored: weights > 0, Coverage: max(0, Quantise(1-unseen))}
	if t.Scored {
		t.Raw = Quantise(100 * points / weights)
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
	score := Quantise(100 * raw)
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
		if row.credits[entry] > scantiest && s.method.Warn == s.warn {
			return false, false
		}
		credit, counts := s.credit(row, entry)
		if credit > scantiest {
			return false, false
		}
		if counts {
			fired, onSkips = true, onSkips && row.credits[entry] == skipped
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
			credit, counts := s.credit(&row, i)
			r.Checks[i] = CheckResult{Check: s.entries[i].Check, Category: g.ID, Credit: credit, Skipped: row.credits[i] == skipped, Dropped: !counts}
			if counts {
				counted += s.method.Checks[i]
			}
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
