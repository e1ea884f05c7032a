package columns

import "github.com/sitewave-project/sitewave/internal/document"

// List returns the table as a command prints it, with every figure exact. The list is not safe for concurrent use.
func (t Table[Row]) List() document.List[Row] {
	current := new(Row) // the columns need a pointer, and one to each row would cost an allocation
	fill := func(cells []document.Cell, row Row) {
		*current = row
		for i := range t.Columns {
			cells[i] = t.Columns[i].cell(current)
		}
	}
	return document.List[Row]{
		Columns: t.Names(),
		Fill:    fill,
		Row: func(row Row) []document.Cell {
			cells := make([]document.Cell, len(t.Columns))
			fill(cells, row)
			return cells
		},
	}
}

// Cell returns the field as a cell of a printed table.
func (c Column[Row]) Cell(row *Row) document.Cell { return c.cell(row) }

// cell is [Column.Cell] without a copy of the column.
func (c *Column[Row]) cell(row *Row) document.Cell {
	if c.Type != TypeInteger && c.Type != TypeNumber && c.Type != TypeBoolean {
		return document.Text(c.format(row))
	}
	switch value := c.value(row).(type) {
	case int:
		return document.Int(value)
	case float64:
		return document.Number(value, -1)
	case bool:
		return document.Bool(value)
	default:
		return document.Undefined()
	}
}
