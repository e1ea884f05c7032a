package analysis

import (
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Statistics describe N scores. Quartiles are of type 7, and SD is over N−1.
type Statistics struct {
	N      int      `json:"n"`
	Mean   *float64 `json:"mean"`
	Median *float64 `json:"median"`
	Min    *float64 `json:"min"`
	Max    *float64 `json:"max"`
	SD     *float64 `json:"sd"`
	Q1     *float64 `json:"q1"`
	Q3     *float64 `json:"q3"`
	Note   string   `json:"note,omitempty"`
}

// sample is the scores of a set of sites, each of which counts once. It is the only place where descriptive
// statistics of scores are computed: those of a wave, of a group, of a variant of the rubric, and of a bound.
// The zero value is an empty sample.
type sample struct {
	scores []float64
}

// newSample returns an empty sample with room for so many sites.
func newSample(sites int) *sample { return &sample{scores: make([]float64, 0, sites)} }

func (s *sample) add(score float64) { s.scores = append(s.scores, score) }

// statistics describes the sample, whatever the order in which its scores were added.
func (s *sample) statistics() Statistics {
	slices.Sort(s.scores)
	quantile := func(p float64) *float64 { return defined(quantum.Round(stats.Quantile(s.scores, p))) }

	described := Statistics{
		N:      len(s.scores),
		Mean:   defined(quantum.Round(stats.Mean(s.scores))),
		SD:     defined(stats.SD(s.scores)),
		Min:    quantile(0),
		Q1:     quantile(0.25),
		Median: quantile(0.5),
		Q3:     quantile(0.75),
		Max:    quantile(1),
	}
	switch described.N {
	case 0:
		described.Note = "No site is scored, so there are no statistics."
	case 1:
		described.Note = "One site has no standard deviation."
	}
	return described
}
