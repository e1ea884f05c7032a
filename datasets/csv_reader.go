package datasets

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/sitewave-project/sitewave/internal/columns"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

const (
	bufferBytes      = 64 << 10
	quotedCellLength = 60 // the most characters of a bad cell that an error shows
)

// tableReader reads one of a release's CSV files. It stays one row ahead, so that a caller can look at a row
// before parsing it. It finds the columns by name, and ignores those that it does not know.
type tableReader[Row any] struct {
	table     columns.Table[Row]
	dataset   *Dataset
	file      *os.File
	csv       *csv.Reader
	positions []int    // for each column of the table, its position in the file
	next      []string // the cells of the next row; nil at the end
	rows      int      // how many have been read, with the next
}

// openTable opens a table's file and reads its header. The caller closes the reader.
func openTable[Row any](d *Dataset, table columns.Table[Row]) (*tableReader[Row], error) {
	file, err := d.open(csvFile(table.Name))
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(file, bufferBytes)
	skipByteOrderMark(buffered)

	r := &tableReader[Row]{table: table, dataset: d, file: file, csv: csv.NewReader(buffered)}
	r.csv.ReuseRecord = true
	if err := r.readHeader(); err != nil {
		return nil, errors.Join(err, r.close())
	}
	return r, nil
}

func skipByteOrderMark(in *bufio.Reader) {
	start, _ := in.Peek(len(byteOrderMark)) // a shorter file has no mark, and the CSV reader meets any other error again
	if string(start) == byteOrderMark {
		_, _ = in.Discard(len(start)) // bytes that were peeked can always be discarded
	}
}

func (r *tableReader[Row]) close() error { return r.file.Close() }

func (r *tableReader[Row]) readHeader() error {
	header, err := r.csv.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		return r.damaged("%w", err)
	}
	for _, name := range r.table.Names() {
		position := slices.Index(header, name)
		if position < 0 {
			return r.damaged("its first line, which should be names between commas, has no column %q", name)
		}
		r.positions = append(r.positions, position)
	}
	return r.advance()
}

func (r *tableReader[Row]) atEnd() bool { return r.next == nil }

// advance moves on by one row. At the end of the file it checks the number of rows against release.json.
func (r *tableReader[Row]) advance() error {
	cells, err := r.csv.Read()
	if err == nil {
		r.next = cells
		r.rows++
		return nil
	}

	r.next = nil
	if !errors.Is(err, io.EOF) {
		return r.damaged("%w", err)
	}
	if want := r.dataset.contents.Rows[r.table.Name]; r.rows != want {
		return r.damaged("it has %d rows, not %d", r.rows, want)
	}
	return nil
}

// peek returns a text cell of the next row, by its column's index in the table.
func (r *tableReader[Row]) peek(column int) string {
	return safetext.UnguardCell(r.next[r.positions[column]])
}

// read parses the next row and advances.
func (r *tableReader[Row]) read(row *Row) error {
	for i := range r.table.Columns {
		column := &r.table.Columns[i]
		cell := r.next[r.positions[i]]
		if err := column.ParseCSV(row, cell); err != nil {
			return r.damagedRow("%s %w, not %q", column.Name, err, safetext.Clip(cell, quotedCellLength))
		}
	}
	return r.advance()
}

func (r *tableReader[Row]) damaged(format string, args ...any) error {
	return r.dataset.damaged(csvFile(r.table.Name), format, args...)
}

// damagedRow returns an error that gives the line of the next row.
func (r *tableReader[Row]) damagedRow(format string, args ...any) error {
	line, _ := r.csv.FieldPos(0)
	return r.damaged("line %d: %w", line, fmt.Errorf(format, args...))
}

// readTable streams a whole table. It ends after the first error.
func readTable[Row any](d *Dataset, table columns.Table[Row]) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var none Row
		r, err := openTable(d, table)
		if err != nil {
			yield(none, err)
			return
		}
		defer r.close()

		for !r.atEnd() {
			var row Row
			if err := r.read(&row); err != nil {
				yield(none, err)
				return
			}
			if !yield(row, nil) {
				return
			}
		}
	}
}
