package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

// libraryOpener gives the rubrics that a command may name: the built-in ones, files, and those of --run.
type libraryOpener func(*cobra.Command) (rubrics.Library, error)

func (a *app) rubricCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "rubric",
		Short: "List, show, check and compare rubrics",
		Long: `A RUBRIC is id@version or a file. The built-in rubrics are reconstructions: their sources publish
formulas and rules but few weights, so they do not reproduce the sources' scores.`,
		Example: `  sitewave rubric show sari@v0.2
  sitewave rubric diff sari@v0.2 proposal.yaml`,
	}
	run := command.PersistentFlags().String("run", "", "also know the rubrics that are stored in this run or dataset")
	open := func(command *cobra.Command) (rubrics.Library, error) {
		if *run == "" {
			return rubrics.Library{}, nil
		}
		source, err := new(sourceFlags).open(command.Context(), *run)
		if err != nil {
			return rubrics.Library{}, err
		}
		defer source.Close()
		return rubrics.Library{Stored: source.Wave().Rubrics}, nil
	}
	return parentOf(command, a.rubricListCommand(open), a.rubricShowCommand(open), a.rubricCheckCommand(open), a.rubricDiffCommand(open))
}

func (open libraryOpener) load(command *cobra.Command, name string) (*rubrics.Rubric, error) {
	library, err := open(command)
	if err != nil {
		return nil, err
	}
	return library.Load(name)
}

// rubricName is how each of these commands names a rubric in JSON.
type rubricName struct {
	Rubric string `json:"rubric"`
	SHA256 string `json:"sha256"`
}

func (a *app) rubricListCommand(open libraryOpener) *cobra.Command {
	type row struct {
		rubricName
		ID      string `json:"id"`
		Version string `json:"version"`
		Title   string `json:"title"`
		Builtin bool   `json:"builtin"`
	}
	return &cobra.Command{
		Use:     "list",
		Short:   "List the built-in rubrics, and those of a run",
		Example: "  sitewave rubric list --run runs/december",
		Args:    arguments,
		RunE: func(command *cobra.Command, _ []string) error {
			library, err := open(command)
			if err != nil {
				return err
			}
			all := rubrics.Builtin()
			for _, stored := range library.Stored {
				r, err := library.Load(stored.Ref)
				if err != nil {
					return err
				}
				if !slices.Contains(all, r) {
					all = append(all, r)
				}
			}
			var rows []row
			for _, r := range all {
				d := r.Definition()
				rows = append(rows, row{rubricName{r.Ref(), r.SHA256()}, d.ID, d.Version, d.Title, slices.Contains(rubrics.Builtin(), r)})
			}
			return document.List[row]{
				Columns: []string{"rubric", "title", "sha256"},
				Row: func(r row) []document.Cell {
					if a.format != document.CSV {
						r.SHA256 = r.SHA256[:12]
					}
					return []document.Cell{document.Text(r.Rubric), document.Text(r.Title), document.Text(r.SHA256)}
				},
			}.WriteSlice(a.stdout, a.format, rows)
		},
	}
}

func (a *app) rubricShowCommand(open libraryOpener) *cobra.Command {
	var settings []string
	var asFile bool
	command := &cobra.Command{
		Use:   "show RUBRIC",
		Short: "Show a rubric's weights and rules, which of them are the source's, and where it departs from the source",
		Example: `  sitewave rubric show aur@v1.0.1
  sitewave rubric show sari@v0.2 --set llms.present=3 --yaml > proposal.yaml`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) error {
			r, err := open.load(command, args[0])
			if err != nil {
				return err
			}
			if len(settings) > 0 {
				weights, err := rubrics.ParseWeights(settings)
				if err != nil {
					return err
				}
				if r, err = r.Propose(weights); err != nil {
					return err
				}
			}
			if asFile {
				_, err := io.WriteString(a.stdout, r.Text())
				return err
			}
			return a.print(describeRubric(r))
		},
	}
	command.Flags().StringArrayVar(&settings, "set", nil, "show the proposal that gives a check or category another weight, as `KEY=WEIGHT`; repeatable")
	command.Flags().BoolVar(&asFile, "yaml", false, "print the rubric's file, whose SHA-256 is the rubric's")
	return command
}

