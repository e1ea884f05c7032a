package datasets

import (
	"bufio"
	"encoding/csv"
	"errors"
	"os"

	"github.com/sitewave-project/sitewave/internal/columns"
)

// tableWriter writes one of a draft's CSV files. An error in writing a row is returned by close.
type tableWriter[Row any] struct {
	table columns.Table[Row]
	draft draft
	file  *os.File
	csv   *csv.Writer
	cells []string // reused for every row
	rows  int
}

// createTable creates a table's file and writes its header.
func createTable[Row any](d draft, table columns.Table[Row]) (*tableWriter[Row], error) {
	file, err := d.root.Create(csvFile(table.Name))
	if err != nil {
		return nil, err
	}
	w := &tableWriter[Row]{
		table: table,
		draft: d,
		file:  file,
		csv:   csv.NewWriter(bufio.NewWriterSize(file, bufferBytes)),
		cells: make([]string, len(table.Columns)),
	}
	_ = w.csv.Write(table.Names())
	return w, nil
}

func (w *tableWriter[Row]) add(row *Row) {
	for i := range w.table.Columns {
		w.cells[i] = w.table.Columns[i].FormatCSV(row)
	}
	_ = w.csv.Write(w.cells)
	w.rows++
}

// close finishes the file, and records its number of rows for release.json.
func (w *tableWriter[Row]) close() error {
	w.draft.contents.Rows[w.table.Name] = w.rows
	w.csv.Flush()
	return errors.Join(w.csv.Error(), w.file.Close())
}
