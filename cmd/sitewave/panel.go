package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) panelCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "panel RUN RUN...",
		Short: "Follow the same sites through several waves",
		Long: `Panel compares each wave with the one before it on the sites that are scored in both, and keeps
their real change apart from the effect of sites that entered or left. With the same pages crawled
twice, it is a test-retest study. Give the waves from the earliest on; all are scored under one rubric.`,
		Example: `  sitewave panel runs/june runs/december
  sitewave crawl runs/december/wave.lock.yaml --out runs/retest && sitewave panel runs/december runs/retest`,
		Args: arguments,
	}
	flags := addScoringFlagsAs(command, "rubric", "score every wave under `RUBRIC`, an id@version or a file (default: the first wave's own)")
	flags.addDraws(command, "resample the paired sites `N` times (default 10000, fewer above 1000 sites)")
	command.RunE = func(command *cobra.Command, args []string) error { return a.panel(command.Context(), args, flags) }
	return command
}

func (a *app) panel(ctx context.Context, dirs []string, flags *scoringFlags) error {
	var sources []finding.Source
	var together finding.Wave // the rubrics that any of the waves stores, the first wave's own first
	for _, dir := range dirs {
		opened, err := flags.source.open(ctx, dir)
		if err != nil {
			return err
		}
		defer opened.Close()
		sources, together.Rubrics = append(sources, opened), append(together.Rubrics, opened.Wave().Rubrics...)
	}
	rubric, err := rubricFor(together, flags.rubric)
	if err != nil {
		return err
	}
	options, end := a.withProgress(flags.options)
	panel, err := analysis.Follow(ctx, rubric, options, sources...)
	if end(); err != nil {
		return err
	}
	for i, opened := range sources {
		if own := opened.Wave().Rubrics[0].Ref; flags.rubric == "" && own != rubric.Ref() {
			a.warn(fmt.Sprintf("%s is scored under the first wave's rubric, %s, and not its own, %s", dirs[i], rubric.Ref(), own))
		}
	}
	a.warn(withoutRepeats(panel.Warnings)...)
	table := document.Table{Columns: []string{
		"from", "to", "paired", "entered", "left", "overall_change", "mean_change", "ci_low", "ci_high", "composition", "spearman", "limits_low", "limits_high",
	}}
	for _, s := range panel.Steps {
		table.Add(slices.Concat(
			[]document.Cell{document.Text(s.From), document.Text(s.To), document.Int(s.Paired), document.Int(s.Entered), document.Int(s.Left)},
			exact(s.OverallChange, s.MeanChange, s.Low, s.High, s.Composition, s.Spearman, s.Limits.Low, s.Limits.High))...)
	}
	return a.print(document.Result{Value: panel, Table: table, Text: report.PanelText(panel)})
}
