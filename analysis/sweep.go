package analysis

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

const sweepIntervals = 20

// SweepRange is the weights that a check or category is moved through.
type SweepRange struct {
	ID   string  `json:"id"`
	From float64 `json:"from"`
	To   float64 `json:"to"`
}

// Sweep is the wave rescored as one weight moves and all others stay.
type Sweep struct {
	SweepRange
	Weight float64     `json:"weight"` // the rubric's own
	Steps  []SweepStep `json:"steps"`

	// The first weights, going down and up from the rubric's own, at which the top differs from
	// the rubric's; nil where it holds to the end of the range. FirstChange is the nearer of the two.
	ChangeBelow *float64 `json:"change_below"`
	ChangeAbove *float64 `json:"change_above"`
	FirstChange *float64 `json:"first_change"`
	Precision   float64  `json:"precision"` // of those weights
}

// SweepStep is the wave at one weight, compared with the rubric as it stands.
type SweepStep struct {
	Weight float64 `json:"weight"`
	Statistics
	Agreement
}

// sweepRange checks the range that was asked for. The default passes over checks that do not tell
// the scored sites apart, such as one that was never collected: any ranking would look robust to those.
func (s *Scores) sweepRange(asked *SweepRange, w *workings) (SweepRange, part, error) {
	if asked == nil {
		checks := partsOf(s.scorer)[:len(w.checks)]
		if telling := slices.DeleteFunc(slices.Clone(checks), func(p part) bool { return p.share == 0 || !w.varies(p.index) }); len(telling) > 0 {
			checks = telling
		}
		heaviest := slices.MaxFunc(checks, func(a, b part) int { return cmp.Compare(quantum.Round(a.share), quantum.Round(b.share)) })
		return SweepRange{heaviest.id, 0, 2 * heaviest.weight}, heaviest, nil
	}
	p, err := s.part(asked.ID)
	if err = cmp.Or(err, validWeight(asked.ID, asked.From), validWeight(asked.ID, asked.To)); err == nil && asked.From == asked.To {
		err = badinput.Errorf("a sweep of %s needs two different weights, not %v twice", asked.ID, asked.From)
	}
	return *asked, p, err
}

func (s *Scores) sweep(ctx context.Context, span SweepRange, p part, options Options) Sweep {
	at := func(weight float64) contrast {
		return contrast{s.sites, s.standing, s.under(p.set(s.scorer.Method(), weight))}
	}
	sweep := Sweep{SweepRange: span, Weight: p.weight, Precision: math.Pow10(int(math.Floor(math.Log10(math.Abs(span.To-span.From)))) - 3)}
	k, step := options.top(), options.counter("sweeping", sweepIntervals+1)
	for i := 0; i <= sweepIntervals && ctx.Err() == nil; i++ {
		weight := quantum.Round(span.From + (span.To-span.From)*float64(i)/sweepIntervals)
		c := at(weight)
		agreement, _ := c.agreement(k)
		sweep.Steps = append(sweep.Steps, SweepStep{weight, c.after.statistics(), agreement})
		step()
	}
	changed := func(weight float64) bool { return ctx.Err() != nil || at(weight).top(k).Changed() }
	sweep.ChangeBelow, sweep.ChangeAbove = sweep.firstChange(-1, changed), sweep.firstChange(+1, changed)
	sweep.FirstChange = cmp.Or(sweep.ChangeBelow, sweep.ChangeAbove)
	if sweep.ChangeBelow != nil && sweep.ChangeAbove != nil && *sweep.ChangeAbove-p.weight < p.weight-*sweep.ChangeBelow {
		sweep.FirstChange = sweep.ChangeAbove
	}
	return sweep
}

// firstChange walks the steps outwards from the rubric's weight, and bisects between
// the last at which the top holds and the first at which it does not.
func (w Sweep) firstChange(direction float64, changed func(weight float64) bool) *float64 {
	outwards := slices.DeleteFunc(slices.Clone(w.Steps), func(step SweepStep) bool { return direction*(step.Weight-w.Weight) <= 0 })
	slices.SortFunc(outwards, func(a, b SweepStep) int { return cmp.Compare(direction*a.Weight, direction*b.Weight) })
	holds := max(min(w.From, w.To), min(w.Weight, max(w.From, w.To))) // the search stays inside the range
	for _, step := range outwards {
		if !step.Top.Changed() {
			holds = step.Weight
			continue
		}
		for differs := step.Weight; ; {
			middle := quantum.Round(math.Round((holds+differs)/2/w.Precision) * w.Precision)
			switch {
			case direction*(middle-holds) <= 0 || direction*(differs-middle) <= 0:
				return &differs
			case changed(middle):
				differs = middle
			default:
				holds = middle
			}
		}
	}
	return nil
}
