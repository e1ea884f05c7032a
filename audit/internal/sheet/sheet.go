// Package sheet reads a user's table of findings: a CSV, TSV or xlsx file with a row for each site
// and a column for each check.
package sheet

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/internal/table"
	"github.com/sitewave-project/sitewave/waves"
)

// The limits of a sheet, besides [table.MaxRows].
const (
	maxColumns     = 1000
	maxRowWarnings = 10
	maxCohortBytes = 200
	maxQuoteLength = 60 // of a cell that a message repeats
)

// Sheet is a table of findings. It is read whole, so that a bad cell is met before anything is written.
type Sheet struct {
	Name     string // how messages refer to the table
	File     string // the file's name without its folder, for provenance
	Rows     []Row  // one for each site, in the order of the file
	Warnings []string

	indexOf        map[string]int // from a site's key to its index in Rows
	columns        []*column      // in the order of their checks' ids
	describesSites bool           // there is a cohort or a confidence column
}

// Row is what a sheet says of one site, besides its findings.
type Row struct {
	Number     int // in the file
	Key        string
	Cohort     string
	Confidence finding.Confidence
}

// Read reads the table at path. A column may be headed by the id of one of the built-in checks, or by x.NAME.
// The vertical is that of the run to be made, and a check of another vertical gets a warning.
func Read(ctx context.Context, path string, builtin []finding.Check, vertical finding.Vertical) (*Sheet, error) {
	file, err := table.Open(path, table.Layout{
		KeyNames:     []string{"site", "domain", "url", "website", "host"},
		IsKey:        isSiteKey,
		ExactNumbers: true,
	})
	if err != nil {
		return nil, err
	}
	defer file.Close()

	sheet := &Sheet{Name: file.Name, File: safetext.Line(filepath.Base(path)), indexOf: map[string]int{}}
	r := &reader{sheet: sheet, file: file, cohortColumn: noColumn, confidenceColumn: noColumn}
	if err := r.readHeader(builtin, vertical); err != nil {
		return nil, err
	}
	if err := r.readRows(ctx); err != nil {
		return nil, err
	}
	if len(sheet.Rows) == 0 {
		return nil, badinput.Errorf("%s has no row with a site", sheet.Name)
	}
	return sheet, nil
}

func isSiteKey(cell string) bool {
	_, err := waves.Key(cell)
	return err == nil
}

// noColumn is the index of a column that the file lacks. Its cells read as empty.
const noColumn = -1

// reader holds what is needed only while a sheet is being read.
type reader struct {
	sheet *Sheet
	file  *table.Table

	cohortColumn     int
	confidenceColumn int
	unheadedColumns  []int

	rowsLeftOut int
	marks       decimalMarks
}

// Checks describes the checks that the sheet has columns for, in the order of their ids.
func (s *Sheet) Checks() []finding.Check {
	checks := make([]finding.Check, len(s.columns))
	for i, column := range s.columns {
		checks[i] = column.check
	}
	return checks
}

// AppendFindings appends a site's findings, one for each of [Sheet.Checks]. A site that has no row gets skips.
func (s *Sheet) AppendFindings(findings []finding.Finding, key string) []finding.Finding {
	index, hasRow := s.indexOf[key]
	for _, column := range s.columns {
		content := cell{kind: skipCell}
		if hasRow {
			content = column.cellAt(index)
		}
		findings = append(findings, content.finding(column.check))
	}
	return findings
}

func (s *Sheet) warn(format string, args ...any) {
	s.Warnings = append(s.Warnings, s.Name+": "+fmt.Sprintf(format, args...))
}

// quote shortens a cell and puts it in quotation marks, for a message.
func quote(text string) string {
	return fmt.Sprintf("%q", safetext.Clip(text, maxQuoteLength))
}
