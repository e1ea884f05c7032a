package analysis

import (
	"context"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
)

// How many sites the bootstrap of a sensitivity analysis resamples in all, by default.
const bootstrapBudget = 100_000_000

// Sensitivity is how far a wave's headlines and ranking depend on its sample, its weights and its method.
type Sensitivity struct {
	Basis
	Audited int   `json:"audited"`
	Scored  int   `json:"scored"`
	K       int   `json:"k"` // how many ranks make the top
	Seed    int64 `json:"seed"`

	Bootstrap    Bootstrap         `json:"bootstrap"`
	Perturbation Perturbation      `json:"perturbation"`
	Ranks        []RankInterval    `json:"ranks"`
	LeaveOneOut  []Omission        `json:"leave_one_out"` // checks, then categories
	Weights      []EffectiveWeight `json:"weights"`
	Classes      []ClassShare      `json:"classes"`
	Methods      []MethodChoice    `json:"methods"`
	Sweep        Sweep             `json:"sweep"`
	Redundancy   Redundancy        `json:"redundancy"`
	Exclusion    ExclusionBias     `json:"exclusion"`

	Notes    []string `json:"notes"`
	Warnings []string `json:"warnings"`
}

// Bootstrap is the headlines with the intervals that resampling the scored sites gives them.
type Bootstrap struct {
	N      int      `json:"n"`
	Draws  int      `json:"draws"`
	Seed   int64    `json:"seed"`
	Mean   Estimate `json:"mean"`
	Median Estimate `json:"median"`
}

// Sensitivity runs every test of robustness.
func (s *Scores) Sensitivity(ctx context.Context, options Options) (Sensitivity, error) {
	if err := options.validate(); err != nil {
		return Sensitivity{}, err
	}
	headline := s.standing.statistics()
	// Sums over sites run in this order, which does not depend on the wave's.
	scored := s.ranked()[:headline.N]
	workings := s.workings(scored, options)
	span, swept, err := s.sweepRange(options.Sweep, workings)
	if err != nil {
		return Sensitivity{}, err
	}

	resamples, fewerResamples := options.draws("the bootstrap", usualResamples, headline.N, bootstrapBudget)
	mean, median, err := stats.Bootstrap(ctx, s.ascending(), resamples)
	if err != nil {
		return Sensitivity{}, err
	}
	result := Sensitivity{
		Basis: s.basis(), Audited: len(s.sites), Scored: headline.N, K: options.top(), Seed: options.Seed, Warnings: s.Warnings(),
		Bootstrap: Bootstrap{headline.N, resamples.N, resamples.Seed, estimate(headline.Mean, mean), estimate(headline.Median, median)},
		Notes:     sentences(fewerResamples),
	}
	if headline.N < 2 {
		result.Notes = append(result.Notes, noIntervalNote)
	}
	var notes []string
	if result.Perturbation, result.Ranks, notes, err = s.perturb(ctx, scored, options); err != nil {
		return Sensitivity{}, err
	}
	result.Notes = slices.Concat(result.Notes, notes)
	result.LeaveOneOut = s.leaveOneOut(ctx, options)
	result.Methods = s.methodChoices(ctx, options)
	result.Sweep = s.sweep(ctx, span, swept, options)
	result.Weights, result.Classes = workings.effectiveWeights(), workings.classShares()
	result.Redundancy = workings.redundancy(ctx, options)
	result.Exclusion = s.exclusionBias()
	if err := ctx.Err(); err != nil { // the stages above stop short once ctx ends
		return Sensitivity{}, err
	}
	result.Notes = sentences(result.Notes...)
	return result, nil
}
