package sheet

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/internal/table"
	"github.com/sitewave-project/sitewave/waves"
)

func (r *reader) readRows(ctx context.Context) error {
	cells := make([]cell, len(r.sheet.columns))
	for line, err := range r.file.Rows() {
		if err != nil {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := r.readRow(line, cells); err != nil {
			return err
		}
	}
	if r.rowsLeftOut > maxRowWarnings {
		r.sheet.warn("%d more rows were left out", r.rowsLeftOut-maxRowWarnings)
	}
	return nil
}

// readRow adds one row of the file to the sheet. It overwrites cells, which has room for each of the sheet's columns.
func (r *reader) readRow(line table.Row, cells []cell) error {
	if err := r.refuseUnheadedCells(line); err != nil {
		return err
	}
	if line.Cell(r.file.Key) == "" {
		r.leaveOut(line, "has no site")
		return nil
	}
	row, err := r.readSite(line)
	if err != nil {
		return err
	}
	if err := r.readCells(line, cells); err != nil {
		return err
	}

	index, repeated := r.sheet.indexOf[row.Key]
	if !repeated {
		r.sheet.add(row, cells)
		return nil
	}
	earlier := r.sheet.Rows[index].Number
	if !r.sheet.holdsAt(index, row, cells) {
		return r.file.Errorf(line, "%s is also in row %d, with other cells; keep one row for each site", row.Key, earlier)
	}
	r.leaveOut(line, fmt.Sprintf("repeats row %d", earlier))
	return nil
}

// refuseUnheadedCells catches a row whose cells have shifted, as they do when a decimal comma is not quoted.
func (r *reader) refuseUnheadedCells(line table.Row) error {
	const advice = "name or remove the column, and quote any cell that holds the separator"
	for index, text := range line.Cells {
		unheaded := index >= len(r.file.Header.Cells) || slices.Contains(r.unheadedColumns, index)
		if unheaded && text != "" {
			return r.file.Errorf(line, "column %d has no heading, but holds %s; %s", index+1, quote(text), advice)
		}
	}
	return nil
}

// readSite reads the cells that describe a row's site.
func (r *reader) readSite(line table.Row) (Row, error) {
	key, err := waves.Key(line.Cell(r.file.Key))
	if err != nil {
		return Row{}, r.file.Errorf(line, "column %s: %v", r.file.Header.Cell(r.file.Key), err)
	}
	cohort := table.CleanText(safetext.UnguardCell(line.Cell(r.cohortColumn)))
	if len(cohort) > maxCohortBytes {
		return Row{}, r.file.Errorf(line, "column cohort: %s is longer than %d bytes", quote(cohort), maxCohortBytes)
	}
	confidence, err := readConfidence(line.Cell(r.confidenceColumn))
	if err != nil {
		return Row{}, r.file.Errorf(line, "column confidence: %v", err)
	}
	// The strings are cloned so that the rest of the line can be freed.
	return Row{Number: line.Number, Key: strings.Clone(key), Cohort: strings.Clone(cohort), Confidence: confidence}, nil
}

// readCells reads a row's findings into cells.
func (r *reader) readCells(line table.Row, cells []cell) error {
	for i, column := range r.sheet.columns {
		text := line.Cell(column.index)
		content, err := readCell(text)
		if content.kind == numberCell {
			err = r.marks.note(text, line.Number)
		}
		if err != nil {
			return r.file.Errorf(line, "column %s: %v", column.check.ID, err)
		}
		cells[i] = content
	}
	return nil
}

func (r *reader) leaveOut(line table.Row, why string) {
	r.rowsLeftOut++
	if r.rowsLeftOut <= maxRowWarnings {
		r.sheet.warn("row %d %s, and was left out", line.Number, why)
	}
}

func (s *Sheet) add(row Row, cells []cell) {
	s.indexOf[row.Key] = len(s.Rows)
	s.Rows = append(s.Rows, row)
	for i, column := range s.columns {
		column.add(cells[i])
	}
}

// holdsAt reports whether the row at an index says the same as the given row and cells.
func (s *Sheet) holdsAt(index int, row Row, cells []cell) bool {
	if held := s.Rows[index]; held.Cohort != row.Cohort || held.Confidence != row.Confidence {
		return false
	}
	for i, column := range s.columns {
		if column.cellAt(index) != cells[i] {
			return false
		}
	}
	return true
}
