// Package columns describes a table of Go structs, so that one declaration serves every form that its rows take:
// CSV cells, the descriptors of a dataset, and values in a database. Package tables declares Sitewave's tables with it.
package columns

import (
	"database/sql/driver"
	"fmt"
	"slices"
)

// Table is a named list of columns, each of which is a field of Row.
// Its methods that select columns return a copy, and panic on an unknown name, which is a mistake in the program.
type Table[Row any] struct {
	Name        string
	Description string
	Columns     []Column[Row]
}

// Names returns the names of the columns, in order.
func (t Table[Row]) Names() []string {
	names := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		names[i] = column.Name
	}
	return names
}

// Column returns the column with the given name.
func (t Table[Row]) Column(name string) Column[Row] {
	for _, column := range t.Columns {
		if column.Name == name {
			return column
		}
	}
	panic(fmt.Sprintf("columns: table %s has no column %q", t.Name, name))
}

// Only returns the table with the named columns alone, in the order given.
func (t Table[Row]) Only(names ...string) Table[Row] {
	selected := make([]Column[Row], len(names))
	for i, name := range names {
		selected[i] = t.Column(name)
	}
	t.Columns = selected
	return t
}

// Without returns the table without the named columns.
func (t Table[Row]) Without(names ...string) Table[Row] {
	removed := t.Only(names...).Names()
	return t.Where(func(column Column[Row]) bool { return !slices.Contains(removed, column.Name) })
}

// StartingWith returns the table with the named columns moved to the front.
func (t Table[Row]) StartingWith(names ...string) Table[Row] {
	t.Columns = slices.Concat(t.Only(names...).Columns, t.Without(names...).Columns)
	return t
}

// Public returns the table without its private columns.
func (t Table[Row]) Public() Table[Row] {
	return t.Where(func(column Column[Row]) bool { return !column.private })
}

// Where returns the table with the columns for which keep is true.
func (t Table[Row]) Where(keep func(Column[Row]) bool) Table[Row] {
	var kept []Column[Row]
	for _, column := range t.Columns {
		if keep(column) {
			kept = append(kept, column)
		}
	}
	t.Columns = kept
	return t
}

// AppendValues appends the database value of each column of a row. A caller that writes many rows can reuse the slice.
func (t Table[Row]) AppendValues(values []driver.Value, row *Row) []driver.Value {
	for i := range t.Columns {
		values = append(values, t.Columns[i].value(row))
	}
	return values
}

// Scan sets the row's fields from database values, which start with one for each column.
// NULL sets a field to its zero value. Fields that have no column in the table are left as they are.
func (t Table[Row]) Scan(row *Row, values []driver.Value) error {
	for i := range t.Columns {
		column := &t.Columns[i]
		if err := column.scan(row, values[i]); err != nil {
			return fmt.Errorf("column %s of %s: %w", column.Name, t.Name, err)
		}
	}
	return nil
}
