package analysis

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

// A comparison is meant to be cheap enough to repeat: this many sites are resampled in all.
const comparisonBudget = 10_000_000

var errApart = errors.New("analysis: scores can be compared only if they were loaded together")

// Comparison is one wave's findings under a baseline rubric and under alternatives to it.
type Comparison struct {
	Baseline     Summary       `json:"baseline"`
	Alternatives []Alternative `json:"alternatives"`
}

// Alternative is a wave's summary under another rubric, and how that differs from the baseline.
type Alternative struct {
	Summary
	Agreement
	Differences  Differences   `json:"differences"`
	Leaders      []Move        `json:"leaders"` // the top of either side, in its new order; 1,000 at most
	Movers       []Move        `json:"movers"`  // the largest shifts among the paired sites
	GradeChanges *GradeChanges `json:"grade_changes"`
	Reweighting
	Notes []string `json:"notes"`
}

// Differences are an alternative's figures less the baseline's, over the paired sites, which are resampled as pairs.
type Differences struct {
	Mean     Estimate `json:"mean"`
	Median   Estimate `json:"median"`   // the change of the median, not the median change
	Spearman Estimate `json:"spearman"` // the correlation itself
	Draws    int      `json:"draws"`
	Seed     int64    `json:"seed"`
}

// GradeChanges counts the paired sites whose grade differs. It exists when both rubrics have the same grades.
type GradeChanges struct {
	Changed     int               `json:"changed"`
	Transitions []GradeTransition `json:"transitions"`
}

// GradeTransition is how many sites went from one grade to another.
type GradeTransition struct {
	From  string `json:"from"`
	To    string `json:"to"`
	Count int    `json:"count"`
}

// Rescore reads a source once and compares each alternative with the baseline.
// It reads only the rubrics' checks, so its summaries give the adoption of no others.
func Rescore(ctx context.Context, source finding.Source, options Options, baseline *rubrics.Rubric, alternatives ...*rubrics.Rubric) (Comparison, error) {
	all, err := reading{Options: options}.load(ctx, source, append([]*rubrics.Rubric{baseline}, alternatives...)...)
	if err != nil {
		return Comparison{}, err
	}
	return all[0].Compare(ctx, options, all[1:]...)
}

// Compare takes s as the baseline. The alternatives must come from the same call of [Load].
func (s *Scores) Compare(ctx context.Context, options Options, alternatives ...*Scores) (Comparison, error) {
	if err := options.validate(); err != nil {
		return Comparison{}, err
	}
	comparison := Comparison{Baseline: s.Summary(), Alternatives: []Alternative{}}
	for _, other := range alternatives {
		if other.roster != s.roster {
			return Comparison{}, errApart
		}
		alternative, err := s.against(ctx, other, options)
		if err != nil {
			return Comparison{}, err
		}
		comparison.Alternatives = append(comparison.Alternatives, alternative)
	}
	return comparison, nil
}

func (s *Scores) against(ctx context.Context, other *Scores, options Options) (Alternative, error) {
	c, k := contrast{s.sites, s.standing, other.standing}, options.top()
	agreement, pairs := c.agreement(k)
	draws, fewer := options.draws("the bootstrap", usualResamples, agreement.Paired, comparisonBudget)
	intervals, err := pairs.Bootstrap(ctx, draws)
	if err != nil {
		return Alternative{}, err
	}
	paired := c.paired()
	before, after := paired.before.statistics(), paired.after.statistics()
	a := Alternative{
		Summary: other.Summary(), Agreement: agreement, Leaders: c.leaders(k), Movers: paired.movers(k),
		GradeChanges: s.gradeChanges(other), Reweighting: reweighting(s.scorer, other.scorer),
		Differences: Differences{
			Mean:     estimate(defined(quantum.Round(stats.Mean(pairs.Differences()))), intervals.Mean),
			Median:   estimate(difference(before.Median, after.Median), intervals.Median),
			Spearman: estimate(agreement.Spearman, intervals.Spearman),
			Draws:    draws.N, Seed: draws.Seed,
		},
		Notes: sentences(fewer),
	}
	if a.Paired < 2 {
		a.Notes = append(a.Notes, noIntervalNote)
	}
	if a.OnlyBefore+a.OnlyAfter > 0 {
		a.Notes = append(a.Notes, fmt.Sprintf(
			"The rubrics score different sites: %d only under %s and %d only under %s. Correlations, differences and movers are of the %d in common, ranked among themselves.",
			a.OnlyBefore, s.rubric.Ref(), a.OnlyAfter, other.rubric.Ref(), a.Paired))
	}
	a.Notes = append(a.Notes, other.unseenAdditions(s)...)
	if a.GradeChanges == nil && len(a.Grades)+len(s.gradeLabels()) > 0 {
		a.Notes = append(a.Notes, "The rubrics do not share their grades, so no grade changes are counted.")
	}
	return a, nil
}

// unseenAdditions says where a proposal's new site checks were not seen, since those skips pass for its effect.
func (s *Scores) unseenAdditions(baseline *Scores) (notes []string) {
	if s.rubric.Extends() != baseline.rubric.Ref() || s.scorer.Method().Missing != rubrics.MissingZero {
		return nil
	}
	before, after := baseline.scorer.Reads(), s.scorer.Reads()
	for i, check := range s.siteChecks {
		added := slices.Contains(after, check.id) && !slices.Contains(before, check.id)
		if seen := s.passes[i].included; added && check.perSite && seen.unknown > 0 {
			notes = append(notes, fmt.Sprintf("%s is unknown at %d of the %d sites that %s scores. It earns nothing there, so part of the change is missing data.",
				check.id, seen.unknown, seen.n, s.rubric.Ref()))
		}
	}
	return notes
}

func (s *Scores) gradeLabels() (labels []string) {
	if bands := s.rubric.Definition().Bands; bands != nil {
		for _, band := range bands.Levels {
			labels = append(labels, band.Label)
		}
	}
	return labels
}

func (s *Scores) gradeChanges(other *Scores) *GradeChanges {
	labels := s.gradeLabels()
	if labels == nil || !slices.Equal(labels, other.gradeLabels()) {
		return nil
	}
	changes, counts := &GradeChanges{Transitions: []GradeTransition{}}, map[[2]string]int{}
	for i, before := range s.standing.scores {
		if after := other.standing.scores[i]; !math.IsNaN(before + after) {
			counts[[2]string{s.scorer.Grade(before), other.scorer.Grade(after)}]++
		}
	}
	for grades, count := range counts {
		if grades[0] != grades[1] {
			changes.Changed += count
			changes.Transitions = append(changes.Transitions, GradeTransition{grades[0], grades[1], count})
		}
	}
	slices.SortFunc(changes.Transitions, func(a, b GradeTransition) int {
		return cmp.Or(
			cmp.Compare(slices.Index(labels, a.From), slices.Index(labels, b.From)),
			cmp.Compare(slices.Index(labels, a.To), slices.Index(labels, b.To)))
	})
	return changes
}
