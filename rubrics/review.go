package rubrics

import (
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Review is what can be said of a rubric before any wave is scored under it.
type Review struct {
	Verticals  []VerticalReview    `json:"verticals"`  // those in which all its checks run
	Collectors []finding.Collector `json:"collectors"` // that its checks need
	Imported   []string            `json:"imported"`   // its signals that only a table can supply
	Warnings   []string            `json:"warnings"`
}

// VerticalReview is a rubric's nominal weight in one vertical.
type VerticalReview struct {
	Vertical finding.Vertical `json:"vertical"`
	Checks   int              `json:"checks"`
	Points   float64          `json:"points"`
	ClassShares
}

// Review is [Rubric.Validate] with an account of what the rubric needs and how it shares out its weight.
func (r *Rubric) Review(known []finding.Check) (Review, error) {
	warnings, err := r.Validate(known)
	if err != nil {
		return Review{}, err
	}
	checks := catalogueOf(known)
	review := Review{[]VerticalReview{}, []finding.Collector{}, []string{}, list(warnings)}
	for _, vertical := range verticals {
		s := r.Scorer(vertical)
		runsElsewhere := func(id string) bool { return checks[id].Vertical != "" && checks[id].Vertical != vertical }
		if !r.definition.weighsIn(vertical) || slices.ContainsFunc(s.Reads(), runsElsewhere) {
			continue
		}
		shares := r.classShares(s.checks, checks)
		review.Verticals = append(review.Verticals, VerticalReview{vertical, len(s.checks), s.Points(), shares})
		for _, breach := range shares.Breaches {
			review.Warnings = appendNew(review.Warnings, "class policy: "+breach)
		}
		for _, id := range s.Reads() {
			if check := checks[id]; check.Collector == "" {
				review.Imported = appendNew(review.Imported, id)
			} else {
				review.Collectors = appendNew(review.Collectors, s.collectorFor(check, checks))
			}
		}
	}
	if len(review.Verticals) == 0 {
		review.Warnings = append(review.Warnings, "no wave runs all of its checks: give those on articles \"vertical: publisher\" and those on products \"vertical: ecommerce\"")
	}
	return review, nil
}

// collectorFor prefers, of two collectors that serve a check, one that another check needs anyway.
func (s *Scorer) collectorFor(check finding.Check, checks catalogue) finding.Collector {
	if check.AlsoCollector != "" && slices.ContainsFunc(s.entries, func(e Entry) bool { return checks[e.Check].Collector == check.AlsoCollector }) {
		return check.AlsoCollector
	}
	return check.Collector
}

func appendNew[T comparable](items []T, item T) []T {
	if slices.Contains(items, item) {
		return items
	}
	return append(items, item)
}

// ClassShares is how the weight is shared among the classes of checks.
type ClassShares struct {
	Deterministic float64 `json:"deterministic"`
	Heuristic     float64 `json:"heuristic"`
	Model         float64 `json:"model"`
	Unclassed     float64 `json:"unclassed"` // imported signals
	// Breaches words each limit of the rubric's class policy that is not kept.
	Breaches []string `json:"breaches"`
}

// classShares sums checks' shares by class, and holds them against the rubric's policy.
func (r *Rubric) classShares(weights []CheckWeight, checks catalogue) ClassShares {
	var policy ClassPolicy
	if r.definition.ClassPolicy != nil {
		policy = *r.definition.ClassPolicy
	}
	c := ClassShares{Breaches: []string{}}
	for _, w := range weights {
		switch checks[w.Check].Class {
		case finding.Deterministic:
			c.Deterministic += w.Share
		case finding.Heuristic:
			c.Heuristic += w.Share
		case finding.ModelAssisted:
			c.Model += w.Share
			if limit := policy.ModelCheckMax; limit != nil && w.Weight > *limit {
				c.Breaches = append(c.Breaches, fmt.Sprintf("%s has weight %v, above the limit of %v for a model-assisted check", w.Check, w.Weight, *limit))
			}
		default:
			c.Unclassed += w.Share
		}
	}
	hold := func(class string, share float64, limit *float64, side string, sign float64) {
		if limit != nil && sign*quantum.Round(share) > sign**limit {
			c.Breaches = append(c.Breaches, fmt.Sprintf("%s checks carry %.1f%% of the weight, %s of %v%%", class, Round(100*share, 1), side, quantum.Round(100**limit)))
		}
	}
	hold("deterministic", c.Deterministic, policy.DeterministicMin, "below the minimum", -1)
	hold("heuristic", c.Heuristic, policy.HeuristicMax, "above the maximum", 1)
	hold("model-assisted", c.Model, policy.ModelMax, "above the maximum", 1)
	return c
}
