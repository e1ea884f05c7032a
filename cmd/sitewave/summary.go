package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

func (a *app) summaryCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "summary RUN",
		Short: "Give a wave's headline figures, groups, exclusions and adoption",
		Long: `Summary gives the mean, median and range of the scored sites, the same by group,
why sites were excluded, and how many audited sites pass each check that runs once per site.
CSV holds the statistics alone; JSON holds everything.`,
		Example: `  sitewave summary runs/december
  sitewave summary runs/stores --rubric aur@v1.0.1 --by platform`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	command.Flags().StringVar(&flags.options.By, "by", "", "group by a `LABEL` of the manifest, platform or cdn (default: cohort)")
	complete(command, "by", "cohort", "platform", "cdn")
	command.RunE = func(command *cobra.Command, args []string) error {
		opened, rubric, err := flags.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer opened.Close()
		return a.printSummary(command.Context(), opened, rubric, flags.options, report.SummaryText)
	}
	return command
}

// printSummary words the summary with [report.SummaryText], or briefly with [report.HeadlineText].
func (a *app) printSummary(ctx context.Context, wave finding.Source, rubric *rubrics.Rubric, options analysis.Options, text func(analysis.Summary) document.Document) error {
	options, end := a.withProgress(options)
	summary, err := analysis.Summarise(ctx, wave, rubric, options)
	if end(); err != nil {
		return err
	}
	a.warn(summary.Warnings...)
	table := document.Table{Columns: slices.Concat([]string{"rubric", "population", "name"}, statisticsColumns)}
	add := func(population, name string, s analysis.Statistics) {
		table.Add(append([]document.Cell{document.Text(summary.Rubric), document.Text(population), document.Text(name)}, statisticsCells(s)...)...)
	}
	add("scored", "", summary.Statistics)
	add("all_audited", "", summary.AllAudited)
	for _, group := range summary.Groups {
		add(summary.By, group.Name, group.Statistics)
	}
	return a.print(document.Result{Value: summary, Table: table, Text: text(summary)})
}

var statisticsColumns = []string{"n", "mean", "median", "min", "max", "sd", "q1", "q3"}

func statisticsCells(s analysis.Statistics) []document.Cell {
	return append([]document.Cell{document.Int(s.N)}, exact(s.Mean, s.Median, s.Min, s.Max, s.SD, s.Q1, s.Q3)...)
}
