package rubrics

import (
	"cmp"
	"maps"
	"strings"

	"github.com/sitewave-project/sitewave/internal/yamlfile"
)

// rubricFile is what a file may say: a definition, or what a proposal changes in one.
type rubricFile struct {
	Definition `yaml:",inline"`
	Extends    string             `yaml:"extends"`
	Weights    map[string]float64 `yaml:"weights"`
	Add        map[string][]Entry `yaml:"add"`
	Published  []string           `yaml:"published"` // the checks and categories whose new weights are the source's own
}

func extendsOf(file *yamlfile.File) string {
	var name string
	_ = file.Field("extends").Decode(&name) // build reports one that is not text
	return name
}

// build makes a rubric of a file and of the rubric that it extends, if any.
// standsAlone says that the file's text is enough to make it again.
func build(file *yamlfile.File, base *Rubric, standsAlone bool) (*Rubric, error) {
	r := &Rubric{places: map[string]yamlfile.Value{}}
	content := rubricFile{Definition: defaults()}
	if base != nil {
		content.Definition, r.extends = inherit(base.Definition(), file.Value), base.Ref()
		maps.Copy(r.places, base.places)
	}
	if err := file.Decode(&content); err != nil {
		return nil, err
	}
	d := &content.Definition
	if err := cmp.Or(d.validateName(file.Value), d.validateSettings(file.Value), d.validateBands(file.Field("bands")), d.validateProbe(file.Field("probe"))); err != nil {
		return nil, err
	}
	if base == nil || file.Field("categories").Exists() {
		if err := d.validateCategories(file.Field("categories")); err != nil {
			return nil, err
		}
	} else {
		d.inheritDeprecations(base.definition)
	}
	if err := content.apply(file.Value, base); err != nil {
		return nil, err
	}
	if err := cmp.Or(d.validateGates(file.Field("gates")), d.validateWeight(file.Value)); err != nil {
		return nil, err
	}
	r.definition = d.clone()
	r.notePlaces(file.Value)
	if standsAlone {
		r.seal(file.Text)
		return r, nil
	}
	whole, err := marshal(r.definition)
	r.seal("# A proposal on " + r.extends + ", written out in full.\n" + whole)
	return r, err
}

// inherit returns what a proposal starts from. A field that it sets to null is taken away.
func inherit(d Definition, proposal yamlfile.Value) Definition {
	if !strings.HasPrefix(d.Title, "A proposal on ") {
		d.Title = "A proposal on " + d.Title
	}
	for field, value := range proposal.Fields() {
		if value.Exists() {
			continue
		}
		switch field {
		case "source":
			d.Source = ""
		case "deviations":
			d.Deviations = nil
		case "curve":
			d.Curve = nil
		case "round":
			d.Round = nil
		case "display":
			d.Display = nil
		case "gates":
			d.Gates = nil
		case "bands":
			d.Bands = nil
		case "class_policy":
			d.ClassPolicy = nil
		case "probe":
			d.Probe = nil
		}
	}
	return d
}

// inheritDeprecations keeps a proposal's own way of numbering versions from reviving or retiring a check.
func (d *Definition) inheritDeprecations(base Definition) {
	for _, e := range d.entries {
		switch was, is := base.Deprecated(*e), d.Deprecated(*e); {
		case was && !is:
			e.DeprecatedIn = d.Version
		case !was && is && d.ID != base.ID:
			e.DeprecatedIn = ""
		}
	}
}

// notePlaces remembers where checks are named, for errors that only a list of the known checks can show.
func (r *Rubric) notePlaces(file yamlfile.Value) {
	note := func(place yamlfile.Value) {
		var check string
		if _ = place.Decode(&check); !r.places[check].Exists() { // the file has been decoded whole
			r.places[check] = place
		}
	}
	var lists []yamlfile.Value
	for category := range file.Field("categories").Items() {
		lists = append(lists, category.Field("checks"))
	}
	for _, added := range file.Field("add").Fields() {
		lists = append(lists, added)
	}
	for _, entries := range lists {
		for entry := range entries.Items() {
			note(entry.Field("check"))
		}
	}
	for gate := range file.Field("gates").Items() {
		for check := range gate.Field("all_zero").Items() {
			note(check)
		}
	}
}
