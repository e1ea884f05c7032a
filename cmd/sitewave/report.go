package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report RUN --out DIR",
		Short: "Write a wave as static pages with figures",
		Long: `Report writes an overview, a page for each site and check, a sensitivity analysis and a methodology.
The pages load nothing from elsewhere, and work from a folder or any web host. Figures are also
saved as SVG and PDF. An earlier report in DIR is replaced whole.`,
		Example: `  sitewave report runs/december --out site
  sitewave report runs/december --out site --compare proposal.yaml --by country`,
		Args: arguments,
	}
	flags := addScoringFlags(command)
	flags.addTop(command)
	flags.addDraws(command, "make `N` draws in each experiment (default: as in sensitivity and rescore)")
	options := report.Options{SitePages: report.DefaultSitePages}
	out := command.Flags().String("out", "", "the report's folder `DIR`: new, empty or an earlier report")
	compare := command.Flags().StringArray("compare", nil, "compare with `RUBRIC`; may be repeated (default: the wave's other rubrics, and other versions of its own)")
	command.Flags().StringVar(&flags.options.By, "by", "", "group by a `LABEL` of the manifest, platform or cdn (default: cohort)")
	command.Flags().Var((*positive)(&options.SitePages), "site-pages", "give the best `N` sites a page and a row in the leaderboard")
	require(command, "out")
	completeRubrics(command, "compare")
	complete(command, "by", "cohort", "platform", "cdn")
	command.RunE = func(command *cobra.Command, args []string) error {
		opened, rubric, err := flags.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer opened.Close()
		options.Options, options.Rubric = flags.options, rubric
		for _, name := range *compare {
			alternative, err := rubricFor(opened.Wave(), name)
			if err != nil {
				return err
			}
			options.Alternatives = append(options.Alternatives, alternative)
		}
		written, err := a.writeReport(command.Context(), opened, *out, options)
		if err != nil {
			return err
		}
		return a.print(reportResult(written))
	}
	return command
}

func (a *app) writeReport(ctx context.Context, wave finding.Source, dir string, options report.Options) (report.Written, error) {
	var end func()
	options.Options, end = a.withProgress(options.Options)
	written, err := report.Write(ctx, wave, dir, options)
	end()
	a.warn(written.Warnings...)
	return written, err
}

func reportResult(w report.Written) document.Result {
	table := document.Table{Columns: []string{"index", "rubric", "audited", "site_pages", "pages", "figures"}}
	table.Add(document.Text(w.Index), document.Text(w.Rubric), document.Int(w.Audited), document.Int(w.SitePages), document.Int(w.Pages), document.Int(w.Figures))
	var text document.Document
	if w.SitePages < w.Audited {
		text.Say("Only the best %d of the %d audited sites have a page, as the overview says; --site-pages sets their number.", w.SitePages, w.Audited)
	}
	text.Say("Wrote %s and %s under %s. Open:", document.Count(w.Pages, "page"), document.Count(w.Figures, "figure"), w.Rubric)
	text.Add(document.Code{w.Index})
	return document.Result{Value: w, Table: table, Text: text}
}
