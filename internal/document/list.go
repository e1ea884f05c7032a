package document

import (
	"bufio"
	"cmp"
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
}

// Write writes the items, stopping at the first error among them.
func (l List[T]) Write(w io.Writer, format Format, items iter.Seq2[T, error]) error {
	// Nothing reaches w when the first item is an error: half a header would look like a result.
	out := bufio.NewWriterSize(w, 64<<10)
	var failure error
	values := func(yield func(T) bool) {
		for item, err := range items {
			if failure = err; err != nil || !yield(item) {
				return
			}
		}
	}
	rows := func(yield func([]Cell) bool) {
		values(func(item T) bool { return yield(l.Row(item)) })
	}
	var err error
	switch format {
	case JSON:
		err = writeArray(out, values)
	case CSV:
		err = writeCSV(struct{ io.Writer }{out}, l.Columns, rows) // hidden, or csv would flush out as its own buffer
	case Markdown:
		writePiped(out, l.Columns, rows)
	default:
		writeAligned(out, "", l.Columns, rows)
	}
	if err := cmp.Or(failure, err); err != nil {
		return err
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

func writeArray[T any](out *bufio.Writer, items iter.Seq[T]) error {
	out.WriteString("[")
	before, end := "\n  ", "]\n"
	for item := range items {
		line, err := json.Marshal(item)
		if err != nil {
			return err
		}
		out.WriteString(before)
		if _, err := out.Write(line); err != nil {
			return err
		}
		before, end = ",\n  ", "\n]\n"
	}
	out.WriteString(end)
	return nil
}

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
			if record[i] = cell.exact; !cell.number {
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