func (a *app) rubricCheckCommand(open libraryOpener) *cobra.Command {
	return &cobra.Command{
		Use:   "check RUBRIC",
		Short: "Validate a rubric, and give its weight by class of check",
		Long: `Check validates a rubric against the checks that exist, and gives the nominal share of the weight that
deterministic, heuristic and model-assisted checks carry. A class policy is advice: a breach is a warning.`,
		Example: "  sitewave rubric check proposal.yaml",
		Args:    arguments,
		RunE: func(command *cobra.Command, args []string) error {
			r, err := open.load(command, args[0])
			if err != nil {
				return err
			}
			review, err := r.Review(audit.Checks())
			if err != nil {
				return err
			}
			a.warn(review.Warnings...)
			return a.print(describeReview(r, review))
		},
	}
}

func describeReview(r *rubrics.Rubric, review rubrics.Review) document.Result {
	table := document.Table{Columns: []string{"vertical", "checks", "points", "deterministic", "heuristic", "model", "unclassed"}}
	kept := true
	for _, v := range review.Verticals {
		table.Add(document.Text(v.Vertical), document.Int(v.Checks), document.Number(v.Points, -1),
			document.Percent(v.Deterministic), document.Percent(v.Heuristic), document.Percent(v.Model), document.Percent(v.Unclassed))
		kept = kept && len(v.Breaches) == 0
	}
	var text document.Document
	text.Title("%s is valid", r.Ref())
	text.Add(table)
	if r.Definition().ClassPolicy != nil && kept {
		text.Say("These nominal shares keep to its class policy. Skips can push the realised ones past it; sensitivity gives those.")
	} else if !kept {
		text.Say("These nominal shares break its class policy.")
	}
	if len(review.Collectors) > 0 {
		text.Say("Collectors that it needs: %s.", joinWords(review.Collectors))
	}
	if len(review.Imported) > 0 {
		text.Say("Signals that it needs imported: %s.", joinWords(review.Imported))
	}
	text.Say("SHA-256: %s", r.SHA256())
	return document.Result{Table: table, Text: text, Value: struct {
		rubricName
		rubrics.Review
	}{rubricName{r.Ref(), r.SHA256()}, review}}
}

func (a *app) rubricDiffCommand(open libraryOpener) *cobra.Command {
	return &cobra.Command{
		Use:     "diff BEFORE AFTER",
		Short:   "Compare two rubrics, and say whether the change can move a score",
		Example: "  sitewave rubric diff sari@v0.2 sari@v0.3",
		Args:    arguments,
		RunE: func(command *cobra.Command, args []string) error {
			var pair []*rubrics.Rubric
			for _, name := range args {
				r, err := open.load(command, name)
				if err != nil {
					return err
				}
				if _, err := r.Validate(audit.Checks()); err != nil {
					return err
				}
				pair = append(pair, r)
			}
			diff := rubrics.Diff(pair[0], pair[1])
			a.warn(diff.Warnings...)
			return a.print(describeDiff(diff, pair[0], pair[1]))
		},
	}
}

func describeDiff(diff rubrics.Difference, before, after *rubrics.Rubric) document.Result {
	all := document.Table{Columns: []string{"what", "before", "after", "moves"}}
	moving := all
	var others []string
	for _, c := range diff.Changes {
		all.Add(document.Text(c.What), document.Text(c.Before), document.Text(c.After), document.Text(c.Moves))
		if c.Moves == rubrics.MovesNothing {
			others = append(others, c.What)
		} else {
			moving.Add(all.Rows[len(all.Rows)-1]...)
		}
	}
	var text document.Document
	text.Title("From %s to %s", diff.Before, diff.After)
	switch {
	case diff.CanMoveScores:
		text.Say("This change can move scores.")
	case len(diff.Changes) == 0:
		text.Say("They say the same, so no score can move.")
	default:
		text.Say("This change cannot move any score.")
	}
	if len(moving.Rows) > 0 {
		text.Add(moving)
	}
	var totals []string
	for _, vertical := range []finding.Vertical{finding.Publisher, finding.Ecommerce} {
		if was, is := before.Scorer(vertical).Points(), after.Scorer(vertical).Points(); was != is {
			totals = append(totals, fmt.Sprintf("%v, not %v", is, was))
		}
	}
	for _, total := range slices.Compact(totals) {
		text.Say("The points now add up to %s. Scores are still out of 100: \"rubric show\" gives what each check is then worth.", total)
	}
	if len(others) > 0 {
		text.Say("Changed with no effect: %s.", joinWords(others))
	}
	return document.Result{Value: diff, Table: all, Text: text}
}
