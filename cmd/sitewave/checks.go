package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) checksCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "checks [CHECK...]",
		Short: "List the built-in checks, or describe some",
		Long: `List the built-in checks, or describe those named.

Class D follows an outside specification, H our own threshold or pattern, and M a language model's classification.`,
		Example: `  sitewave checks
  sitewave checks llms.present robots.differentiated`,
		Args: arguments,
		RunE: func(_ *cobra.Command, ids []string) error {
			if len(ids) == 0 {
				return a.listChecks()
			}
			checks, err := findChecks(audit.Checks(), ids)
			if err != nil {
				return err
			}
			return a.print(document.Result{Value: checks, Table: checksInFull.Table(checks), Text: describeChecks(checks)})
		},
	}
}

func (a *app) listChecks() error {
	checks := audit.Checks()
	text := document.Document{checksInBrief.Table(checks)}
	return a.print(document.Result{Value: checks, Table: checksInFull.Table(checks), Text: text})
}

// findChecks returns the checks with the given ids, in the order of the ids. An unknown id is bad input.
func findChecks(known []finding.Check, ids []string) ([]finding.Check, error) {
	var knownIDs []string
	for _, check := range known {
		knownIDs = append(knownIDs, check.ID)
	}

	var found []finding.Check
	for _, id := range ids {
		i := slices.Index(knownIDs, id)
		if i < 0 {
			return nil, badinput.Errorf("unknown check %q%s", id, badinput.Hint(id, knownIDs))
		}
		found = append(found, known[i])
	}
	return found, nil
}

// checksInBrief is the list of checks for people.
var checksInBrief = document.List[finding.Check]{
	Columns: []string{"id", "class", "collector", "scope", "title"},
	Row: func(check finding.Check) []document.Cell {
		return []document.Cell{
			document.Text(check.ID),
			document.Text(check.Class),
			document.Text(check.Collector),
			document.Text(check.Scope),
			document.Text(check.Title),
		}
	},
}

// checksInFull is the list of checks for CSV.
var checksInFull = document.List[finding.Check]{
	Columns: slices.Concat(
		checksInBrief.Columns,
		[]string{"revision", "also_collector", "vertical", "passes_when", "unit", "source", "severity", "remediation"},
	),
	Row: func(check finding.Check) []document.Cell {
		return append(checksInBrief.Row(check),
			document.Int(check.Revision),
			document.Text(check.AlsoCollector),
			document.Text(check.Vertical),
			document.Text(check.PassesWhen),
			document.Text(check.Unit),
			document.Text(check.Source),
			document.Text(check.Severity),
			document.Text(check.Remediation),
		)
	},
}

// scopeWords completes the sentence "The check runs ...".
var scopeWords = map[finding.Scope]string{
	finding.OncePerSite: "once per site",
	finding.EveryPage:   "on the home page and each sampled page",
	finding.SampledPage: "on each sampled page",
}

// collectorsOf names the collector that a check needs, or the two of which it needs either.
func collectorsOf(check finding.Check) string {
	if check.AlsoCollector == "" {
		return string(check.Collector)
	}
	return fmt.Sprintf("%s or %s", check.Collector, check.AlsoCollector)
}

// describeChecks gives each check a section.
func describeChecks(checks []finding.Check) document.Document {
	var text document.Document
	for _, check := range checks {
		text.Section("%s: %s", check.ID, check.Title)
		text.Add(checkFacts(check))
	}
	return text
}

func checkFacts(check finding.Check) document.Bullets {
	scope := scopeWords[check.Scope]
	if check.Vertical != "" {
		scope += fmt.Sprintf(" of %s waves", check.Vertical)
	}

	facts := document.Bullets{"Passes when: " + check.PassesWhen}
	if check.Unit != "" {
		facts = append(facts, "Value: "+check.Unit)
	}
	return append(facts,
		fmt.Sprintf("Runs %s, with the %s collector", scope, collectorsOf(check)),
		fmt.Sprintf("Class %s, severity %s, revision %d", check.Class, check.Severity, check.Revision),
		"Source: "+check.Source,
		"Fix: "+check.Remediation,
	)
}
