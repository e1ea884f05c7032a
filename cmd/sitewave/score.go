package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) scoreCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "score RUN",
		Short: "List each audited site's score, rank and sub-scores",
		Long: `Score lists the audited sites from the best down. Sites that tie share a rank.
Those that the rubric excludes, for low confidence or coverage, come last, with a score but no rank.`,
		Example: `  sitewave score runs/december
  sitewave score runs/december --rubric sari@v0.3 --checks --format csv`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	withChecks := command.Flags().Bool("checks", false, "add each check's credit, from 0 to 1; a skip has none")
	command.RunE = func(command *cobra.Command, args []string) error {
		scores, err := a.loadScores(command.Context(), flags, args[0])
		if err != nil {
			return err
		}
		return scoreList(scores, *withChecks, a.format == document.CSV).Write(a.stdout, a.format, func(yield func(analysis.SiteScore, error) bool) {
			for site := range scores.Sites(*withChecks) {
				if !yield(site, command.Context().Err()) {
					return
				}
			}
		})
	}
	return command
}

// scoreList spares people the columns that the rubric leaves empty. CSV has them all.
func scoreList(scores *analysis.Scores, withChecks, all bool) document.List[analysis.SiteScore] {
	type site = analysis.SiteScore
	var names []string
	var cells []func(site) document.Cell
	column := func(name string, shown bool, cell func(site) document.Cell) {
		if shown || all {
			names, cells = append(names, name), append(cells, cell)
		}
	}
	rubric, scorer := scores.Rubric().Definition(), scores.Rubric().Scorer(scores.Wave().Vertical)
	column("site", true, func(s site) document.Cell { return document.Text(s.Site) })
	column("cohort", false, func(s site) document.Cell { return optionalText(s.Cohort) })
	column("score", true, func(s site) document.Cell { return decimal(s.Score, scorer.Decimals()) })
	column("raw", rubric.Curve != nil || rubric.Round != nil || len(rubric.Gates) > 0, func(s site) document.Cell { return decimal(s.Raw, 1) })
	column("rank", true, func(s site) document.Cell { return document.Optional(s.Rank, document.Int) })
	column("grade", rubric.Bands != nil, func(s site) document.Cell { return optionalText(s.Grade) })
	column("included", false, func(s site) document.Cell { return document.Bool(s.Included) })
	column("confidence", true, func(s site) document.Cell { return document.Text(s.Confidence) })
	column("coverage", true, func(s site) document.Cell { return document.Percent(s.Coverage) })
	for _, category := range scorer.Categories() {
		name := category.ID
		if all { // a category may be called "score"
			name = "categories." + name
		}
		column(name, true, func(s site) document.Cell { return decimal(s.Categories[category.ID], 1) })
	}
	column("gates", len(rubric.Gates) > 0, func(s site) document.Cell { return document.Text(strings.Join(s.Gates, " ")) })
	column("exclusion", true, func(s site) document.Cell { return optionalText(s.Exclusion) })
	column("scanner_blocked", scores.Summary().ScannerBlocked > 0, func(s site) document.Cell { return document.Bool(s.ScannerBlocked) })
	if withChecks {
		for _, check := range scorer.Checks() {
			column(check.Check, true, func(s site) document.Cell { return decimal(s.Checks[check.Check], 2) })
		}
	}
	return document.List[site]{Columns: names, Row: func(s site) []document.Cell {
		row := make([]document.Cell, len(cells))
		for i, cell := range cells {
			row[i] = cell(s)
		}
		return row
	}}
}

// decimal is the cell of a figure that may be undefined.
func decimal(v *float64, decimals int) document.Cell {
	return document.Optional(v, func(v float64) document.Cell { return document.Number(v, decimals) })
}

// exact is [decimal] for each of several figures that only CSV shows.
func exact(figures ...*float64) []document.Cell {
	cells := make([]document.Cell, len(figures))
	for i, v := range figures {
		cells[i] = decimal(v, -1)
	}
	return cells
}
