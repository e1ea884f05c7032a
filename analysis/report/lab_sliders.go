package report

import (
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

// sliderGroup is the sliders of one category.
type sliderGroup struct {
	Name    string
	Sliders []slider
}

// slider sets the weight of a check or a category.
type slider struct {
	ID     string
	Label  string
	Title  string // shown on hover
	Weight document.Cell
	Max    document.Cell
	Step   document.Cell
}

// slidersOf returns a slider for each check, and for each category whose weight the rubric states.
func slidersOf(scores *analysis.Scores) []sliderGroup {
	wave := scores.Wave()
	scorer := scores.Rubric().Scorer(wave.Vertical)
	method := scorer.Method()

	var groups []sliderGroup
	for i, category := range scorer.Categories() {
		group := sliderGroup{Name: category.ID}
		if method.Categories[i] != rubrics.SumOfChecks {
			s := newSlider(category.ID, category.Weight, slices.Max(method.Categories))
			s.Label = "the whole category"
			group.Sliders = append(group.Sliders, s)
		}
		for _, check := range scorer.Checks() {
			if check.Category == category.ID {
				s := newSlider(check.Check, check.Weight, slices.Max(method.Checks))
				s.Title = describeCheck(wave, check.Check).Title
				group.Sliders = append(group.Sliders, s)
			}
		}
		groups = append(groups, group)
	}
	return groups
}

// newSlider returns a slider that runs from 0 to twice the heaviest weight of its kind.
func newSlider(id string, weight, heaviest float64) slider {
	limit := 2 * heaviest
	if limit == 0 {
		limit = 2
	}
	step := sliderStep(weight, limit)
	return slider{ID: id, Label: id, Weight: unrounded(&weight), Max: unrounded(&limit), Step: unrounded(&step)}
}

// sliderStep returns a round step of which the weight is a multiple, since a browser moves a value that lies between two steps.
func sliderStep(weight, limit float64) float64 {
	const (
		usualSteps = 80
		finestStep = 1e-9
	)

	// Start from the least power of ten, or half of one, that makes no more than the usual number of steps.
	least := limit / usualSteps
	step := math.Pow10(int(math.Ceil(math.Log10(least))))
	if step/2 >= least {
		step /= 2
	}

	for !isMultiple(weight, step) && step > finestStep {
		step = powerOfTenBelow(step)
	}
	return step
}

func isMultiple(v, step float64) bool {
	steps := v / step
	return math.Abs(steps-math.Round(steps)) <= 1e-6
}

// powerOfTenBelow returns the greatest power of ten that is less than v.
func powerOfTenBelow(v float64) float64 {
	const tolerance = 1e-9 // the logarithm of a power of ten may come out just above a whole number
	exponent := int(math.Ceil(math.Log10(v) - tolerance))
	return math.Pow10(exponent - 1)
}
