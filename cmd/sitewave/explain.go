package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) explainCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "explain RUN SITE",
		Short: "Show where a site's points came from, and what to fix first",
		Long: `Explain gives one site's score, sub-scores, grade and gates, the points and evidence of each check,
the fixes ranked by the points that they would gain, and a citation. SITE is a domain or a URL.
JSON also names the WARC record behind each finding.`,
		Example: `  sitewave explain runs/december example.com
  sitewave explain runs/stores shop.example --rubric aur@v1.0.1 --format markdown`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		key, err := waves.Key(args[1])
		if err != nil {
			return badinput.Errorf("%w", err)
		}
		opened, rubric, err := flags.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer opened.Close()
		return a.printExplanation(command.Context(), opened, rubric, key, flags.options)
	}
	return command
}

func (a *app) printExplanation(ctx context.Context, wave finding.Source, rubric *rubrics.Rubric, key string, options analysis.Options) error {
	options, end := a.withProgress(options)
	e, err := analysis.Explain(ctx, wave, rubric, key, options)
	if end(); err != nil {
		return err
	}
	a.warn(e.Warnings...)
	if e.State != finding.Audited && a.format == document.CSV {
		a.warn(key + " is " + string(e.State) + ", so it has no points")
	}
	table := document.Table{Columns: []string{"site", "rubric", "category", "check", "status", "severity", "credit", "earned", "possible", "gain", "remediation"}}
	for _, p := range e.Points {
		var fix analysis.Fix
		var gain *float64
		if i := slices.IndexFunc(e.Fixes, func(f analysis.Fix) bool { return f.Check == p.Check }); i >= 0 {
			fix, gain = e.Fixes[i], &e.Fixes[i].Gain
		}
		table.Add(slices.Concat(
			[]document.Cell{document.Text(e.Site), document.Text(e.Rubric), document.Text(p.Category), document.Text(p.Check), document.Text(p.Status), document.Text(p.Severity)},
			exact(p.Credit, &p.Earned, &p.Possible, gain), []document.Cell{document.Text(fix.Remediation)})...)
	}
	return a.print(document.Result{Value: e, Table: table, Text: report.ExplanationText(e)})
}
