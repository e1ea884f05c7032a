package document

import (
	"bufio"
	"io"
	"iter"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

const (
	proseWidth = 96
	// A long table takes its columns' widths from its first rows, so that it can be streamed.
	measuredRows = 5000
)

// The bufio.Writers of this package keep their first error, which Flush reports.

// Write writes the document as plain text, for a terminal.
func (d Document) Write(w io.Writer) error {
	out := bufio.NewWriter(w)
	for i, block := range d {
		if i > 0 && !isSection(d[i-1]) {
			out.WriteString("\n")
		}
		switch b := block.(type) {
		case Heading:
			out.WriteString(safetext.Line(b.Text) + "\n")
		case Paragraph:
			out.WriteString(wrap(string(b), "", ""))
		case Bullets:
			for _, item := range b {
				out.WriteString(wrap(item, "- ", "  "))
			}
		case Code:
			for _, line := range b {
				out.WriteString("  " + safetext.Line(line) + "\n")
			}
		case Table:
			writeAligned(out, "  ", b.Columns, slices.Values(b.Rows))
		}
	}
	return out.Flush()
}

func isSection(block Block) bool {
	heading, ok := block.(Heading)
	return ok && heading.Level > 1
}

func wrap(text, firstIndent, indent string) string {
	var out strings.Builder
	line, gap := firstIndent, ""
	for word := range strings.FieldsSeq(safetext.Line(text)) {
		if gap != "" && uniseg.StringWidth(line+gap+word) > proseWidth {
			out.WriteString(line + "\n")
			line, gap = indent, ""
		}
		line, gap = line+gap+word, " "
	}
	return out.String() + line + "\n"
}

// column is how one column of a table is set.
type column struct {
	width int
	right bool
}

func measure(header []Cell, rows [][]Cell) []column {
	columns := make([]column, len(header))
	for i := range columns {
		columns[i] = column{width: uniseg.StringWidth(safetext.Line(header[i].shown)), right: len(rows) > 0}
		for _, row := range rows {
			columns[i].width = max(columns[i].width, uniseg.StringWidth(safetext.Line(row[i].shown)))
			columns[i].right = columns[i].right && (row[i].number || row[i].shown == "")
		}
	}
	return columns
}

// layOut calls start with the columns as the first rows measure them, then write with each row.
func layOut(names []string, rows iter.Seq[[]Cell], start func(header []Cell, columns []column), write func([]Cell, []column)) {
	header := make([]Cell, len(names))
	for i, name := range names {
		header[i] = Text(name)
	}
	var first [][]Cell
	var columns []column
	begin := func() {
		columns = measure(header, first)
		start(header, columns)
		for _, row := range first {
			write(row, columns)
		}
	}
	for row := range rows {
		if columns != nil {
			write(row, columns)
		} else if first = append(first, row); len(first) == measuredRows {
			begin()
		}
	}
	if columns == nil {
		begin()
	}
}

func writeAligned(out *bufio.Writer, indent string, names []string, rows iter.Seq[[]Cell]) {
	write := func(row []Cell, columns []column) {
		cells := make([]string, len(row))
		for i, cell := range row {
			text := safetext.Line(cell.shown)
			padding := strings.Repeat(" ", max(0, columns[i].width-uniseg.StringWidth(text)))
			if columns[i].right {
				cells[i] = padding + text
			} else {
				cells[i] = text + padding
			}
		}
		out.WriteString(strings.TrimRight(indent+strings.Join(cells, "  "), " ") + "\n")
	}
	layOut(names, rows, func(header []Cell, columns []column) {
		write(header, columns)
		rules := make([]Cell, len(columns))
		for i, c := range columns {
			rules[i] = Text(strings.Repeat("─", c.width))
		}
		write(rules, columns)
	}, write)
}
