package document

import (
	"iter"

	"github.com/rivo/uniseg"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// measuredRows is how many rows decide a table's column widths, so that a longer table can be streamed.
const measuredRows = 5000

// column is the layout of one column of a table.
type column struct {
	width      int
	alignRight bool // every cell is a number or empty
}

// rowWriter writes one row of a table in some format.
type rowWriter func(row []Cell, columns []column)

// layOut measures the columns from the first rows. It then calls writeHeader once, and writeRow for every row.
func layOut(names []string, rows iter.Seq[[]Cell], writeHeader, writeRow rowWriter) {
	header := make([]Cell, len(names))
	for i, name := range names {
		header[i] = Text(name)
	}

	var buffered [][]Cell
	var columns []column
	flush := func() {
		columns = measure(header, buffered)
		writeHeader(header, columns)
		for _, row := range buffered {
			writeRow(row, columns)
		}
	}

	for row := range rows {
		if columns != nil {
			writeRow(row, columns)
			continue
		}
		buffered = append(buffered, row)
		if len(buffered) == measuredRows {
			flush()
		}
	}
	if columns == nil {
		flush()
	}
}

func measure(header []Cell, rows [][]Cell) []column {
	columns := make([]column, len(header))
	for i := range columns {
		c := column{width: header[i].width(), alignRight: len(rows) > 0}
		for _, row := range rows {
			cell := row[i]
			c.width = max(c.width, cell.width())
			if !cell.number && cell.shown != "" {
				c.alignRight = false
			}
		}
		columns[i] = c
	}
	return columns
}

// width is how many terminal columns the cell takes.
func (c Cell) width() int { return uniseg.StringWidth(safetext.Line(c.shown)) }
