package rubrics

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// ParseWeights reads settings of the form KEY=WEIGHT, for [Rubric.Propose].
func ParseWeights(settings []string) (map[string]float64, error) {
	weights := map[string]float64{}
	for _, setting := range settings {
		key, number, _ := strings.Cut(setting, "=")
		key = strings.TrimSpace(key)
		weight, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
		if err != nil || key == "" {
			return nil, badinput.Errorf("%q is not a check or category and its weight, such as llms.present=2.5", setting)
		}
		if earlier, repeated := weights[key]; repeated && earlier != weight {
			return nil, badinput.Errorf("%s is given two weights, %v and %v", key, earlier, weight)
		}
		weights[key] = weight
	}
	return weights, nil
}

// Propose returns the rubric with other weights for some checks or categories, by their ids.
// The proposal's version follows from its content, and its [Rubric.Text] is a file to keep or edit.
func (r *Rubric) Propose(weights map[string]float64) (*Rubric, error) {
	trial := r.Definition()
	var settings []string
	for _, key := range slices.Sorted(maps.Keys(weights)) {
		if err := trial.setWeight(key, weights[key]); err != nil {
			return nil, badinput.Errorf("%s: %w", r.Ref(), err)
		}
		settings = append(settings, fmt.Sprintf("%s=%v", key, weights[key]))
	}
	if !trial.weighsAnything() {
		return nil, badinput.Errorf("%s: with %s no weight is left above zero", r.Ref(), strings.Join(settings, ", "))
	}
	digest := sha256.Sum256([]byte(r.sha256 + strings.Join(settings, "\n")))
	text, err := marshal(struct {
		Extends string             `yaml:"extends"`
		ID      string             `yaml:"id"`
		Version string             `yaml:"version"`
		Weights map[string]float64 `yaml:"weights"`
	}{r.Ref(), "proposal", fmt.Sprintf("%x", digest[:4]), weights})
	if err != nil {
		return nil, err
	}
	file, err := yamlfile.Parse("the proposal", []byte(text))
	if err != nil {
		return nil, err
	}
	return Library{}.build(file, r)
}

// apply makes the changes that only a proposal can state.
func (f *rubricFile) apply(file yamlfile.Value, base *Rubric) error {
	if base == nil {
		for _, field := range []string{"weights", "add", "published"} {
			if file.Field(field).Exists() {
				return file.Field(field).Errorf("%s belongs in a proposal: add a line such as \"extends: %s\"", field, Default)
			}
		}
		return nil
	}
	if strings.EqualFold(f.ref(), base.Ref()) {
		return file.Field("extends").Errorf("a proposal needs an id or version of its own, since %s never changes", base.Ref())
	}
	before := f.clone()
	if err := f.add(file.Field("add")); err != nil {
		return err
	}
	for key, place := range file.Field("weights").Fields() {
		if err := f.setWeight(key, f.Weights[key]); err != nil {
			return place.Errorf("%w", err)
		}
	}
	// A total that has moved is no longer the source's.
	for i, old := range before.Categories {
		for _, vertical := range verticals {
			if f.weightOf(f.Categories[i], vertical) != before.weightOf(old, vertical) {
				f.Categories[i].Published = false
			}
		}
	}
	for i, key := range f.Published {
		if !f.markPublished(key) {
			return file.Field("published").Index(i).Errorf("%w", f.unknownKey(key))
		}
	}
	return nil
}

func (f *rubricFile) add(added yamlfile.Value) error {
	for id, place := range added.Fields() {
		if _, weighed := f.Weights[id]; f.category(id) == nil {
			if !weighed {
				var known []string
				for _, c := range f.Categories {
					known = append(known, c.ID)
				}
				return place.Errorf("there is no category %q (to make a new one, give it a weight under weights)%s", id, badinput.Hint(id, known))
			}
			if err := f.validateCategoryID(id, len(f.Categories), place); err != nil {
				return err
			}
			f.Categories = append(f.Categories, Category{ID: id})
		}
		for i, e := range f.Add[id] {
			if err := f.validateEntry(&e, place.Index(i)); err != nil {
				return err
			}
			for c, other := range f.entries {
				if e.repeats(*other) {
					return place.Index(i).Errorf("%s is already in %s; to change its weight, put it under weights", e.Check, c.ID)
				}
			}
			c := f.category(id)
			c.Checks = append(c.Checks, e)
		}
	}
	return nil
}

func (d *Definition) category(id string) *Category {
	for i := range d.Categories {
		if d.Categories[i].ID == id {
			return &d.Categories[i]
		}
	}
	return nil
}

func (d *Definition) weightOf(c Category, vertical finding.Vertical) float64 {
	if c.Weight != nil {
		return *c.Weight
	}
	return d.weightWithin(c, vertical)
}

func (d *Definition) weightWithin(c Category, vertical finding.Vertical) float64 {
	var weight float64
	for _, e := range c.Checks {
		if e.countsIn(vertical) && !d.Deprecated(e) {
			weight += e.Weight
		}
	}
	return weight
}

func (d *Definition) setWeight(key string, weight float64) error {
	if err := checkWeight(key, weight); err != nil {
		return err
	}
	if c := d.category(key); c != nil {
		c.Weight = &weight
		return nil
	}
	var found, scored bool
	for _, e := range d.entries {
		if e.Check == key {
			found, scored = true, scored || !d.Deprecated(*e)
			e.Weight, e.Published = weight, e.Published && e.Weight == weight
		}
	}
	switch {
	case !found:
		return d.unknownKey(key)
	case !scored:
		return fmt.Errorf("%s is deprecated, so no weight would count", key)
	}
	return nil
}

func (d *Definition) markPublished(key string) (found bool) {
	for c, e := range d.entries {
		c.Published, e.Published = c.Published || c.ID == key, e.Published || e.Check == key
		found = found || c.ID == key || e.Check == key
	}
	return found
}

func (d *Definition) unknownKey(key string) error {
	var known []string
	for c, e := range d.entries {
		if strings.HasPrefix(e.Check, importedPrefix) || !strings.HasPrefix(key, importedPrefix) { // a signal is no misspelt check
			known = append(known, e.Check, c.ID)
		}
	}
	return fmt.Errorf("the rubric has no check or category %q (a proposal file can bring one in, under \"add\")%s", key, badinput.Hint(key, known))
}
