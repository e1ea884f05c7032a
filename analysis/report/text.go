package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// Text is a result in words and tables. Its method Write(io.Writer) error writes it for a terminal,
// and WriteMarkdown(io.Writer) error as Markdown. Texts are joined with append; what they are made of may change.
type Text = document.Document

// These cells show a figure that may be undefined. In a sentence, format them with %s.

func score(v *float64) document.Cell   { return document.Optional(v, document.Score) }
func percent(v *float64) document.Cell { return document.Optional(v, document.Percent) }
func whole(v *int) document.Cell       { return document.Optional(v, document.Int) }

// figure shows as many decimals as a weight needs.
func figure(v *float64) document.Cell {
	return document.Optional(v, func(v float64) document.Cell { return document.Number(v, -1) })
}

func change(v *float64) document.Cell {
	return document.Optional(v, func(v float64) document.Cell { return document.Change(v, 1) })
}

// correlation shows three decimals, or more where three would claim a perfect match.
func correlation(v *float64) document.Cell {
	return document.Optional(v, func(r float64) document.Cell {
		decimals := 3
		for gap := 1 - math.Abs(r); gap > 1e-9 && gap <= 0.5*math.Pow10(-decimals); {
			decimals++
		}
		return document.Number(r, decimals)
	})
}

// span words an interval, or is a dash when there is none.
func span(low, high *float64, cell func(*float64) document.Cell) document.Cell {
	if low == nil || high == nil {
		return document.Undefined()
	}
	return document.Text(fmt.Sprintf("%s to %s", cell(low), cell(high)))
}

// interval is an aside for a sentence: " (95% interval 1.0 to 2.0)", or nothing.
func interval(low, high *float64, cell func(*float64) document.Cell) string {
	if low == nil {
		return ""
	}
	return fmt.Sprintf(" (95%% interval %s)", span(low, high, cell))
}

// series joins words as "a, b and c". Beyond a dozen it counts the rest of the total.
func series(words []string, total int) string {
	const most = 12
	if words = words[:min(most, len(words))]; total > len(words) {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), total-len(words))
	}
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// verb picks the form that agrees with a count.
func verb(n int, one, many string) string {
	if n == 1 {
		return one
	}
	return many
}

// paragraph joins the sentences that are not empty.
func paragraph(sentences ...string) document.Paragraph {
	return document.Paragraph(strings.Join(strings.Fields(strings.Join(sentences, " ")), " "))
}

// unlessEmpty makes a section of a table that has rows, with any words to go before it.
func unlessEmpty(heading, lead string, table document.Table) (d document.Document) {
	if len(table.Rows) == 0 {
		return nil
	}
	d.Section("%s", heading)
	if lead != "" {
		d.Add(paragraph(lead))
	}
	d.Add(table)
	return d
}

func statisticsTable(first ...string) document.Table {
	return document.Table{Columns: append(first, "n", "Mean", "Median", "SD", "Min", "Q1", "Q3", "Max")}
}

func statisticsRow(s analysis.Statistics, first ...document.Cell) []document.Cell {
	return append(first, document.Int(s.N), score(s.Mean), score(s.Median), score(s.SD), score(s.Min), score(s.Q1), score(s.Q3), score(s.Max))
}

func waveName(b analysis.Basis) string { return cmp.Or(b.WaveTitle, b.Wave) }

// basisSection closes a text with what is needed to compute it again, for one wave and its rubrics.
func basisSection(bases ...analysis.Basis) (d document.Document) {
	lines := document.Bullets{fmt.Sprintf("Wave %s, finding set %d; Sitewave %s", bases[0].Wave, bases[0].FindingSet, bases[0].Engine)}
	for _, b := range bases {
		lines = append(lines, rubricSentence(b))
	}
	d.Section("Basis")
	d.Add(lines)
	return d
}

func rubricSentence(b analysis.Basis) string {
	return fmt.Sprintf("%s: %s; SHA-256 %s", b.Rubric, b.RubricTitle, b.RubricSHA256)
}

// partialSection repeats the warnings, so that they travel with the figures.
func partialSection(notes, warnings []string) (d document.Document) {
	var lines document.Bullets
	add := func(line string) {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for _, warning := range warnings {
		add("Warning: " + warning + ".")
	}
	for _, note := range notes {
		add(note)
	}
	if lines != nil {
		d.Section("Notes")
		d.Add(lines)
	}
	return d
}
