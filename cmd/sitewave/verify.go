package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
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
			shown, end := a.withProgress(analysis.Options{})
			v, err := datasets.Verify(command.Context(), args[0], shown.Progress)
			if end(); err != nil {
				return err
			}
			a.warn(v.Notes...)
			if err := a.print(describeVerification(args[0], v)); err != nil || v.OK {
				return err
			}
			var files []string
			for _, d := range v.Differences {
				if !slices.Contains(files, d.File) {
					files = append(files, d.File)
				}
			}
			return fmt.Errorf("%s does not verify: %s, in %s", args[0], document.Count(v.Total, "difference"), joinWords(files))
		},
	}
}

func describeVerification(dir string, v datasets.Verification) document.Result {
	table := document.Table{Columns: []string{"file", "what", "published", "found"}}
	var text document.Document
	if v.OK {
		text.Title("%s, version %s, is sound", v.Title, v.Version)
		text.Say("The checksums of %s match. Its %s and its headlines follow from its rows.", document.Count(v.Files, "file"), document.Count(v.Scores, "score"))
		return document.Result{Value: v, Table: table, Text: text}
	}
	var lines document.Bullets
	for _, d := range v.Differences {
		table.Add(document.Text(d.File), document.Text(d.What), document.Text(d.Published), document.Text(d.Found))
		if d.Published+d.Found == "" {
			lines = append(lines, d.File+": "+d.What)
		} else {
			lines = append(lines, fmt.Sprintf("%s, %s: published %s; found %s", d.File, d.What, d.Published, d.Found))
		}
	}
	text.Title("%s does not verify", dir)
	text.Add(lines)
	if more := v.Total - len(v.Differences); more > 0 {
		text.Say("And %d more.", more)
	}
	return document.Result{Value: v, Table: table, Text: text}
}
