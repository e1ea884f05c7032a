package columns

import "github.com/sitewave-project/sitewave/internal/document"

// List returns the table as a command prints it, with every figure exact.
func (t Table[Row]) List() document.List[Row] {
	return document.List[Row]{
		Columns: t.Names(),
		Row: func(row Row) []document.Cell {
			cells := make([]document.Cell, len(t.Columns))
			for i := range t.Columns {
				cells[i] = t.Columns[i].Cell(&row)
			}
			return cells
		},
	}
}

// Cell returns the field as a cell of a printed table.
func (c Column[Row]) Cell(row *Row) document.Cell {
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
