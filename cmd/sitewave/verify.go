package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) verifyCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "verify DIR",
		Short: "Prove that a dataset's figures follow from its rows",
		Long: `Verify checks a release's checksums, then recomputes every score, the summary, and the figures in its README and
changelog from its sites, findings and rubrics. It names whatever differs, and then exits with status 1.`,
		Example: "  sitewave verify releases/1.0.0",
		Args:    arguments,
		RunE: func(command *cobra.Command, args []string) error {
			return a.verify(command.Context(), args[0])
		},
	}
}

// verify prints the verification of a dataset, and then fails if it found any difference.
func (a *app) verify(ctx context.Context, dir string) error {
	progress := a.startProgress()
	verification, err := datasets.Verify(ctx, dir, progress.update)
	progress.end()
	if err != nil {
		return err
	}

	a.warnAll(verification.Notes)
	table := differenceList.Table(verification.Differences)
	if err := a.print(document.Result{Value: verification, Table: table, Text: verificationText(dir, verification)}); err != nil {
		return err
	}
	if verification.OK {
		return nil
	}

	var files []string
	for _, difference := range verification.Differences {
		files = append(files, difference.File)
	}
	differences := document.Count(verification.Total, "difference")
	return fmt.Errorf("%s does not verify: %s, in %s", dir, differences, commaList(withoutRepeats(files)))
}

var differenceList = document.List[datasets.Difference]{
	Columns: []string{"file", "what", "published", "found"},
	Row: func(difference datasets.Difference) []document.Cell {
		return []document.Cell{
			document.Text(difference.File),
			document.Text(difference.What),
			document.Text(difference.Published),
			document.Text(difference.Found),
		}
	},
}

func verificationText(dir string, verification datasets.Verification) document.Document {
	var text document.Document
	if verification.OK {
		text.Title("%s, version %s, is sound", verification.Title, verification.Version)
		text.Say("The checksums of %s match. Its %s and its headlines follow from its rows.",
			document.Count(verification.Files, "file"), document.Count(verification.Scores, "score"))
		return text
	}

	var lines document.Bullets
	for _, difference := range verification.Differences {
		lines = append(lines, describeDifference(difference))
	}
	text.Title("%s does not verify", dir)
	text.Add(lines)
	if unlisted := verification.Total - len(verification.Differences); unlisted > 0 {
		text.Say("And %d more.", unlisted)
	}
	return text
}

func describeDifference(d datasets.Difference) string {
	if d.Published == "" && d.Found == "" {
		return d.File + ": " + d.What
	}
	return fmt.Sprintf("%s, %s: published %s; found %s", d.File, d.What, d.Published, d.Found)
}
