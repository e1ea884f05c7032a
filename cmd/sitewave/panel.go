package main

import (
	"context"
	"fmt"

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

	flags := addScoringFlagsAs(command, "rubric",
		"score every wave under `RUBRIC`, an id@version or a file (default: the first wave's own)")
	flags.addDraws(command, "resample the paired sites `N` times (default 10000, fewer above 1000 sites)")

	command.RunE = func(command *cobra.Command, dirs []string) error {
		return a.panel(command.Context(), dirs, flags)
	}
	return command
}

func (a *app) panel(ctx context.Context, dirs []string, flags *scoringFlags) error {
	var sources []finding.Source
	var stored []finding.Rubric // those of all the waves, with the first wave's own first
	for _, dir := range dirs {
		source, err := openSource(ctx, dir, flags.findingSet)
		if err != nil {
			return err
		}
		defer source.Close()
		sources = append(sources, source)
		stored = append(stored, source.Wave().Rubrics...)
	}
	rubric, err := loadRubric(stored, flags.rubric)
	if err != nil {
		return err
	}

	progress := a.startProgress()
	options := flags.options
	options.Progress = progress.update
	panel, err := analysis.Follow(ctx, rubric, options, sources...)
	progress.end()
	if err != nil {
		return err
	}

	for i, source := range sources {
		own := source.Wave().Rubrics[0].Ref
		if flags.rubric == "" && own != rubric.Ref() {
			a.warn(fmt.Sprintf("%s is scored under the first wave's rubric, %s, and not its own, %s", dirs[i], rubric.Ref(), own))
		}
	}
	a.warnAll(withoutRepeats(panel.Warnings))
	return a.print(document.Result{Value: panel, Table: panelTable(panel), Text: report.PanelText(panel)})
}

// panelTable has a row for each step from one wave to the next.
func panelTable(panel analysis.Panel) document.Table {
	table := document.Table{Columns: []string{
		"from", "to", "paired", "entered", "left",
		"overall_change", "mean_change", "ci_low", "ci_high", "composition", "spearman", "limits_low", "limits_high",
	}}
	for _, step := range panel.Steps {
		table.Add(
			document.Text(step.From),
			document.Text(step.To),
			document.Int(step.Paired),
			document.Int(step.Entered),
			document.Int(step.Left),
			unrounded(step.OverallChange),
			unrounded(step.MeanChange),
			unrounded(step.Low),
			unrounded(step.High),
			unrounded(step.Composition),
			unrounded(step.Spearman),
			unrounded(step.Limits.Low),
			unrounded(step.Limits.High),
		)
	}
	return table
}
