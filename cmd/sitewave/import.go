package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) importCommand() *cobra.Command {
	var out, vertical, onto string
	command := &cobra.Command{
		Use:   "import TABLE --out RUN",
		Short: "Make a run of someone else's findings, or add a signal to a copy of one",
		Long: `Reads a CSV, TSV or xlsx table with a row for each site: site, optionally cohort and confidence (high
by default), and a column for each check, headed by a built-in id or x.NAME.

A cell is pass, warn, fail, skip or blocked; yes or no; true or false; empty, for a skip; or a number,
which becomes the finding's value and passes unless it is zero.

With --onto, the new run is a copy of a run or dataset, with the table's columns as more checks.`,
		Example: `  sitewave import their-findings.csv --out runs/theirs --vertical ecommerce
  sitewave import paywalls.xlsx --onto runs/december --out runs/december-paywalls`,
		Args: arguments,
	}
	command.Flags().StringVar(&out, "out", "", "the folder of the new `RUN`")
	command.Flags().StringVar(&vertical, "vertical", "", "publisher or ecommerce (default publisher, or that of --onto)")
	command.Flags().StringVar(&onto, "onto", "", "add the columns to a copy of this `RUN`")
	require(command, "out")
	complete(command, "vertical", string(finding.Publisher), string(finding.Ecommerce))
	command.RunE = func(command *cobra.Command, args []string) error {
		progress := a.progress("Importing")
		options := audit.ImportOptions{Vertical: finding.Vertical(strings.ToLower(vertical)), Progress: progress.update}
		if command.Flags().Changed("onto") {
			source, err := new(sourceFlags).open(command.Context(), onto)
			if err != nil {
				return err
			}
			defer source.Close()
			options.Onto = source
		}
		imported, err := audit.Import(command.Context(), args[0], out, options)
		progress.end()
		if err != nil {
			return err
		}
		a.warn(imported.Warnings...)
		return a.print(importResult(imported, out))
	}
	return command
}

func importResult(imported *audit.Imported, out string) document.Result {
	result := document.Result{Value: imported, Table: document.Table{Columns: []string{"check", "sites"}}}
	for _, check := range imported.Checks {
		result.Table.Add(document.Text(check), document.Int(imported.Sites))
	}
	result.Text.Say("Imported %s for %s into %s.", document.Count(len(imported.Checks), "check"), document.Count(imported.Sites, "site"), out)
	if slices.ContainsFunc(imported.Checks, func(id string) bool { return strings.HasPrefix(id, "x.") }) {
		result.Text.Say("A signal of your own counts once a rubric file names it. Next:")
		result.Text.Add(document.Code{"sitewave rescore " + out + " --rubric FILE"})
	} else {
		result.Text.Say("Next:")
		result.Text.Add(document.Code{"sitewave summary " + out})
	}
	return result
}
