package main

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) recheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "recheck RUN",
		Short: "Run today's checks over the saved evidence, offline",
		Long: `Runs this release's checks over a run's saved evidence, with no network, and reports which findings changed.
The findings are added as a new finding set, which becomes the default once it is complete.
Earlier sets stay, and --finding-set reads them.`,
		Example: `  sitewave recheck runs/december
  sitewave summary runs/december --finding-set 1`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) error {
			progress := a.progress("Rechecking")
			rechecked, err := audit.Recheck(command.Context(), args[0], audit.RecheckOptions{Progress: progress.update})
			progress.end()
			if err != nil {
				return err
			}
			return a.print(recheckResult(rechecked, args[0]))
		},
	}
}

func recheckResult(r *audit.Rechecked, dir string) document.Result {
	result := document.Result{Value: r, Table: transitionList.Table(r.Transitions)}
	text := &result.Text
	text.Say("Finding set %d is now the default, with %s of %s.", r.FindingSet, document.Count(r.Findings, "finding"), document.Count(r.Sites, "site"))
	if r.Changed == 0 {
		text.Say("No finding differs from set %d.", r.PreviousSet)
		return result
	}
	text.Say("Since set %d, %s changed, at %s.", r.PreviousSet, document.Count(r.Changed, "finding"), document.Count(r.ChangedSites, "site"))
	text.Add(result.Table)
	const mostShown = 20
	shown := r.Changes[:min(len(r.Changes), mostShown)]
	if len(shown) < r.Changed {
		text.Section("The first %d", len(shown))
	} else {
		text.Section("Each change")
	}
	text.Add(changeList.Table(shown))
	text.Say("The earlier findings are still there:")
	text.Add(document.Code{fmt.Sprintf("sitewave findings %s --finding-set %d", dir, r.PreviousSet)})
	return result
}

const noFinding = "none"

var transitionList = document.List[audit.Transition]{
	Columns: []string{"check", "before", "after", "count"},
	Row: func(t audit.Transition) []document.Cell {
		return []document.Cell{document.Text(t.Check), document.Text(cmp.Or(t.Before, noFinding)), document.Text(cmp.Or(t.After, noFinding)), document.Int(t.Count)}
	},
}

var changeList = document.List[audit.Change]{
	Columns: []string{"site", "check", "page", "before", "after"},
	Row: func(c audit.Change) []document.Cell {
		f := cmp.Or(c.After, c.Before)
		return []document.Cell{document.Text(f.Site), document.Text(f.Check), document.Text(pageInBrief(*f)), verdictCell(c.Before), verdictCell(c.After)}
	},
}

func verdictCell(f *finding.Finding) document.Cell {
	if f == nil {
		return document.Text(noFinding)
	}
	words := string(f.Status)
	if f.Reason != "" {
		words += ", " + string(f.Reason)
	}
	if f.Value != nil {
		words += ", " + strconv.FormatFloat(*f.Value, 'f', -1, 64)
	}
	return document.Text(words)
}
