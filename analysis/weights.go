package analysis

import (
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

// EffectiveWeight is what a check counts for, in three senses. Each sums to 1 over the checks.
type EffectiveWeight struct {
	Check     string   `json:"check"`
	Category  string   `json:"category"`
	N         int      `json:"n"`
	Nominal   float64  `json:"nominal"`   // its share of its category, times the category's
	Realised  *float64 `json:"realised"`  // the same once skips have dropped out, averaged over the scored sites
	Influence *float64 `json:"influence"` // cov(its points, raw total) / var(raw total); it may be negative
	Note      string   `json:"note,omitempty"`
}

// ClassShare is the share of the weight that a class of checks carries, against the rubric's class policy.
type ClassShare struct {
	Class    *finding.Class `json:"class"` // nil for imported signals
	N        int            `json:"n"`
	Nominal  float64        `json:"nominal"`
	Realised *float64       `json:"realised"`
	Min      *float64       `json:"policy_min"`
	Max      *float64       `json:"policy_max"`
	Outside  int            `json:"sites_outside_policy"` // scored sites at which the realised share breaks it
}

// workings are the scored sites' arithmetic, check by check.
type workings struct {
	checks   []rubrics.CheckWeight
	raw      []float64   // by site
	credits  [][]float64 // by check, then site; NaN where we could not look
	possible []float64   // by check: its points on offer, summed over the sites
	products []float64   // by check: Σ points × (raw − mean raw)
	classes  []ClassShare
	classOf  []int // by check, an index of classes
}

func (s *Scores) workings(scored []int, options Options) *workings {
	checks := s.scorer.Checks()
	w := &workings{checks: checks, possible: make([]float64, len(checks)), products: make([]float64, len(checks))}
	for range checks {
		w.credits = append(w.credits, make([]float64, len(scored)))
	}
	for _, i := range scored {
		w.raw = append(w.raw, s.totals[i].Raw)
	}
	w.classify(s.wave, s.rubric.Definition().ClassPolicy)
	mean, shares, step := stats.Mean(w.raw), make([]float64, len(w.classes)), options.counter("weighing checks", len(scored))
	for n, i := range scored {
		clear(shares)
		for j, check := range s.scorer.ScoreAt(s.sheet, i).Checks {
			if w.credits[j][n] = check.Credit; check.Skipped {
				w.credits[j][n] = math.NaN()
			}
			w.possible[j] += check.Possible
			w.products[j] += check.Earned * (w.raw[n] - mean)
			shares[w.classOf[j]] += check.Possible / 100
		}
		for c, share := range shares {
			class, share := &w.classes[c], quantum.Round(share)
			if (class.Min != nil && share < *class.Min) || (class.Max != nil && share > *class.Max) {
				class.Outside++
			}
		}
		step()
	}
	return w
}

// varies reports whether a check's credit differs between the sites at which it was seen.
func (w *workings) varies(check int) bool { return stats.SD(completeCases(w.credits[check])[0]) > 0 }

func (w *workings) classify(wave finding.Wave, policy *rubrics.ClassPolicy) {
	if policy == nil {
		policy = new(rubrics.ClassPolicy)
	}
	order := []finding.Class{finding.Deterministic, finding.Heuristic, finding.ModelAssisted}
	w.classes = []ClassShare{
		{Class: &order[0], Min: policy.DeterministicMin}, {Class: &order[1], Max: policy.HeuristicMax}, {Class: &order[2], Max: policy.ModelMax}, {},
	}
	for _, entry := range w.checks {
		check := describe(wave, entry.Check)
		class := slices.Index(order, check.Class)
		if class < 0 {
			class = len(order)
		}
		w.classOf = append(w.classOf, class)
	}
}

func (w *workings) effectiveWeights() []EffectiveWeight {
	n := len(w.raw)
	squares := stats.Covariance(w.raw, w.raw) * float64(n-1)
	weights := make([]EffectiveWeight, len(w.checks))
	for j, check := range w.checks {
		weights[j] = EffectiveWeight{Check: check.Check, Category: check.Category, N: n, Nominal: check.Share, Realised: defined(w.possible[j] / 100 / float64(n))}
		if squares > 0 {
			weights[j].Influence = new(quantum.Round(w.products[j] / squares))
		} else {
			weights[j].Note = "Influence needs raw totals that differ between sites."
		}
	}
	return weights
}

func (w *workings) classShares() []ClassShare {
	shares := []ClassShare{}
	for c, class := range w.classes {
		possible := 0.0
		for j, check := range w.checks {
			if w.classOf[j] == c {
				class.Nominal, possible = class.Nominal+check.Share, possible+w.possible[j]
			}
		}
		class.N, class.Realised = len(w.raw), defined(possible/100/float64(len(w.raw)))
		if class.Nominal > 0 || class.Min != nil {
			shares = append(shares, class)
		}
	}
	return shares
}
