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

// proseWidth is the terminal column at which running text wraps.
const proseWidth = 96

// Write writes the document as plain text, for a terminal.
func (d Document) Write(w io.Writer) error {
	out := bufio.NewWriter(w) // it keeps its first error, which Flush reports
	for i, block := range d {
		if i > 0 && !isSectionHeading(d[i-1]) {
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

func isSectionHeading(block Block) bool {
	heading, ok := block.(Heading)
	return ok && heading.Level > titleLevel
}

// wrap breaks text into lines between words. A word that is longer than a line gets a line of its own.
func wrap(text, firstIndent, indent string) string {
	var out strings.Builder
	line := firstIndent
	for i, word := range strings.Fields(safetext.Line(text)) {
		switch {
		case i == 0:
			line += word
		case uniseg.StringWidth(line+" "+word) > proseWidth:
			out.WriteString(line + "\n")
			line = indent + word
		default:
			line += " " + word
		}
	}
	return out.String() + line + "\n"
}

// writeAligned writes a table whose columns are padded with spaces.
func writeAligned(out *bufio.Writer, indent string, names []string, rows iter.Seq[[]Cell]) {
	writeRow := func(row []Cell, columns []column) {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = columns[i].pad(safetext.Line(cell.shown))
		}
		line := indent + strings.Join(cells, "  ")
		out.WriteString(strings.TrimRight(line, " ") + "\n")
	}
	writeHeader := func(header []Cell, columns []column) {
		writeRow(header, columns)
		underlines := make([]Cell, len(columns))
		for i, c := range columns {
			underlines[i] = Text(strings.Repeat("─", c.width))
		}
		writeRow(underlines, columns)
	}
	layOut(names, rows, writeHeader, writeRow)
}

// pad fills text to the column's width.
func (c column) pad(text string) string {
	padding := strings.Repeat(" ", max(0, c.width-uniseg.StringWidth(text)))
	if c.alignRight {
		return padding + text
	}
	return text + padding
}
