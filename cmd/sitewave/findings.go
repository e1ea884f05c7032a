package main

import (
	"context"
	"net/url"
	"slices"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) findingsCommand() *cobra.Command {
	var sites, checks []string
	command := &cobra.Command{
		Use:   "findings RUN",
		Short: "List what each check found",
		Long: `Lists each check's verdict on each site, and on each page that it read.
A fail means that we looked and it is not there; a skip means that we could not look.
The table shows the main columns; JSON and CSV have them all.`,
		Example: `  sitewave findings runs/december --site example.com
  sitewave findings runs/december --check llms.present --format csv`,
		Args: arguments,
	}
	src := addSourceFlags(command)
	command.Flags().StringArrayVar(&sites, "site", nil, "list only this `SITE`, given as a domain or a URL; may be repeated")
	command.Flags().StringSliceVar(&checks, "check", nil, "list only the check with this `ID`; may be repeated")
	command.RunE = func(command *cobra.Command, args []string) error {
		ctx := command.Context()
		source, err := src.open(ctx, args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		var query finding.Query
		if query.Checks, err = knownChecks(source.Wave(), checks); err != nil {
			return err
		}
		if query.Sites, err = a.listedSites(ctx, source, sites); err != nil {
			return err
		}
		list := findingsInBrief
		if a.format == document.CSV {
			list = findingsInFull
		}
		return list.Write(a.stdout, a.format, func(yield func(finding.Finding, error) bool) {
			for record, err := range source.Records(ctx, query) {
				if err != nil {
					yield(finding.Finding{}, err)
					return
				}
				for _, f := range record.Findings {
					if !yield(f, nil) {
						return
					}
				}
			}
		})
	}
	return command
}

// knownChecks refuses a mistyped id, whose empty list would look like a result.
func knownChecks(wave finding.Wave, ids []string) (selected []string, err error) {
	var known []string
	for _, check := range wave.Checks {
		known = append(known, check.ID)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return nil, badinput.Errorf("unknown check %q%s", id, badinput.Hint(id, known))
		}
	}
	return append(selected, ids...), nil
}

// listedSites returns the keys of sites that the wave must list, and says why any of them has no findings.
func (a *app) listedSites(ctx context.Context, source finding.Source, sites []string) (keys []string, err error) {
	for _, site := range sites {
		key, err := waves.Key(site)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	if keys == nil {
		return nil, nil
	}
	missing := slices.Clone(keys)
	for record, err := range source.Records(ctx, finding.Query{Sites: keys, NoFindings: true}) {
		if err != nil {
			return nil, err
		}
		site := record.Site
		missing = slices.DeleteFunc(missing, func(key string) bool { return key == site.Key })
		switch {
		case site.DuplicateOf != "":
			a.note("%s has no findings of its own: it is a duplicate of %s.", site.Key, site.DuplicateOf)
		case site.State == finding.Duplicate, site.State == finding.Withheld, site.State == finding.Pending:
			a.note("%s has no findings: its state is %s.", site.Key, site.State)
		}
	}
	if len(missing) == 0 {
		return keys, nil
	}
	var listed []string
	for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
		if err != nil {
			return nil, err
		}
		listed = append(listed, record.Site.Key)
	}
	return nil, badinput.Errorf("the wave does not list %s%s", missing[0], badinput.Hint(missing[0], listed))
}

var findingsInBrief = document.List[finding.Finding]{
	Columns: []string{"site", "check", "page", "status", "value", "reason", "detail"},
	Row: func(f finding.Finding) []document.Cell {
		const decimals = 3
		value := document.Optional(f.Value, func(v float64) document.Cell { return document.Number(rubrics.Round(v, decimals), -1) })
		return []document.Cell{
			document.Text(f.Site), document.Text(f.Check), document.Text(pageInBrief(f)), document.Text(f.Status),
			value, document.Text(f.Reason), document.Text(f.Detail),
		}
	},
}

// pageInBrief names a finding's page by its path, or else by its role.
func pageInBrief(f finding.Finding) string {
	page, err := url.Parse(f.Page)
	switch {
	case f.Role == finding.RoleSite:
		return ""
	case f.Role == finding.RoleHome, f.Page == "":
		return string(f.Role)
	case err != nil:
		return f.Page
	}
	return page.RequestURI()
}

var findingsInFull = document.List[finding.Finding]{
	Columns: []string{"site", "check", "revision", "role", "page", "status", "value", "reason", "confidence", "detail", "quote", "evidence"},
	Row: func(f finding.Finding) []document.Cell {
		value := document.Optional(f.Value, func(v float64) document.Cell { return document.Number(v, -1) })
		return []document.Cell{
			document.Text(f.Site), document.Text(f.Check), document.Int(f.Revision), document.Text(f.Role), document.Text(f.Page), document.Text(f.Status),
			value, document.Text(f.Reason), document.Text(f.Confidence), document.Text(f.Detail), document.Text(f.Quote), document.Text(f.Evidence),
		}
	},
}
