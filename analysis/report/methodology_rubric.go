package report

import (
	"fmt"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

func (s *study) rubricSection() (d document.Document) {
	rubric := s.scores.Rubric()
	definition, scorer := rubric.Definition(), rubric.Scorer(s.wave.Vertical)
	d.Section("The rubric")
	d.Say("Sites are scored out of 100 under %s: %s. Its SHA-256 is %s.", rubric.Ref(), rubric.Title(), rubric.SHA256())
	if definition.Source != "" {
		d.Say("Source of the method: %s", definition.Source)
		d.Say("This rubric is a reconstruction. Only the weights marked † are the source's own, and it does not reproduce the source's published scores.")
	}
	categories := document.Table{Columns: []string{"Category", "Points", "What it measures"}}
	checks := document.Table{Columns: []string{"Check", "Points", "Weight", "Class", "Passes when"}}
	for _, category := range scorer.Categories() {
		var titles []string
		for _, entry := range scorer.Checks() {
			if entry.Category == category.ID {
				check := s.check(entry.Check)
				titles = append(titles, check.Title)
				checks.Add(document.Text(entry.Check), document.Score(100*entry.Share), document.Text(fmt.Sprint(entry.Weight)+dagger(entry.Published)),
					document.Text(check.Class), document.Text(rule(check, entry.Entry)))
			}
		}
		categories.Add(document.Text(category.ID+dagger(category.Published)), document.Score(100*category.Share), document.Text(strings.Join(titles, "; ")))
	}
	d.Add(categories, subsection("Checks and thresholds"))
	d.Say("Class D follows an outside specification, H is a threshold or pattern of our own, and M is model-assisted.")
	d.Add(checks, subsection("From findings to a score"), arithmetic(definition))
	if len(definition.Gates) > 0 {
		gates := document.Table{Columns: []string{"Gate", "Cap", "Fires when none of these earns credit", "Meaning"}}
		for _, gate := range definition.Gates {
			gates.Add(document.Text(gate.ID), document.Number(gate.Cap, -1), document.Text(strings.Join(gate.AllZero, ", ")), document.Text(gate.Reason))
		}
		d.Add(gates)
	}
	if p := definition.Probe; p != nil {
		temperature := "none, since the API takes none"
		if p.Temperature != nil {
			temperature = fmt.Sprint(*p.Temperature)
		}
		d.Say("The model probe is one call to %s on saved page text, with no tools and no retry. It classifies and gives no number. "+
			"Prompt SHA-256: %s. Maximum tokens: %d. Temperature: %s.", p.Model, p.PromptSHA256, p.MaxTokens, temperature)
	}
	if len(definition.Deviations) > 0 {
		d.Add(subsection("Deviations from the source"), document.Bullets(definition.Deviations))
	}
	return d
}

func subsection(title string) document.Heading { return document.Heading{Level: 3, Text: title} }

func dagger(published bool) string {
	if published {
		return " †"
	}
	return ""
}

// rule words what earns a check's credit under a rubric, which may judge the measured value anew.
func rule(check finding.Check, entry rubrics.Entry) string {
	text := sentence(check.PassesWhen)
	if steps := entry.Steps; steps != nil {
		side := "more"
		if steps.Pass <= steps.Warn {
			side = "less"
		}
		text = fmt.Sprintf("The measured value (%s) is %v or %s; a warn at %v or %[3]s.", check.Unit, steps.Pass, side, steps.Warn)
	}
	if scale := entry.Scale; scale != nil {
		text += fmt.Sprintf(" Credit runs evenly from none at a value of %v to full at %v.", scale.Zero, scale.Full)
	}
	if check.Scope == finding.EveryPage && entry.Pages == finding.RoleHome {
		text += " Judged on the home page."
	}
	if entry.Optional {
		text += " Optional: a site without it loses nothing."
	}
	return strings.TrimSpace(text)
}

// sentence gives a phrase its capital and full stop.
func sentence(phrase string) string {
	if phrase == "" {
		return ""
	}
	// A file's or a check's name keeps its case.
	if first, _, _ := strings.Cut(phrase, " "); phrase[0] >= 'a' && phrase[0] <= 'z' && !strings.ContainsAny(first, ".@:_") {
		phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
	}
	return strings.TrimSuffix(phrase, ".") + "."
}

func arithmetic(d rubrics.Definition) document.Bullets {
	skip := "earns nothing"
	if d.Missing == rubrics.MissingDrop {
		skip = "is left out of both numerator and denominator"
	}
	steps := document.Bullets{
		fmt.Sprintf("A pass earns full credit, a warn %v of it, and a fail none. A skip means that we could not look, and %s.", d.Warn, skip),
		"A check on pages earns the mean of its credit over the pages on which it could be judged.",
		"A category is the weighted mean of its checks' credit, and the raw score is the weighted mean of the categories that have anything left in them.",
	}
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	if d.Curve != nil {
		add("The raw score is curved: 100 × (raw/100)^%v.", d.Curve.Exponent)
	}
	if d.Round != nil {
		add("The score is rounded to %s, halves up.", document.Count(*d.Round, "decimal"))
	}
	if len(d.Gates) > 0 {
		add("The lowest cap among the gates that fire, below, then bounds the score.")
	}
	if d.Bands != nil {
		var levels []string
		for _, band := range d.Bands.Levels {
			levels = append(levels, fmt.Sprintf("%s from %v", band.Label, band.Min))
		}
		add("Grades are given before the score is rounded for display: %s.", strings.Join(levels, ", "))
	}
	if d.MinConfidence != finding.Low {
		add("A site counts in statistics and ranks only with %s confidence or better.", d.MinConfidence)
	}
	if d.MinCoverage > 0 {
		add("A site counts in statistics and ranks only if checks with %s of the weight could be judged.", document.Percent(d.MinCoverage))
	}
	add("Sites with equal scores share a rank, as in 1, 2, 2, 4.")
	return steps
}
