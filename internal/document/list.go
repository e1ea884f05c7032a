package document

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"io"
	"iter"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// List writes items of one type as they arrive, so that a long list needs no memory.
// JSON is an array of the items themselves; the other formats are a table.
type List[T any] struct {
	Columns []string
	Row     func(T) []Cell

	// Fill may be nil. It writes the cells that Row returns into a row that the caller has, which spares a long CSV an allocation a row.
	Fill func(row []Cell, item T)
}

// Write writes the items, stopping at the first error among them.
func (l List[T]) Write(w io.Writer, format Format, items iter.Seq2[T, error]) error {
	var itemErr error
	values := func(yield func(T) bool) {
		for item, err := range items {
			if err != nil {
				itemErr = err
				return
			}
			if !yield(item) {
				return
			}
		}
	}
	rowOf := l.Row
	if format == CSV && l.Fill != nil {
		reused := make([]Cell, len(l.Columns)) // CSV alone is done with each row before it asks for the next
		rowOf = func(item T) []Cell {
			l.Fill(reused, item)
			return reused
		}
	}
	rows := func(yield func([]Cell) bool) {
		for item := range values {
			if !yield(rowOf(item)) {
				return
			}
		}
	}

	// The buffer is not flushed after an error, since a header alone would look like an empty result.
	out := bufio.NewWriterSize(w, 64<<10)
	var writeErr error
	switch format {
	case JSON:
		writeErr = writeArray(out, values)
	case CSV:
		// Given a *bufio.Writer, encoding/csv would adopt it as its own buffer and flush it. The wrapper hides the type.
		writeErr = writeCSV(struct{ io.Writer }{out}, l.Columns, rows)
	case Markdown:
		writeMarkdownTable(out, l.Columns, rows)
	default:
		writeAligned(out, "", l.Columns, rows)
	}

	if itemErr != nil {
		return itemErr
	}
	if writeErr != nil {
		return writeErr
	}
	return out.Flush()
}

// WriteSlice writes items that are already in memory.
func (l List[T]) WriteSlice(w io.Writer, format Format, items []T) error {
	return l.Write(w, format, func(yield func(T, error) bool) {
		for _, item := range items {
			if !yield(item, nil) {
				return
			}
		}
	})
}

// Table returns the items as a table to put in a [Document].
func (l List[T]) Table(items []T) Table {
	table := Table{Columns: l.Columns}
	for _, item := range items {
		table.Add(l.Row(item)...)
	}
	return table
}

// writeArray writes a JSON array with one item on each line.
func writeArray[T any](out *bufio.Writer, items iter.Seq[T]) error {
	out.WriteString("[")
	empty := true
	for item := range items {
		line, err := json.Marshal(item)
		if err != nil {
			return err
		}
		if !empty {
			out.WriteString(",")
		}
		empty = false
		out.WriteString("\n  ")
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	if !empty {
		out.WriteString("\n")
	}
	out.WriteString("]\n")
	return nil
}

// writeCSV guards every cell of text, so that a spreadsheet does not run it as a formula.
func writeCSV(w io.Writer, names []string, rows iter.Seq[[]Cell]) error {
	out := csv.NewWriter(w)
	record := make([]string, len(names))
	for i, name := range names {
		record[i] = safetext.GuardCell(safetext.Line(name))
	}
	if err := out.Write(record); err != nil {
		return err
	}
	for row := range rows {
		for i, cell := range row {
			record[i] = cell.exact
			if !cell.number {
				record[i] = safetext.GuardCell(safetext.Line(cell.exact))
			}
		}
		if err := out.Write(record); err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}
