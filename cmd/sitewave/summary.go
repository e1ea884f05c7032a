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
	flags.addBy(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		source, rubric, err := flags.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer source.Close()

		summary, err := a.summarise(command.Context(), source, rubric, flags.options)
		if err != nil {
			return err
		}
		return a.print(document.Result{Value: summary, Table: summaryTable(summary), Text: report.SummaryText(summary)})
	}
	return command
}

// summarise is [analysis.Summarise] with progress and warnings.
func (a *app) summarise(
	ctx context.Context, source finding.Source, rubric *rubrics.Rubric, options analysis.Options,
) (analysis.Summary, error) {
	progress := a.startProgress()
	options.Progress = progress.update
	summary, err := analysis.Summarise(ctx, source, rubric, options)
	progress.end()
	if err != nil {
		return analysis.Summary{}, err
	}
	a.warnAll(summary.Warnings)
	return summary, nil
}

// summaryTable has a row of statistics for the scored sites, for all audited sites, and for each group.
func summaryTable(summary analysis.Summary) document.Table {
	table := document.Table{Columns: slices.Concat([]string{"rubric", "population", "name"}, statisticsColumns)}
	addRow := func(population, name string, statistics analysis.Statistics) {
		labels := []document.Cell{document.Text(summary.Rubric), document.Text(population), document.Text(name)}
		table.Add(slices.Concat(labels, statisticsCells(statistics))...)
	}

	addRow("scored", "", summary.Statistics)
	addRow("all_audited", "", summary.AllAudited)
	for _, group := range summary.Groups {
		addRow(summary.By, group.Name, group.Statistics)
	}
	return table
}
