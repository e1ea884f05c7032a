package main

import (
	"fmt"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

func describeRubric(r *rubrics.Rubric) document.Result {
	d := r.Definition()
	categories, checks := rubricTables(r)
	var text document.Document
	text.Title("%s: %s", r.Ref(), d.Title)
	if d.Source != "" {
		text.Say("Source: %s", d.Source)
	}
	text.Say("SHA-256: %s", r.SHA256())
	text.Section("Weights")
	text.Say(`"Worth" is points out of 100 when nothing drops out. A weight that is "published" is the source's own; the others are this rubric's.`)
	text.Add(categories, checks)
	text.Section("Rules")
	text.Add(rubricRules(d))
	if len(d.Deviations) > 0 {
		text.Section("Deviations from the source")
		text.Add(document.Bullets(d.Deviations))
	}
	return document.Result{Table: checks, Text: text, Value: struct {
		rubricName
		rubrics.Definition
	}{rubricName{r.Ref(), r.SHA256()}, d}}
}

// rubricTables gives a row one line where both verticals agree on it, and one for each otherwise.
func rubricTables(r *rubrics.Rubric) (categories, checks document.Table) {
	d := r.Definition()
	publishers, stores := r.Scorer(finding.Publisher), r.Scorer(finding.Ecommerce)
	categories.Columns = []string{"category", "vertical", "weight", "worth", "published"}
	checks.Columns = []string{"category", "check", "vertical", "weight", "worth", "published", "terms"}
	byVertical := func(only finding.Vertical, same bool, add func(finding.Vertical, *rubrics.Scorer)) {
		if only == "" && same {
			add("both", publishers)
			return
		}
		if only != finding.Ecommerce {
			add(finding.Publisher, publishers)
		}
		if only != finding.Publisher {
			add(finding.Ecommerce, stores)
		}
	}
	for i, c := range d.Categories {
		p, s := publishers.Categories()[i], stores.Categories()[i]
		byVertical("", quantum.Round(p.Weight-s.Weight) == 0 && quantum.Round(p.Share-s.Share) == 0, func(vertical finding.Vertical, scorer *rubrics.Scorer) {
			w := scorer.Categories()[i]
			categories.Add(document.Text(c.ID), document.Text(vertical), document.Number(quantum.Round(w.Weight), -1),
				document.Score(quantum.Round(100*w.Share)), document.Bool(c.Published))
		})
		for _, e := range c.Checks {
			byVertical(e.Vertical, worthOf(e.Check, publishers) == worthOf(e.Check, stores), func(vertical finding.Vertical, scorer *rubrics.Scorer) {
				checks.Add(document.Text(c.ID), document.Text(e.Check), document.Text(vertical), document.Number(e.Weight, -1),
					document.Score(worthOf(e.Check, scorer)), document.Bool(e.Published), document.Text(joinWords(d.Terms(e))))
			})
		}
	}
	return categories, checks
}

func worthOf(check string, scorer *rubrics.Scorer) float64 {
	for _, c := range scorer.Checks() {
		if c.Check == check {
			return quantum.Round(100 * c.Share)
		}
	}
	return 0 // deprecated
}

func rubricRules(d rubrics.Definition) document.Bullets {
	var rules document.Bullets
	say := func(format string, args ...any) { rules = append(rules, fmt.Sprintf(format, args...)) }
	say("A warn earns %v of a check's weight. A skip %s.", d.Warn,
		map[rubrics.Missing]string{rubrics.MissingZero: "earns nothing", rubrics.MissingDrop: "is left out of its category"}[d.Missing])
	say("Page checks read %s.", map[finding.Role]string{finding.RoleSample: "the sampled pages, and take their mean", finding.RoleHome: "the home page"}[d.Pages])
	if d.MinConfidence != finding.Low {
		say("A site below %s confidence is left out of statistics and ranks.", d.MinConfidence)
	}
	if d.MinCoverage > 0 {
		say("A site is left out of statistics and ranks when less than %v%% of the weight was seen.", quantum.Round(100*d.MinCoverage))
	}
	if d.Curve != nil {
		say("The score is 100 × (raw/100)^%v.", d.Curve.Exponent)
	}
	if d.Round != nil {
		precision := "a whole number"
		if *d.Round > 0 {
			precision = document.Count(*d.Round, "decimal")
		}
		say("The score is rounded to %s, halves up.", precision)
	}
	if d.Display != nil {
		say("Scores are shown to %s, but ranked and graded before that.", document.Count(*d.Display, "decimal"))
	}
	for _, g := range d.Gates {
		say("Gate %s caps the score at %v unless %s earns credit%s.", g.ID, g.Cap, strings.Join(g.AllZero, " or "), strings.TrimSuffix(": "+strings.TrimSuffix(g.Reason, "."), ": "))
	}
	if d.Bands != nil {
		var levels []string
		for _, band := range d.Bands.Levels {
			levels = append(levels, fmt.Sprintf("%s from %v", band.Label, band.Min))
		}
		say("Bands, version %d: %s.", d.Bands.Version, joinWords(levels))
	}
	if p := d.ClassPolicy; p != nil {
		var limits []string
		limit := func(format string, value *float64, scale float64) {
			if value != nil {
				limits = append(limits, fmt.Sprintf(format, quantum.Round(scale**value)))
			}
		}
		limit("deterministic checks carry at least %v%%", p.DeterministicMin, 100)
		limit("heuristic ones at most %v%%", p.HeuristicMax, 100)
		limit("model-assisted ones at most %v%%", p.ModelMax, 100)
		limit("no model-assisted check weighs more than %v", p.ModelCheckMax, 1)
		say("Class policy: %s.", joinWords(limits))
	}
	if p := d.Probe; p != nil {
		temperature := "no temperature"
		if p.Temperature != nil {
			temperature = fmt.Sprint("temperature ", *p.Temperature)
		}
		say("The probe calls %s once, with at most %d tokens, %s, and the prompt whose SHA-256 is %s.", p.Model, p.MaxTokens, temperature, p.PromptSHA256)
	}
	return rules
}

func joinWords[T ~string](words []T) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = string(word)
	}
	return strings.Join(texts, ", ")
}
