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

	"github.com/sitewave-project/sitewave/internal/safetext"
)

const bufferBytes = 64 << 10

type table[Row any] struct {
	name, about string
	columns     []column[Row]
}

func (t *table[Row]) file() string { return t.name + ".csv" }

func (t *table[Row]) in(d *Dataset) Table {
	described := Table{Name: t.name, Path: d.path(t.file()), Description: t.about}
	for _, c := range t.columns {
		described.Columns = append(described.Columns, c.Column)
	}
	return described
}

// rowWriter writes a table, and keeps its first error for close.
type rowWriter[Row any] struct {
	*table[Row]
	into  *Dataset
	file  *os.File
	out   *csv.Writer
	cells []string
	rows  int
}

func (t *table[Row]) create(d *Dataset) (*rowWriter[Row], error) {
	file, err := d.root.Create(t.file())
	if err != nil {
		return nil, err
	}
	w := &rowWriter[Row]{table: t, into: d, file: file, out: csv.NewWriter(bufio.NewWriterSize(file, bufferBytes))}
	for _, c := range t.columns {
		w.cells = append(w.cells, c.Name)
	}
	_ = w.out.Write(w.cells)
	return w, nil
}

func (w *rowWriter[Row]) add(row *Row) {
	for i, c := range w.columns {
		w.cells[i] = c.write(row)
	}
	_ = w.out.Write(w.cells)
	w.rows++
}

func (w *rowWriter[Row]) close() error {
	w.into.contents.Rows[w.name] = w.rows
	w.out.Flush()
	return errors.Join(w.out.Error(), w.file.Close())
}

// rowReader reads a table one row ahead, so that tables in the order of the sites can be read side by side.
type rowReader[Row any] struct {
	*table[Row]
	from   *Dataset
	file   *os.File
	in     *csv.Reader
	places []int    // of each column among the cells
	cells  []string // the next row; nil at the end
	rows   int
}

func (t *table[Row]) open(d *Dataset) (*rowReader[Row], error) {
	file, err := d.open(t.file())
	if err != nil {
		return nil, err
	}
	buffered := bufio.NewReaderSize(file, bufferBytes)
	if start, _ := buffered.Peek(len(byteOrderMark)); string(start) == byteOrderMark {
		_, _ = buffered.Discard(len(start)) // it has been read already
	}
	r := &rowReader[Row]{table: t, from: d, file: file, in: csv.NewReader(buffered)}
	r.in.ReuseRecord = true
	if err := r.readHeader(); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return r, nil
}

func (r *rowReader[Row]) readHeader() error {
	header, err := r.in.Read()
	if err != nil && !errors.Is(err, io.EOF) {
		return r.from.damaged(r.table.file(), "%w", err)
	}
	for _, c := range r.columns {
		place := slices.Index(header, c.Name)
		if place < 0 {
			return r.from.damaged(r.table.file(), "its first line, which should be names between commas, has no column %q", c.Name)
		}
		r.places = append(r.places, place)
	}
	return r.advance()
}

func (r *rowReader[Row]) advance() (err error) {
	r.cells, err = r.in.Read()
	switch want := r.from.contents.Rows[r.name]; {
	case err == nil:
		r.rows++
		return nil
	case !errors.Is(err, io.EOF):
		return r.from.damaged(r.table.file(), "%w", err)
	case r.rows != want:
		return r.from.damaged(r.table.file(), "it has %d rows, not %d", r.rows, want)
	}
	r.cells = nil
	return nil
}

// peek returns a text cell of the next row, by its column's index.
func (r *rowReader[Row]) peek(column int) string {
	return safetext.UnguardCell(r.cells[r.places[column]])
}

// take reads the next row into an empty one.
func (r *rowReader[Row]) take(row *Row) error {
	for i, c := range r.columns {
		cell := r.cells[r.places[i]]
		if err := c.read(row, cell); err != nil {
			return r.errorf("%s %w, not %q", c.Name, err, safetext.Clip(cell, 60))
		}
	}
	return r.advance()
}

func (r *rowReader[Row]) errorf(format string, args ...any) error {
	line, _ := r.in.FieldPos(0)
	return r.from.damaged(r.table.file(), "line %d: %w", line, fmt.Errorf(format, args...))
}

// rows streams a whole table, and ends after the first error.
func (t *table[Row]) rows(d *Dataset) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		r, err := t.open(d)
		if err == nil {
			defer r.file.Close()
		}
		for err == nil && r.cells != nil {
			var row Row
			if err = r.take(&row); err == nil && !yield(row, nil) {
				return
			}
		}
		if err != nil {
			yield(*new(Row), err)
		}
	}
}
