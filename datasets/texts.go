package datasets

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/internal/withheld"
)

// Release describes the release for its methodology, so that a report on it reads as its README does.
func (d *Dataset) Release() report.Release {
	m := d.Meta()
	return report.Release{
		Title: m.Title, Version: m.Version, Authors: m.cited(), Date: m.Date, URL: m.URL, DOI: m.DOI,
		Contact: cmp.Or(m.Contact, d.Wave().Contact), Description: m.Description, Changes: d.changelog(3, false),
	}
}

func (m Meta) cited() []string {
	var names []string
	for _, author := range m.Authors {
		names = append(names, author.cited())
	}
	return names
}

// texts gives the files that state figures in words, by name.
func (d *Dataset) texts(ctx context.Context) (map[string]string, error) {
	readme, err := report.Methodology(ctx, d, d.Release())
	if err != nil {
		return nil, err
	}
	readme.Add(d.dictionary()...)
	var changelog document.Document
	changelog.Title("Changelog")
	changelog.Add(d.changelog(2, true)...)

	var readmeText, changelogText strings.Builder
	err = cmp.Or(readme.WriteMarkdown(&readmeText), changelog.WriteMarkdown(&changelogText))
	return map[string]string{readmeFile: readmeText.String(), changelogFile: changelogText.String()}, err
}

func (d *Dataset) dictionary() (text document.Document) {
	text.Section("Checking this release")
	text.Say("The first command checks the files. The second also recomputes every score and headline from the rows. " +
		"Every Sitewave command that only reads takes this folder in place of a run, as the third does.")
	text.Add(document.Code{"sha256sum -c " + sumsFile, "sitewave verify .", "sitewave sensitivity ."})

	text.Section("Data dictionary")
	files := document.Table{Columns: []string{"file", "holds"}}
	for _, file := range [][2]string{
		{summaryFile, "The headline figures, unrounded."},
		{"rubrics/", "Each rubric's file, with its weights and rules."},
		{lockFile, "A manifest with which to crawl the same sites and pages again."},
		{releaseFile, "The wave's settings and provenance, a description of each check, and the changelog as data."},
		{packageFile + ", " + croissantFile, "Descriptions of the tables for programs."},
		{citationFile + ", " + zenodoFile, "The citation, for reference managers and for Zenodo."},
	} {
		files.Add(document.Text(file[0]), document.Text(file[1]))
	}
	text.Add(files)
	text.Say("The tables are CSV in UTF-8, and an empty cell is null. Objects and arrays are JSON. A text cell that begins with =, +, - or @, "+
		"after any apostrophes and spaces, has one apostrophe put before it, so that a spreadsheet does not run it. "+
		"Where a row would name a withheld site, it says %s. The release holds no page bodies, quoted page text or requests.", withheld.Placeholder)
	for _, table := range d.Tables() {
		columns := document.Table{Columns: []string{"column", "type", "meaning"}}
		for _, c := range table.Columns {
			columns.Add(document.Text(c.Name), document.Text(c.Type), document.Text(c.Description))
		}
		text.Add(document.Heading{Level: 3, Text: table.Name + ".csv"})
		text.Say("%s Rows: %d.", table.Description, d.contents.Rows[table.Name])
		text.Add(columns)
	}
	return text
}

const (
	licenceID    = "CC-BY-4.0"
	licenceTitle = "Creative Commons Attribution 4.0 International"
	licenceURL   = "https://creativecommons.org/licenses/by/4.0/"
)

func (d *Dataset) licence() string {
	m := d.Meta()
	return fmt.Sprintf(`%s, version %s
by %s

This dataset is licensed under the %s
licence (SPDX: %s). You may share and adapt it for any purpose, provided
that you credit its authors, link to the licence and say what you changed. It comes
with no warranty. %s says how to cite it.

Summary:    %s
Legal code: %[7]slegalcode

The licence covers the measurements, scores and text in this folder. It grants no
rights in the audited sites' content, names or marks. A rubric that reconstructs a
published method credits its source in its own file.
`, safetext.Line(m.Title), safetext.Line(m.Version), safetext.Line(strings.Join(m.cited(), "; ")), licenceTitle, licenceID, citationFile, licenceURL)
}
