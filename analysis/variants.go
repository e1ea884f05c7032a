package analysis

import (
	"context"
	"fmt"
	"reflect"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Omission is the wave with the weight of one check or category set to zero. Gates stay.
type Omission struct {
	ID   string `json:"id"`
	Kind Kind   `json:"kind"`
	Statistics
	Agreement
}

// MethodChoice is the wave with one of the rubric's choices made otherwise.
type MethodChoice struct {
	ID     string `json:"id"`     // such as "missing=drop"
	Change string `json:"change"` // in words
	Statistics
	Agreement
}

func (s *Scores) variant(method rubrics.Method, k int) (Statistics, Agreement) {
	c := contrast{s.sites, s.standing, s.under(method)}
	agreement, _ := c.agreement(k)
	return c.after.statistics(), agreement
}

func (s *Scores) leaveOneOut(ctx context.Context, options Options) []Omission {
	parts, omissions := partsOf(s.scorer), []Omission{}
	step := options.counter("leaving one out", len(parts))
	for _, p := range parts {
		if p.share > 0 && ctx.Err() == nil {
			statistics, agreement := s.variant(p.set(s.scorer.Method(), 0), options.top())
			omissions = append(omissions, Omission{p.id, p.kind, statistics, agreement})
		}
		step()
	}
	return omissions
}

// methodChoices leaves out the choices that the rubric has already made.
func (s *Scores) methodChoices(ctx context.Context, options Options) []MethodChoice {
	choices := []MethodChoice{}
	try := func(id, change string, edit func(*rubrics.Method)) {
		method := s.scorer.Method()
		if edit(&method); !reflect.DeepEqual(method, s.scorer.Method()) && ctx.Err() == nil {
			statistics, agreement := s.variant(method, options.top())
			choices = append(choices, MethodChoice{id, change, statistics, agreement})
		}
	}
	try("missing=zero", "skips earn nothing", func(m *rubrics.Method) { m.Missing = rubrics.MissingZero })
	try("missing=drop", "skips drop out", func(m *rubrics.Method) { m.Missing = rubrics.MissingDrop })
	for _, level := range confidenceLevels() {
		try("min_confidence="+string(level), fmt.Sprintf("sites count from %s confidence", level), func(m *rubrics.Method) { m.MinConfidence = level })
	}
	try("min_coverage=0", "sites count at any coverage", func(m *rubrics.Method) { m.MinCoverage = 0 })
	try("warn=0", "warns earn nothing", func(m *rubrics.Method) { m.Warn = 0 })
	try("warn=1", "warns earn full credit", func(m *rubrics.Method) { m.Warn = 1 })
	try("equal_checks", "all checks weigh the same", func(m *rubrics.Method) {
		level(m.Checks, 1)
		level(m.Categories, rubrics.SumOfChecks)
	})
	try("equal_categories", "all categories weigh the same", func(m *rubrics.Method) { level(m.Categories, 1) })
	try("no_curve", "there is no curve", func(m *rubrics.Method) { m.Exponent = 1 })
	try("no_gates", "there are no gates", func(m *rubrics.Method) { m.Gates = false })
	return choices
}

// level gives one weight to all that have any: what the rubric leaves unscored stays so.
func level(weights []float64, weight float64) {
	for i := range weights {
		if weights[i] != 0 {
			weights[i] = weight
		}
	}
}

func confidenceLevels() []finding.Confidence {
	return []finding.Confidence{finding.Low, finding.Medium, finding.High}
}
