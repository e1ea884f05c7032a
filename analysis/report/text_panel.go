package report

import (
	"fmt"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// PanelText tells real change from a changed sample, wave by wave.
func PanelText(p analysis.Panel) Text {
	var d document.Document
	d.Title("A panel of %d waves, under %s", len(p.Waves), p.Waves[0].Rubric)
	for i, step := range p.Steps {
		d.Add(stepParagraph(step, stepPhrase(p, i)))
	}
	d.Add(wavesTable(p.Waves), stepsTable(p.Steps))

	var notes []string
	for i, step := range p.Steps {
		d.Add(document.Sections(transitionsSection(step, stepPhrase(p, i)))...)
		notes = append(notes, step.Notes...)
	}
	d.Add(document.Sections(notesSection(notes, p.Warnings), panelBasisSection(p))...)
	return d
}

// stepPhrase names the two waves of a step. It numbers them, since a retest repeats a wave's id.
func stepPhrase(p analysis.Panel, step int) string {
	earlier, later := p.Waves[step], p.Waves[step+1]
	return fmt.Sprintf("from wave %d (%s) to wave %d (%s)", step+1, earlier.Wave, step+2, later.Wave)
}

func stepParagraph(s analysis.PanelStep, between string) document.Paragraph {
	if s.Paired == 0 {
		return paragraph(fmt.Sprintf("No site is scored in both waves, so there is no change to report %s.", between))
	}
	text := fmt.Sprintf("The %s scored in both changed by %s points on average%s %s.",
		document.Count(s.Paired, "site"), change(s.MeanChange), intervalAside(s.Low, s.High, change), between)
	if s.Entered+s.Left > 0 {
		text += fmt.Sprintf(" The mean of all scored sites changed by %s, of which %s is due to the sample: %d entered and %d left.",
			change(s.OverallChange), change(s.Composition), s.Entered, s.Left)
	}
	return paragraph(text, limitsSentence(s))
}

func limitsSentence(s analysis.PanelStep) string {
	switch {
	case s.Limits.SD == nil:
		return ""
	case *s.Limits.SD == 0 && *s.MeanChange == 0:
		return "No paired site's score changed."
	}
	return fmt.Sprintf("The limits of agreement are %s: if the same pages were crawled twice in short order, "+
		"a single site's change within them cannot be told from noise.", span(s.Limits.Low, s.Limits.High, change))
}

func wavesTable(waves []analysis.PanelWave) document.Table {
	table := statisticsTable("Wave")
	for i, wave := range waves {
		table.Add(statisticsRow(wave.Statistics, textf("%d. %s", i+1, wave.Wave))...)
	}
	return table
}

func stepsTable(steps []analysis.PanelStep) document.Table {
	table := document.Table{Columns: []string{"Step", "Paired", "Entered", "Left", "Change", "95% interval", "Composition", "Spearman"}}
	for i, s := range steps {
		table.Add(
			textf("%d to %d", i+1, i+2),
			document.Int(s.Paired), document.Int(s.Entered), document.Int(s.Left),
			change(s.MeanChange), span(s.Low, s.High, change),
			change(s.Composition),
			correlation(s.Spearman),
		)
	}
	return table
}

func transitionsSection(s analysis.PanelStep, between string) document.Section {
	if s.Paired == 0 {
		return document.Section{}
	}
	table := document.Table{Columns: []string{"Check", "n", "Gained", "Lost", "Agreement", "Kappa", "Unseen"}}
	for _, c := range s.Checks {
		table.Add(
			document.Text(c.Check),
			document.Int(c.N), document.Int(c.Gained), document.Int(c.Lost),
			percent(c.Agreement), correlation(c.Kappa),
			document.Int(c.Unseen),
		)
	}
	const introduction = "A site gains or loses when its credit moves between none, partial and full. " +
		"A skip in either wave is unseen. Kappa needs verdicts that vary."
	return tableSection("Checks "+between, introduction, table)
}

func panelBasisSection(p analysis.Panel) document.Section {
	var lines document.Bullets
	for i, wave := range p.Waves {
		lines.Say("Wave %d: %s, finding set %d", i+1, wave.Wave, wave.FindingSet)
	}
	lines = append(lines, rubricIdentity(p.Waves[0].Basis))
	lines.Say("%s, seed %d; Sitewave %s", document.Count(p.Steps[0].Draws, "resample"), p.Steps[0].Seed, p.Waves[0].Engine)
	return listSection("Basis", lines)
}
