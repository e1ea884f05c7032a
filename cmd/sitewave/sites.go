package main

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) sitesCommand() *cobra.Command {
	var states, known []string
	for _, state := range finding.States() {
		known = append(known, string(state))
	}
	command := &cobra.Command{
		Use:   "sites RUN",
		Short: "List the sites and what became of each",
		Long: `Lists every site of the wave with its state, its confidence and, where no page was read, the reason.
The table shows the main columns; JSON and CSV have them all.`,
		Example: `  sitewave sites runs/december
  sitewave sites runs/december --state unreachable --format csv`,
		Args: arguments,
	}
	src := addSourceFlags(command)
	command.Flags().StringSliceVar(&states, "state", nil, "list only the sites in this `STATE`; may be repeated")
	complete(command, "state", known...)
	command.RunE = func(command *cobra.Command, args []string) error {
		for _, state := range states {
			if !slices.Contains(known, state) {
				return badinput.Errorf("unknown state %q: use one of %v", state, known)
			}
		}
		source, err := src.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		list := sitesInBrief
		if a.format == document.CSV {
			list = sitesInFull
		}
		return list.Write(a.stdout, a.format, func(yield func(finding.Site, error) bool) {
			for record, err := range source.Records(command.Context(), finding.Query{NoFindings: true}) {
				wanted := err != nil || len(states) == 0 || slices.Contains(states, string(record.Site.State))
				if wanted && !yield(record.Site, err) {
					return
				}
			}
		})
	}
	return command
}

var sitesInBrief = document.List[finding.Site]{
	Columns: []string{"site", "cohort", "state", "pages", "confidence", "reason", "platform", "cdn"},
	Row: func(s finding.Site) []document.Cell {
		state, pages := string(s.State), document.Int(s.Pages)
		if s.DuplicateOf != "" {
			state += " of " + s.DuplicateOf
		}
		if s.ScanID == "" {
			pages = document.Undefined()
		}
		return []document.Cell{
			document.Text(s.Key), document.Text(s.Cohort), document.Text(state), pages,
			document.Text(s.Confidence), document.Text(s.Reason), document.Text(s.Platform), document.Text(s.CDN),
		}
	},
}

var sitesInFull = document.List[finding.Site]{
	Columns: []string{
		"site", "cohort", "labels", "state", "reason", "origin", "duplicate_of", "pages", "confidence",
		"scanner_blocked", "platform", "cdn", "attempt", "scan_id", "scanned_at",
	},
	Row: func(s finding.Site) []document.Cell {
		labels, attempt, scanned := []byte("{}"), document.Undefined(), ""
		if len(s.Labels) > 0 {
			labels, _ = json.Marshal(s.Labels) // strings always encode
		}
		if s.Attempt > 0 {
			attempt = document.Int(s.Attempt)
		}
		if !s.ScannedAt.IsZero() {
			scanned = s.ScannedAt.UTC().Format(time.RFC3339Nano)
		}
		return []document.Cell{
			document.Text(s.Key), document.Text(s.Cohort), document.Text(string(labels)), document.Text(s.State), document.Text(s.Reason),
			document.Text(s.Origin), document.Text(s.DuplicateOf), document.Int(s.Pages), document.Text(s.Confidence),
			document.Bool(s.ScannerBlocked), document.Text(s.Platform), document.Text(s.CDN), attempt, document.Text(s.ScanID), document.Text(scanned),
		}
	},
}
