package rubrics

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// These bounds keep every sum finite and every score's nine decimals meaningful.
const (
	maxWeight   = 1e9
	maxExponent = 100
	maxDecimals = 9
	maxEntries  = 2000
)

var (
	verticals = []finding.Vertical{finding.Publisher, finding.Ecommerce}
	pageRoles = []finding.Role{finding.RoleSample, finding.RoleHome}

	// An id and a version make up a file's name in a dataset.
	namePattern = regexp.MustCompile(`^[\pL\d][\pL\d._+-]{0,63}$`)
	hashPattern = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// oneOf also brings the word to lower case.
func oneOf[T ~string](word *T, parent yamlfile.Value, field string, allowed ...T) error {
	lower := T(strings.ToLower(string(*word)))
	if slices.Contains(allowed, lower) {
		*word = lower
		return nil
	}
	var names []string
	for _, name := range allowed {
		names = append(names, string(name))
	}
	last := len(names) - 1
	return parent.Field(field).Errorf("%s must be %s or %s, not %q", field, strings.Join(names[:last], ", "), names[last], *word)
}

// within accepts nil.
func within[T int | float64](number *T, parent yamlfile.Value, field string, low, high T) error {
	if number != nil && (*number < low || *number > high) {
		return parent.Field(field).Errorf("%s must be from %v to %v, not %v", field, low, high, *number)
	}
	return nil
}

func needs(place yamlfile.Value, what string, fields ...string) error {
	for _, field := range fields {
		if !place.Field(field).Exists() {
			return place.Errorf("%s needs %s", what, strings.Join(fields, " and "))
		}
	}
	return nil
}

func checkWeight(id string, weight float64) error {
	switch {
	case weight < 0:
		return fmt.Errorf("the weight of %s is %v, but a weight cannot be negative; 0 leaves it out", id, weight)
	case weight <= maxWeight:
		return nil
	}
	return fmt.Errorf("the weight of %s must be a number from 0 to %.0f, not %v", id, maxWeight, weight)
}

func (d *Definition) validateName(file yamlfile.Value) error {
	for _, field := range [][2]string{{"id", d.ID}, {"version", d.Version}, {"title", d.Title}} {
		switch name, value := field[0], field[1]; {
		case value == "":
			return file.Field(name).Errorf("%s is missing: a rubric needs id, version, title and categories, unless it extends another", name)
		case name != "title" && !namePattern.MatchString(value):
			return file.Field(name).Errorf("%s %q must be up to 64 letters, digits and the marks . _ + -, with no spaces", name, value)
		}
	}
	return nil
}

func (d *Definition) validateSettings(file yamlfile.Value) error {
	if d.Curve != nil && (d.Curve.Exponent <= 0 || d.Curve.Exponent > maxExponent) {
		return file.Field("curve").Errorf("curve needs an exponent above 0 and at most %d; 1 is no curve", maxExponent)
	}
	policy, limits := *cmp.Or(d.ClassPolicy, &ClassPolicy{}), file.Field("class_policy")
	return cmp.Or(
		oneOf(&d.Missing, file, "missing", MissingZero, MissingDrop),
		oneOf(&d.MinConfidence, file, "min_confidence", confidences...),
		oneOf(&d.Pages, file, "pages", pageRoles...),
		within(&d.Warn, file, "warn", 0, 1),
		within(&d.MinCoverage, file, "min_coverage", 0, 1),
		within(d.Round, file, "round", 0, maxDecimals),
		within(d.Display, file, "display", 0, maxDecimals),
		within(policy.DeterministicMin, limits, "deterministic_min", 0, 1),
		within(policy.HeuristicMax, limits, "heuristic_max", 0, 1),
		within(policy.ModelMax, limits, "model_max", 0, 1),
		within(policy.ModelCheckMax, limits, "model_check_max", 0, maxWeight),
	)
}

func (d *Definition) validateCategories(place yamlfile.Value) error {
	if len(d.Categories) == 0 {
		return place.Errorf("categories is missing or empty: list some, or name a rubric under extends")
	}
	type placed struct {
		Entry
		line int
	}
	var earlier []placed
	for i, c := range d.Categories {
		at := place.Index(i)
		if err := d.validateCategoryID(c.ID, i, at); err != nil {
			return err
		}
		if err := checkWeight(c.ID, *cmp.Or(c.Weight, new(0.0))); err != nil {
			return at.Field("weight").Errorf("%w", err)
		}
		if len(c.Checks) == 0 {
			return at.Errorf("category %s has no checks", c.ID)
		}
		for j := range c.Checks {
			e, at := &c.Checks[j], at.Field("checks").Index(j)
			if err := d.validateEntry(e, at); err != nil {
				return err
			}
			if k := slices.IndexFunc(earlier, func(p placed) bool { return e.repeats(p.Entry) }); k >= 0 {
				return at.Errorf("%s is repeated; it already counts on line %d", e.Check, earlier[k].line)
			}
			if earlier = append(earlier, placed{*e, at.Line()}); len(earlier) > maxEntries {
				return at.Errorf("a rubric may list at most %d checks", maxEntries)
			}
		}
	}
	return nil
}

// validateCategoryID checks the id of the category that stands, or will stand, at an index.
func (d *Definition) validateCategoryID(id string, index int, place yamlfile.Value) error {
	if id == "" {
		return place.Errorf("a category needs an id")
	}
	if slices.ContainsFunc(d.Categories[:index], func(c Category) bool { return c.ID == id }) {
		return place.Errorf("category %s is repeated", id)
	}
	return nil
}

func (e Entry) repeats(other Entry) bool {
	return e.Check == other.Check && (e.Vertical == "" || other.countsIn(e.Vertical))
}

func (d *Definition) validateEntry(e *Entry, place yamlfile.Value) error {
	if e.Check == "" || !place.Field("weight").Exists() {
		return place.Errorf("%s needs check and weight, as in {check: llms.present, weight: 10}", cmp.Or(e.Check, "an entry"))
	}
	if err := checkWeight(e.Check, e.Weight); err != nil {
		return place.Field("weight").Errorf("%w", err)
	}
	if d.category(e.Check) != nil {
		return place.Errorf("%s is both a check and a category, so a proposal could not tell them apart; rename the category", e.Check)
	}
	var problems []error
	if e.Vertical != "" {
		problems = append(problems, oneOf(&e.Vertical, place, "vertical", verticals...))
	}
	if e.Pages != "" {
		problems = append(problems, oneOf(&e.Pages, place, "pages", pageRoles...))
	}
	return cmp.Or(append(problems, e.validateThresholds(place))...)
}

func (e Entry) validateThresholds(place yamlfile.Value) error {
	steps, scale := place.Field("steps"), place.Field("scale")
	switch {
	case e.Steps != nil && e.Scale != nil:
		return place.Errorf("%s has both steps and scale: keep one", e.Check)
	case e.Steps != nil && e.Steps.Pass == e.Steps.Warn:
		return steps.Errorf("the steps of %s need a pass and a warn that differ, to show whether lower or higher is better", e.Check)
	case e.Scale != nil && e.Scale.Zero == e.Scale.Full:
		return scale.Errorf("the scale of %s needs a zero and a full that differ", e.Check)
	case e.Steps != nil:
		return needs(steps, "steps", "pass", "warn")
	case e.Scale != nil:
		return cmp.Or(needs(scale, "scale", "zero", "full"), within(&e.Scale.Zero, scale, "zero", -1e15, 1e15), within(&e.Scale.Full, scale, "full", -1e15, 1e15))
	}
	return nil
}

func (d *Definition) validateGates(place yamlfile.Value) error {
	if !place.Exists() {
		return nil // there are none, or they are inherited
	}
	for i, g := range d.Gates {
		at := place.Index(i)
		if err := cmp.Or(needs(at, "a gate", "id", "cap"), within(&g.Cap, at, "cap", 0, 100)); err != nil {
			return err
		}
		if len(g.AllZero) == 0 {
			return at.Errorf("gate %s needs checks under all_zero", g.ID)
		}
		if slices.ContainsFunc(d.Gates[:i], func(other Gate) bool { return other.ID == g.ID }) {
			return at.Errorf("gate %s is repeated", g.ID)
		}
	}
	return nil
}

// validateBands also puts them in order from the top.
func (d *Definition) validateBands(place yamlfile.Value) error {
	levels := place.Field("levels")
	switch {
	case d.Bands == nil:
		return nil
	case len(d.Bands.Levels) == 0:
		return place.Errorf("bands needs levels, such as [{min: 50, label: Good}, {min: 0, label: Poor}]")
	case !levels.Exists():
		return nil
	}
	d.Bands.Version = cmp.Or(d.Bands.Version, 1)
	for i, band := range d.Bands.Levels {
		at := levels.Index(i)
		if err := cmp.Or(needs(at, "a band", "min", "label"), within(&band.Min, at, "min", 0, 100)); err != nil {
			return err
		}
		if slices.ContainsFunc(d.Bands.Levels[:i], func(other Band) bool { return other.Min == band.Min }) {
			return at.Errorf("two bands begin at %v", band.Min)
		}
		if slices.ContainsFunc(d.Bands.Levels[:i], func(other Band) bool { return other.Label == band.Label }) {
			return at.Errorf("two bands are called %s", band.Label)
		}
	}
	slices.SortFunc(d.Bands.Levels, func(a, b Band) int { return cmp.Compare(b.Min, a.Min) })
	return nil
}

func (d *Definition) validateProbe(place yamlfile.Value) error {
	switch p := d.Probe; {
	case p == nil:
		return nil
	case p.Model == "" || p.MaxTokens <= 0:
		return place.Errorf("probe needs a model, a prompt_sha256 and max_tokens above 0")
	case !hashPattern.MatchString(p.PromptSHA256):
		return place.Field("prompt_sha256").Errorf("prompt_sha256 must be 64 lower-case hexadecimal digits")
	}
	return within(d.Probe.Temperature, place, "temperature", 0, 1)
}

func (d *Definition) validateWeight(file yamlfile.Value) error {
	if !d.weighsAnything() {
		return file.Errorf("no check counts: give some check and its category a weight above zero")
	}
	return nil
}

func (d *Definition) weighsAnything() bool { return slices.ContainsFunc(verticals, d.weighsIn) }

func (d *Definition) weighsIn(vertical finding.Vertical) bool {
	return slices.ContainsFunc(d.Categories, func(c Category) bool {
		return d.weightOf(c, vertical) > 0 && d.weightWithin(c, vertical) > 0
	})
}

// errorAt is an error about a check, with its file and line where a user wrote it.
func (r *Rubric) errorAt(check, format string, args ...any) error {
	if place := r.places[check]; place.Exists() {
		return place.Errorf(format, args...)
	}
	return badinput.Errorf("%s: %w", r.Ref(), fmt.Errorf(format, args...))
}
