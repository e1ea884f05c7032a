package analysis

import (
	"maps"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Reweighting is how two rubrics' weights differ. Scores are out of 100 whatever the points add up to.
type Reweighting struct {
	PointsBefore float64        `json:"total_points_before"`
	PointsAfter  float64        `json:"total_points_after"`
	Changes      []WeightChange `json:"changes"` // categories whose stated weight changed, then checks
}

// WeightChange is the weight of a check or category in two rubrics, and the points of 100 that it is then worth.
type WeightChange struct {
	ID           string   `json:"id"`
	Kind         Kind     `json:"kind"`
	WeightBefore *float64 `json:"weight_before"` // nil in a rubric that lacks it
	WeightAfter  *float64 `json:"weight_after"`
	PointsBefore float64  `json:"points_before"`
	PointsAfter  float64  `json:"points_after"`
}

// Kind says what carries a weight.
type Kind string

// The kinds.
const (
	KindCheck    Kind = "check"
	KindCategory Kind = "category"
)

// part is a check or a category of a scorer.
type part struct {
	id            string
	kind          Kind
	index         int // in its list of a [rubrics.Method]
	weight, share float64
	stated        bool // false for a category that weighs the sum of its checks
}

// partsOf lists the checks, then the categories.
func partsOf(scorer *rubrics.Scorer) (parts []part) {
	for i, check := range scorer.Checks() {
		parts = append(parts, part{check.Check, KindCheck, i, check.Weight, check.Share, true})
	}
	method := scorer.Method()
	for i, category := range scorer.Categories() {
		parts = append(parts, part{category.ID, KindCategory, i, category.Weight, category.Share, method.Categories[i] != rubrics.SumOfChecks})
	}
	return parts
}

func (p part) set(method rubrics.Method, weight float64) rubrics.Method {
	if p.kind == KindCheck {
		method.Checks[p.index] = weight
	} else {
		method.Categories[p.index] = weight
	}
	return method
}

func (s *Scores) part(id string) (part, error) {
	var ids []string
	for _, p := range partsOf(s.scorer) {
		if p.id == id {
			return p, nil
		}
		ids = append(ids, p.id)
	}
	return part{}, badinput.Errorf("%s has no check or category %q in a %s wave%s", s.rubric.Ref(), id, s.wave.Vertical, badinput.Hint(id, ids))
}

// Far below where sums of weights overflow.
const maxWeight = 1e9

func validWeight(id string, weight float64) error {
	if math.IsNaN(weight) || weight < 0 || weight > maxWeight {
		return badinput.Errorf("the weight of %s must be from 0 to %.0f, not %v", id, float64(maxWeight), weight)
	}
	return nil
}

func reweighting(before, after *rubrics.Scorer) Reweighting {
	var all []WeightChange
	stated := map[string]bool{}
	changeOf := func(p part) *WeightChange {
		stated[p.id] = stated[p.id] || p.stated
		i := slices.IndexFunc(all, func(c WeightChange) bool { return c.ID == p.id && c.Kind == p.kind })
		if i < 0 {
			i, all = len(all), append(all, WeightChange{ID: p.id, Kind: p.kind})
		}
		return &all[i]
	}
	for _, p := range partsOf(before) {
		change := changeOf(p)
		change.WeightBefore, change.PointsBefore = &p.weight, quantum.Round(100*p.share)
	}
	for _, p := range partsOf(after) {
		change := changeOf(p)
		change.WeightAfter, change.PointsAfter = &p.weight, quantum.Round(100*p.share)
	}
	r := Reweighting{before.Points(), after.Points(), []WeightChange{}}
	for _, kind := range []Kind{KindCategory, KindCheck} {
		for _, c := range all {
			if c.Kind == kind && stated[c.ID] && (c.WeightBefore == nil || c.WeightAfter == nil || *c.WeightBefore != *c.WeightAfter) {
				r.Changes = append(r.Changes, c)
			}
		}
	}
	return r
}

// Preview is a wave under other weights: an [Alternative] without the resampling, quick enough to follow a slider.
type Preview struct {
	Statistics
	Agreement
	Leaders []Move `json:"leaders"`
	Movers  []Move `json:"movers"`
	Reweighting
}

// Preview rescores the wave as a proposal with these weights, by check or category id, would.
// A top of 0 means 10.
func (s *Scores) Preview(weights map[string]float64, top int) (Preview, error) {
	options, method := Options{Top: top}, s.scorer.Method()
	if err := options.validate(); err != nil {
		return Preview{}, err
	}
	for _, id := range slices.Sorted(maps.Keys(weights)) {
		p, err := s.part(id)
		if err == nil {
			err = validWeight(id, weights[id])
		}
		if err != nil {
			return Preview{}, err
		}
		method = p.set(method, weights[id])
	}
	c, k := contrast{s.sites, s.standing, s.under(method)}, options.top()
	agreement, _ := c.agreement(k)
	return Preview{c.after.statistics(), agreement, c.leaders(k), c.movers(k), reweighting(s.scorer, s.scorer.With(method))}, nil
}
