package report

import (
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// PanelText tells real change from a changed sample, wave by wave.
func PanelText(p analysis.Panel) (d Text) {
	d.Title("A panel of %d waves, under %s", len(p.Waves), p.Waves[0].Rubric)
	waves, basis := statisticsTable("Wave"), document.Bullets{}
	names := make([]string, len(p.Waves))
	for i, wave := range p.Waves {
		names[i] = fmt.Sprintf("wave %d (%s)", i+1, wave.Wave) // a retest repeats the id
		waves.Add(statisticsRow(wave.Statistics, document.Text(fmt.Sprintf("%d. %s", i+1, wave.Wave)))...)
		basis = append(basis, fmt.Sprintf("Wave %d: %s, finding set %d", i+1, wave.Wave, wave.FindingSet))
	}
	var transitions document.Document
	var notes []string
	for i, step := range p.Steps {
		between := fmt.Sprintf("from %s to %s", names[i], names[i+1])
		d.Add(stepSentences(step, between))
		transitions, notes = append(transitions, transitionsSection(step, between)...), append(notes, step.Notes...)
	}
	d.Add(waves, stepsTable(p.Steps))
	d = slices.Concat(d, transitions, partialSection(notes, p.Warnings))
	d.Section("Basis")
	d.Add(append(basis, rubricSentence(p.Waves[0].Basis),
		fmt.Sprintf("%s, seed %d; Sitewave %s", document.Count(p.Steps[0].Draws, "resample"), p.Steps[0].Seed, p.Waves[0].Engine)))
	return d
}

func stepSentences(s analysis.PanelStep, between string) document.Paragraph {
	if s.Paired == 0 {
		return paragraph(fmt.Sprintf("No site is scored in both waves, so there is no change to report %s.", between))
	}
	text := fmt.Sprintf("The %s scored in both changed by %s points on average%s %s.",
		document.Count(s.Paired, "site"), change(s.MeanChange), interval(s.Low, s.High, change), between)
	if s.Entered+s.Left > 0 {
		text += fmt.Sprintf(" The mean of all scored sites changed by %s, of which %s is due to the sample: %d entered and %d left.",
			change(s.OverallChange), change(s.Composition), s.Entered, s.Left)
	}
	switch {
	case s.Limits.SD == nil:
	case *s.Limits.SD == 0 && *s.MeanChange == 0:
		text += " No paired site's score changed."
	default:
		text += fmt.Sprintf(" The limits of agreement are %s: if the same pages were crawled twice in short order, a single site's change within them cannot be told from noise.",
			span(s.Limits.Low, s.Limits.High, change))
	}
	return paragraph(text)
}

func stepsTable(steps []analysis.PanelStep) document.Table {
	table := document.Table{Columns: []string{"Step", "Paired", "Entered", "Left", "Change", "95% interval", "Composition", "Spearman"}}
	for i, s := range steps {
		table.Add(document.Text(fmt.Sprintf("%d to %d", i+1, i+2)), document.Int(s.Paired), document.Int(s.Entered), document.Int(s.Left),
			change(s.MeanChange), span(s.Low, s.High, change), change(s.Composition), correlation(s.Spearman))
	}
	return table
}

func transitionsSection(s analysis.PanelStep, between string) document.Document {
	if s.Paired == 0 {
		return nil
	}
	table := document.Table{Columns: []string{"Check", "n", "Gained", "Lost", "Agreement", "Kappa", "Unseen"}}
	for _, c := range s.Checks {
		table.Add(document.Text(c.Check), document.Int(c.N), document.Int(c.Gained), document.Int(c.Lost), percent(c.Agreement), correlation(c.Kappa), document.Int(c.Unseen))
	}
	return unlessEmpty("Checks "+between,
		"A site gains or loses when its credit moves between none, partial and full. A skip in either wave is unseen. Kappa needs verdicts that vary.", table)
}
