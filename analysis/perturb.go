package analysis

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

const (
	weightSpread  = 0.25
	perturbBudget = 20_000_000 // sites rescored in all, by default

	// Each followed site keeps its rank in every draw, so only the leaders of a large wave are followed.
	followAllUpTo = 10_000
	followLeaders = 1_000
	mostKeptRanks = 50_000_000
)

// Perturbation is the experiment behind the rank intervals: in each draw, every weight is multiplied
// by its own uniform factor between 1−Spread and 1+Spread. The scored sites stay the same.
type Perturbation struct {
	N      int     `json:"n"`
	Draws  int     `json:"draws"`
	Seed   int64   `json:"seed"`
	Spread float64 `json:"spread"`
	Level  string  `json:"level"` // "checks", or "checks and categories" where categories state weights
}

// RankInterval is how a site's rank varied over the draws. It is no confidence interval.
type RankInterval struct {
	Site     string  `json:"site"`
	Score    float64 `json:"score"`
	Rank     int     `json:"rank"`
	P05      float64 `json:"p05"`
	P50      float64 `json:"p50"`
	P95      float64 `json:"p95"`
	TopShare float64 `json:"top_share"` // of the draws in which it was in the top
}

// perturb takes the scored sites from the best down.
func (s *Scores) perturb(ctx context.Context, scored []int, options Options) (Perturbation, []RankInterval, []string, error) {
	draws, fewer := options.draws("varying the weights", usualDraws, len(scored), perturbBudget)
	experiment := Perturbation{len(scored), draws.N, draws.Seed, weightSpread, "checks"}
	if slices.ContainsFunc(s.scorer.Method().Categories, func(w float64) bool { return w != rubrics.SumOfChecks }) {
		experiment.Level = "checks and categories"
	}
	notes, followed := sentences(fewer), len(scored)
	if followed > followAllUpTo {
		followed = min(followed, max(followLeaders, options.top()))
	}
	if followed = min(followed, mostKeptRanks/draws.N); followed < len(scored) {
		notes = append(notes, fmt.Sprintf("The wave is large, so rank intervals are given for the first %d of its %d scored sites. Every draw ranks them all.", followed, len(scored)))
	}

	kept := make([]int32, followed*draws.N) // site by site
	err := draws.Run(ctx, func() func(int, *rand.PCG) {
		scores, ranking := make([]float64, len(s.sites)), new(stats.Ranking)
		return func(draw int, source *rand.PCG) {
			variant := s.scorer.With(perturbed(s.scorer.Method(), rand.New(source)))
			for i, score := range s.standing.scores {
				if s.standing.ranks[i] != 0 {
					score = variant.TotalAt(s.sheet, i).Score
				}
				scores[i] = score
			}
			ranks := ranking.Rank(scores)
			for n, i := range scored[:followed] {
				kept[n*draws.N+draw] = ranks[i]
			}
		}
	})
	if err != nil {
		return Perturbation{}, nil, nil, err
	}

	intervals, ranks := make([]RankInterval, followed), make([]float64, draws.N)
	for n, i := range scored[:followed] {
		drawn, inTop := kept[n*draws.N:][:draws.N], 0
		slices.Sort(drawn)
		for draw, rank := range drawn {
			if ranks[draw] = float64(rank); int(rank) <= options.top() {
				inTop++
			}
		}
		at := func(p float64) float64 { return quantum.Round(stats.Quantile(ranks, p)) }
		intervals[n] = RankInterval{s.sites[i].key, s.totals[i].Score, int(s.standing.ranks[i]), at(0.05), at(0.5), at(0.95), float64(inTop) / float64(draws.N)}
	}
	return experiment, intervals, notes, nil
}

// perturbed needs no renormalising: the scorer divides by the sum of the weights.
func perturbed(method rubrics.Method, random *rand.Rand) rubrics.Method {
	for _, weights := range [][]float64{method.Checks, method.Categories} {
		for i, weight := range weights {
			if weight != rubrics.SumOfChecks {
				weights[i] *= 1 + weightSpread*(2*random.Float64()-1)
			}
		}
	}
	return method
}
