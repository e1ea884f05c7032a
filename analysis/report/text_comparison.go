package report

import (
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

// ComparisonText states what each alternative rubric does to a wave, and then gives the tables.
func ComparisonText(c analysis.Comparison) (d Text) {
	bases, warnings := []analysis.Basis{c.Baseline.Basis}, slices.Clone(c.Baseline.Warnings)
	var names, notes []string
	for _, a := range c.Alternatives {
		names, bases, notes = append(names, a.Rubric), append(bases, a.Basis), append(notes, a.Notes...)
		warnings = append(warnings, a.Warnings...)
	}
	d.Title("%s: %s against %s", waveName(c.Baseline.Basis), series(names, len(names)), c.Baseline.Rubric)
	for _, a := range c.Alternatives {
		d.Add(findingSentences(c.Baseline, a))
	}
	d.Add(comparisonTable(c))
	for _, a := range c.Alternatives {
		under := ""
		if len(c.Alternatives) > 1 {
			under = " under " + a.Rubric
		}
		d = slices.Concat(d, differencesSection(a, under), reweightingSection(a.Reweighting, under),
			leadersSection(a.Top, a.Leaders, under), moversSection(a.Paired, a.Movers, under), gradeChangesSection(a, under))
	}
	return slices.Concat(d, partialSection(notes, warnings), basisSection(bases...))
}

func findingSentences(baseline analysis.Summary, a analysis.Alternative) document.Paragraph {
	if baseline.Scored == 0 || a.Scored == 0 {
		return paragraph(fmt.Sprintf("There is nothing to compare: %s scores %s and %s scores %d.",
			baseline.Rubric, document.Count(baseline.Scored, "site"), a.Rubric, a.Scored))
	}
	moves := func(before, after *float64) string {
		if score(before).String() == score(after).String() {
			return fmt.Sprintf("stays at %s", score(before))
		}
		return fmt.Sprintf("moves from %s to %s", score(before), score(after))
	}
	n := fmt.Sprintf("n = %d", a.Scored)
	if a.OnlyBefore+a.OnlyAfter > 0 {
		n = fmt.Sprintf("n = %d before and %d after, with %d in common", baseline.Scored, a.Scored, a.Paired)
	}
	headline := fmt.Sprintf("Under %s (%s) the median %s, and the mean %s.", a.Rubric, changesAside(a.Changes)+n, moves(baseline.Median, a.Median), moves(baseline.Mean, a.Mean))
	if d := a.Differences; a.OnlyBefore+a.OnlyAfter > 0 && a.Paired > 0 { // part of that move is in who is scored
		headline += fmt.Sprintf(" On the same %s, the median changes by %s and the mean by %s.", document.Count(a.Paired, "site"), change(d.Median.Value), change(d.Mean.Value))
	}
	if a.Paired < 2 {
		return paragraph(headline, a.RankNote)
	}
	ranking := a.RankNote
	if a.Spearman != nil {
		ranking = fmt.Sprintf("The rank correlation is %s (Spearman; Kendall's tau-b is %s).", correlation(a.Spearman), correlation(a.Kendall))
	}
	return paragraph(headline, ranking, topSentence(a.Top, baseline.Scored), shiftSentence(a.Agreement, a.Movers))
}

// changesAside says what a small proposal is, which its name does not.
func changesAside(changes []analysis.WeightChange) (aside string) {
	const most = 3
	if len(changes) > most {
		return ""
	}
	for _, c := range changes {
		switch {
		case c.WeightBefore == nil:
			aside += fmt.Sprintf("%s added at %s; ", c.ID, figure(c.WeightAfter))
		case c.WeightAfter == nil:
			aside += fmt.Sprintf("%s removed; ", c.ID)
		default:
			aside += fmt.Sprintf("%s from %s to %s; ", c.ID, figure(c.WeightBefore), figure(c.WeightAfter))
		}
	}
	return aside
}

// topSentence says nothing where the top is the whole wave, which could not have changed.
func topSentence(t analysis.Top, scored int) string {
	switch {
	case t.Before == scored && !t.Changed():
		return ""
	case t.Before == t.K && t.After == t.K && !t.Changed():
		return fmt.Sprintf("The top %d holds the same sites.", t.K)
	case !t.Changed():
		return fmt.Sprintf("With ties, the top %d holds the same %d sites.", t.K, t.Before)
	case t.Before == t.K && t.After == t.K:
		return fmt.Sprintf("Of the top %d, %d %s.", t.K, t.Overlap, verb(t.Overlap, "stays", "stay"))
	}
	return fmt.Sprintf("With ties, the top %d holds %s before and %d after; %d %s in both.",
		t.K, document.Count(t.Before, "site"), t.After, t.Overlap, verb(t.Overlap, "is", "are"))
}

func shiftSentence(a analysis.Agreement, movers []analysis.Move) string {
	if len(movers) == 0 {
		return "No site changes rank."
	}
	most, direction := movers[0], "rises"
	if *most.Shift < 0 {
		direction = "falls"
	}
	return fmt.Sprintf("Sites move %s places on average; none moves further than %s, which %s from rank %d to %d.",
		score(a.MeanRankShift), most.Site, direction, *most.RankBefore, *most.RankAfter)
}

func comparisonTable(c analysis.Comparison) document.Table {
	table := statisticsTable("Rubric")
	table.Add(statisticsRow(c.Baseline.Statistics, document.Text(c.Baseline.Rubric))...)
	for _, a := range c.Alternatives {
		table.Add(statisticsRow(a.Statistics, document.Text(a.Rubric))...)
	}
	return table
}

func differencesSection(a analysis.Alternative, under string) document.Document {
	if a.Paired < 2 {
		return nil
	}
	table := document.Table{Columns: []string{"Figure", "Estimate", "95% interval"}}
	add := func(name string, e analysis.Estimate, cell func(*float64) document.Cell) {
		table.Add(document.Text(name), cell(e.Value), span(e.Low, e.High, cell))
	}
	add("Change of the mean", a.Differences.Mean, change)
	add("Change of the median", a.Differences.Median, change)
	add("Spearman's correlation", a.Differences.Spearman, correlation)
	lead := ""
	if undefined := a.Differences.Spearman.Undefined; undefined > 0 && a.Spearman != nil {
		lead = fmt.Sprintf("The correlation's interval leaves out %s in which all sites tied.", document.Count(undefined, "resample"))
	}
	return unlessEmpty(fmt.Sprintf("Paired differences%s (n = %d; %s, seed %d)", under, a.Paired, document.Count(a.Differences.Draws, "resample"), a.Differences.Seed), lead, table)
}

func reweightingSection(r analysis.Reweighting, under string) document.Document {
	table := document.Table{Columns: []string{"Check or category", "Weight before", "after", "Points of 100 before", "after"}}
	for _, c := range r.Changes {
		table.Add(document.Text(c.ID), figure(c.WeightBefore), figure(c.WeightAfter), document.Score(c.PointsBefore), document.Score(c.PointsAfter))
	}
	return unlessEmpty("Changed weights"+under, pointsSentence(r), table)
}

func pointsSentence(r analysis.Reweighting) string {
	if r.PointsBefore == r.PointsAfter {
		return ""
	}
	return fmt.Sprintf("The points now add up to %s instead of %s. Scores are still out of 100, so the checks that kept their weights change in worth too.",
		figure(&r.PointsAfter), figure(&r.PointsBefore))
}

func movesTable(moves []analysis.Move) document.Table {
	table := document.Table{Columns: []string{"Site", "Rank before", "after", "Shift", "Score before", "after"}}
	for _, m := range moves {
		shift := document.Optional(m.Shift, func(n int) document.Cell { return document.Change(float64(n), 0) })
		table.Add(document.Text(m.Site), whole(m.RankBefore), whole(m.RankAfter), shift, score(m.ScoreBefore), score(m.ScoreAfter))
	}
	return table
}

func leadersSection(t analysis.Top, leaders []analysis.Move, under string) document.Document {
	lead, shown := "", min(len(leaders), max(2*t.K, 20))
	if len(t.Entrants) > 0 {
		lead += fmt.Sprintf("In: %s. ", series(t.Entrants, t.After-t.Overlap))
	}
	if len(t.Leavers) > 0 {
		lead += fmt.Sprintf("Out: %s. ", series(t.Leavers, t.Before-t.Overlap))
	}
	if either := t.Before + t.After - t.Overlap; shown < either {
		lead += fmt.Sprintf("Of the %d sites that are in the top on either side, the first %d follow.", either, shown)
	}
	return unlessEmpty(fmt.Sprintf("The top %d%s (%d before, %d after, %d in both; Jaccard %s)", t.K, under, t.Before, t.After, t.Overlap, correlation(t.Jaccard)),
		lead, movesTable(leaders[:shown]))
}

func moversSection(paired int, movers []analysis.Move, under string) document.Document {
	return unlessEmpty(fmt.Sprintf("Biggest movers%s (n = %d)", under, paired), "", movesTable(movers))
}

func gradeChangesSection(a analysis.Alternative, under string) document.Document {
	switch {
	case a.GradeChanges == nil || a.Paired == 0:
		return nil
	case a.GradeChanges.Changed == 0:
		return document.Document{paragraph(fmt.Sprintf("No site changes grade%s (n = %d).", under, a.Paired))}
	}
	table := document.Table{Columns: []string{"From", "To", "Sites"}}
	for _, t := range a.GradeChanges.Transitions {
		table.Add(document.Text(t.From), document.Text(t.To), document.Int(t.Count))
	}
	return unlessEmpty(fmt.Sprintf("Grade changes%s (%d of %d)", under, a.GradeChanges.Changed, a.Paired), "", table)
}
