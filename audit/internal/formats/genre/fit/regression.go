package main

import (
	"math"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
)

const (
	penalty       = 2.0 // of the ridge, which keeps a rare sign's weight small
	sweeps        = 300 // over all the weights; far more than they need to settle to a point
	pointsPerUnit = 10  // of log-odds
)

// missCost says how many wrongly taken pages are as bad as one wrongly refused. Refusals cost more
// since they fall on the plainest pages, and so would raise the scores that the sample measures.
const missCost = 4

// example is a page that the weights decide on.
type example struct {
	label   float64 // 1 if it is of the genre, and otherwise 0
	cost    float64
	logOdds float64 // under the weights so far
}

// coefficient is one weight while it is being fitted.
type coefficient struct {
	value     float64
	low, high float64
	penalty   float64
	examples  []*example // those that show its sign
}

// fitWeights fits a logistic regression by coordinate descent. Each weight is held to the side of zero that its sign's role declares.
func fitWeights(g genre.Genre, pages []labelledPage) genre.Weights {
	start := &coefficient{low: math.Inf(-1), high: math.Inf(1)}
	all := []*coefficient{start}
	bySign := map[string]*coefficient{}
	for _, sign := range genre.Signs() {
		c := &coefficient{low: math.Inf(-1), penalty: penalty}
		if sign.Role(g) == genre.For {
			c = &coefficient{high: math.Inf(1), penalty: penalty}
		}
		all = append(all, c)
		bySign[sign.Name] = c
	}

	for _, p := range pages {
		observed, isJudged := p.observed[g]
		if !isJudged || observed.RuledOut != "" {
			continue
		}
		e := &example{cost: 1}
		if p.is(g) {
			e = &example{label: 1, cost: missCost}
		}
		start.examples = append(start.examples, e)
		for _, sign := range observed.Signs {
			c := bySign[sign.Name]
			c.examples = append(c.examples, e)
		}
	}

	for range sweeps {
		for _, c := range all {
			c.improve()
		}
	}

	weights := genre.Weights{Start: start.points(), BySign: map[string]int{}}
	for name, c := range bySign {
		weights.BySign[name] = c.points()
	}
	return weights
}

// improve takes one step of Newton's method on this weight alone.
func (c *coefficient) improve() {
	const longestStep = 1 // a full step may overshoot where the loss is flat

	slope := c.penalty * c.value
	curvature := c.penalty
	for _, e := range c.examples {
		probability := 1 / (1 + math.Exp(-e.logOdds))
		slope += e.cost * (probability - e.label)
		curvature += e.cost * probability * (1 - probability)
	}
	if curvature == 0 {
		return
	}

	step := min(max(-slope/curvature, -longestStep), longestStep)
	next := min(max(c.value+step, c.low), c.high)
	for _, e := range c.examples {
		e.logOdds += next - c.value
	}
	c.value = next
}

func (c *coefficient) points() int { return int(math.Round(c.value * pointsPerUnit)) }
