package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"errors"
	"io"
	"regexp"

	"github.com/xuri/excelize/v2"
)

// mergedCell is a cell that spans several rows. A workbook stores its text in the first alone.
type mergedCell struct {
	column  int // from 0
	lastRow int
	text    string
}

// mergedCells holds a sheet's merged cells by their first row.
type mergedCells map[int][]mergedCell

var mergeTag = regexp.MustCompile(`^(?:\w+:)?mergeCell\s[^>]*\bref=["'](\w+):(\w+)`)

// readMergedCells streams a sheet's XML. The library's own way holds every cell of the sheet in memory.
func readMergedCells(archive *zip.Reader, sheetPath string) (mergedCells, error) {
	file, err := archive.Open(sheetPath)
	if err != nil {
		return nil, err
	}
	defer file.Close()

	merged := mergedCells{}
	tags := bufio.NewReader(file)
	for {
		tag, err := tags.ReadSlice('<')
		if errors.Is(err, io.EOF) {
			return merged, nil
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return nil, err
		}
		if !bytes.Contains(tag, []byte("mergeCell")) {
			continue
		}
		if match := mergeTag.FindSubmatch(tag); match != nil {
			if err := merged.add(string(match[1]), string(match[2])); err != nil {
				return nil, err
			}
		}
	}
}

// add notes a range from one cell to another, such as B2 and B9.
func (m mergedCells) add(first, last string) error {
	column, firstRow, err := excelize.CellNameToCoordinates(first)
	if err != nil {
		return err
	}
	_, lastRow, err := excelize.CellNameToCoordinates(last)
	if err != nil {
		return err
	}
	if lastRow > firstRow {
		m[firstRow] = append(m[firstRow], mergedCell{column: column - 1, lastRow: lastRow})
	}
	return nil
}

// mergeFiller repeats each merged cell's text in its later rows.
type mergeFiller struct {
	merged mergedCells
	open   map[int]mergedCell // by column, those that have begun
}

// fill takes the tidy cells of each row in turn. An empty row stays empty.
func (f mergeFiller) fill(row Row) []string {
	cells := row.Cells
	if len(cells) == 0 {
		return cells
	}
	for column, cell := range f.open {
		if row.Number > cell.lastRow {
			delete(f.open, column)
			continue
		}
		for len(cells) <= column {
			cells = append(cells, "")
		}
		cells[column] = cell.text
	}

	for _, cell := range f.merged[row.Number] {
		cell.text = row.Cell(cell.column)
		if cell.text != "" {
			f.open[cell.column] = cell
		}
	}
	return cells
}
