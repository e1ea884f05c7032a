package main

import (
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
			checks, err := checksNamed(ids)
			if err != nil {
				return err
			}
			result := document.Result{Value: checks, Table: checkDescriptions.Table(checks)}
			if len(ids) == 0 {
				result.Text.Add(checkTitles.Table(checks))
			} else {
				result.Text = describeChecks(checks)
			}
			return a.print(result)
		},
	}
}

// checksNamed returns every check when none is named.
func checksNamed(ids []string) ([]finding.Check, error) {
	all := audit.Checks()
	if len(ids) == 0 {
		return all, nil
	}
	var known []string
	for _, check := range all {
		known = append(known, check.ID)
	}
	var named []finding.Check
	for _, id := range ids {
		i := slices.Index(known, id)
		if i < 0 {
			return nil, badinput.Errorf("unknown check %q%s", id, badinput.Hint(id, known))
		}
		named = append(named, all[i])
	}
	return named, nil
}

var checkTitles = document.List[finding.Check]{
	Columns: []string{"id", "class", "collector", "scope", "title"},
	Row: func(c finding.Check) []document.Cell {
		return []document.Cell{document.Text(c.ID), document.Text(c.Class), document.Text(c.Collector), document.Text(c.Scope), document.Text(c.Title)}
	},
}

var checkDescriptions = document.List[finding.Check]{
	Columns: append(slices.Clone(checkTitles.Columns), "revision", "also_collector", "vertical", "passes_when", "unit", "source", "severity", "remediation"),
	Row: func(c finding.Check) []document.Cell {
		return append(checkTitles.Row(c), document.Int(c.Revision), document.Text(c.AlsoCollector), document.Text(c.Vertical),
			document.Text(c.PassesWhen), document.Text(c.Unit), document.Text(c.Source), document.Text(c.Severity), document.Text(c.Remediation))
	},
}

var scopeWords = map[finding.Scope]string{
	finding.OncePerSite: "once per site",
	finding.EveryPage:   "on the home page and each sampled page",
	finding.SampledPage: "on each sampled page",
}

func collectorsOf(c finding.Check) string {
	if c.AlsoCollector == "" {
		return string(c.Collector)
	}
	return string(c.Collector + " or " + c.AlsoCollector)
}

func describeChecks(checks []finding.Check) (text document.Document) {
	for _, c := range checks {
		runs := scopeWords[c.Scope]
		if c.Vertical != "" {
			runs += " of " + string(c.Vertical) + " waves"
		}
		facts := document.Bullets{"Passes when: " + c.PassesWhen}
		if c.Unit != "" {
			facts = append(facts, "Value: "+c.Unit)
		}
		text.Section("%s: %s", c.ID, c.Title)
		text.Add(append(facts,
			"Runs "+runs+", with the "+collectorsOf(c)+" collector",
			"Class "+string(c.Class)+", severity "+string(c.Severity)+", revision "+document.Int(c.Revision).String(),
			"Source: "+c.Source,
			"Fix: "+c.Remediation))
	}
	return text
}
