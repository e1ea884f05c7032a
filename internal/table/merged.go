package table

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"io/fs"
	"path"
	"regexp"
	"strings"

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

// sheetPaths returns where in the archive each sheet is, by its name.
func sheetPaths(archive *zip.Reader, book *excelize.File) (map[string]string, error) {
	content, err := fs.ReadFile(archive, "xl/_rels/workbook.xml.rels")
	if err != nil {
		return nil, err
	}
	var parts struct {
		Relationship []struct {
			ID     string `xml:"Id,attr"`
			Target string `xml:"Target,attr"`
		}
	}
	if err := xml.Unmarshal(content, &parts); err != nil {
		return nil, err
	}

	byID := map[string]string{}
	for _, part := range parts.Relationship {
		target, isAbsolute := strings.CutPrefix(part.Target, "/")
		if !isAbsolute {
			target = path.Join("xl", target)
		}
		byID[part.ID] = target
	}
	byName := map[string]string{}
	for _, sheet := range book.WorkBook.Sheets.Sheet {
		byName[sheet.Name] = byID[sheet.ID]
	}
	return byName, nil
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
