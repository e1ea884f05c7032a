// Package analysis turns a wave's findings and a rubric into figures that can be
// quoted: a summary, a comparison of rubrics, one site's explanation, a sensitivity
// analysis, and a panel of several waves.
//
// [Summarise] and [Rescore] answer one question from a [finding.Source]. [Load] reads a
// source once into [Scores], which answer any number of questions from memory.
//
// A figure that does not exist is nil, beside a note that says why. No result depends on
// the order of the sites or on the number of cores. docs/statistics.md defines each figure.
package analysis

import (
	"cmp"
	"fmt"
	"math"
	"sync/atomic"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Options adjust an analysis. The zero value gives the defaults, and each function reads those that bear on it.
type Options struct {
	By           string      // what groups a summary: "cohort" (the default), "platform", "cdn" or a label
	AllowMissing bool        // score checks that were never collected as skips, with a warning
	Top          int         // how many ranks make the top; 10 by default
	Draws        int         // of each random experiment; by default, fewer for a larger wave
	Seed         int64       // of the draws; the commands' default is 1
	Sweep        *SweepRange // by default the heaviest check that varies, from 0 to twice its weight

	// Progress, if set, is told how far each stage of the work has come, possibly from several goroutines.
	Progress func(stage string, done, total int)
}

const (
	defaultTop = 10
	maxDraws   = 100_000

	usualResamples = 10_000
	usualDraws     = 1_000
	fewestDraws    = 200
)

func (o Options) validate() error {
	switch {
	case o.Top < 0:
		return badinput.Errorf("the top must have at least 1 place, not %d", o.Top)
	case o.Draws < 0 || o.Draws > maxDraws:
		return badinput.Errorf("draws must be from 1 to %d, not %d", maxDraws, o.Draws)
	}
	return nil
}

func (o Options) top() int { return cmp.Or(o.Top, defaultTop) }

// draws plans an experiment over so many sites. Unless the user chose their number, the
// draws are cut until about budget sites are visited in all; the note then says so.
func (o Options) draws(stage string, usual, sites, budget int) (plan stats.Draws, note string) {
	plan = stats.Draws{N: o.Draws, Seed: o.Seed}
	if plan.N == 0 {
		plan.N = min(usual, max(fewestDraws, budget/max(1, sites)/100*100))
		if plan.N < usual {
			note = fmt.Sprintf("The wave is large, so %s takes %d draws instead of %d; --draws sets their number.", stage, plan.N, usual)
		}
	}
	plan.Done = o.counter(stage, plan.N)
	return plan, note
}

// counter returns a function to call after each of a stage's steps.
func (o Options) counter(stage string, steps int) func() {
	var done atomic.Int64
	return func() {
		if o.Progress != nil {
			o.Progress(stage, int(done.Add(1)), steps)
		}
	}
}

// Estimate is a figure with its 95% bootstrap interval. The interval needs two sites.
type Estimate struct {
	Value     *float64 `json:"value"`
	Low       *float64 `json:"ci_low"`
	High      *float64 `json:"ci_high"`
	Undefined int      `json:"undefined_replicates"` // resamples in which the figure did not exist
}

func estimate(value *float64, interval stats.Interval) Estimate {
	return Estimate{value, defined(interval.Low), defined(interval.High), interval.Undefined}
}

const noIntervalNote = "With fewer than two sites there is nothing to resample, so no interval is given."

// defined is where the NaN of package stats becomes nil.
func defined(v float64) *float64 {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return nil
	}
	return &v
}

func ratio(part, whole int) *float64 { return defined(float64(part) / float64(whole)) }

func difference(before, after *float64) *float64 {
	if before == nil || after == nil {
		return nil
	}
	return new(quantum.Round(*after - *before))
}

func unlessZero[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

// sentences leaves out the empty ones. It never returns nil, so that JSON gives an array.
func sentences(all ...string) []string {
	kept := []string{}
	for _, sentence := range all {
		if sentence != "" {
			kept = append(kept, sentence)
		}
	}
	return kept
}
