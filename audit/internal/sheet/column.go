package sheet

import "github.com/sitewave-project/sitewave/audit/finding"

// column holds one check's cells. A cell takes one byte, or nine in a column that has numbers.
type column struct {
	check   finding.Check
	index   int // among the file's columns
	kinds   []cellKind
	numbers []float64 // ends with the last cell that is a number
}

func (c *column) add(content cell) {
	if content.kind == numberCell {
		padding := make([]float64, len(c.kinds)-len(c.numbers))
		c.numbers = append(c.numbers, padding...)
		c.numbers = append(c.numbers, content.number)
	}
	c.kinds = append(c.kinds, content.kind)
}

// cellAt returns the cell of the site at an index of [Sheet.Rows].
func (c *column) cellAt(index int) cell {
	content := cell{kind: c.kinds[index]}
	if content.kind == numberCell {
		content.number = c.numbers[index]
	}
	return content
}
