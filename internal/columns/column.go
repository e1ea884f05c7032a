package columns

import (
	"database/sql/driver"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Type is a column's type, as Table Schema names it.
type Type string

// The types. An object or an array is written as JSON.
const (
	TypeString   Type = "string"
	TypeInteger  Type = "integer"
	TypeNumber   Type = "number"
	TypeBoolean  Type = "boolean"
	TypeDatetime Type = "datetime"
	TypeObject   Type = "object"
	TypeArray    Type = "array"
)

// Column is one field of Row, with its released name and meaning.
// Each constructor takes the name, the description, and a function that returns the field's address.
type Column[Row any] struct {
	Name        string
	Type        Type
	Description string

	private    bool
	addedLater bool

	format func(*Row) string
	parse  func(*Row, string) error
	value  func(*Row) driver.Value
	scan   func(*Row, driver.Value) error
}

// Private marks a column that no dataset may hold. [Table.Public] leaves it out.
func (c Column[Row]) Private() Column[Row] {
	c.private = true
	return c
}

// AddedLater marks a column that was added after the table was first released, so that older datasets lack it.
func (c Column[Row]) AddedLater() Column[Row] {
	c.addedLater = true
	return c
}

// Required reports whether every dataset has the column, however old it is.
func (c Column[Row]) Required() bool { return !c.addedLater }

// FormatCSV returns the field as a CSV cell. Null is empty, and text is one line that no spreadsheet runs as a formula.
func (c Column[Row]) FormatCSV(row *Row) string {
	cell := c.format(row)
	if c.Type == TypeString {
		return safetext.GuardCell(safetext.Line(cell))
	}
	return cell
}

// ParseCSV sets the field from a CSV cell. Its error reads well after the column's name: "must be a whole number".
func (c Column[Row]) ParseCSV(row *Row, cell string) error {
	if c.Type == TypeString {
		cell = safetext.UnguardCell(cell)
	}
	return c.parse(row, cell)
}

// newColumn binds the conversions of a Go type to one field.
func newColumn[Row, T any](name, description string, field func(*Row) *T, codec codec[T]) Column[Row] {
	return Column[Row]{
		Name:        name,
		Type:        codec.columnType,
		Description: description,
		format:      func(row *Row) string { return codec.format(*field(row)) },
		value:       func(row *Row) driver.Value { return codec.value(*field(row)) },
		parse: func(row *Row, cell string) (err error) {
			*field(row), err = codec.parse(cell)
			return err
		},
		scan: func(row *Row, value driver.Value) (err error) {
			*field(row), err = codec.scan(value)
			return err
		},
	}
}

// Text is a column of text. The empty string is null.
func Text[Row any, T ~string](name, description string, field func(*Row) *T) Column[Row] {
	return newColumn(name, description, field, textCodec[T]())
}

// OptionalText is a column of text whose field is nil for null.
func OptionalText[Row any](name, description string, field func(*Row) **string) Column[Row] {
	return newColumn(name, description, field, optional(textCodec[string]()))
}

// Enum is a column of text whose CSV cells must be among the allowed values, which it adds to the description.
// It may be null only if the empty string is allowed.
func Enum[Row any, T ~string](name, description string, field func(*Row) *T, allowed ...T) Column[Row] {
	var words []string
	for _, word := range allowed {
		if word != "" {
			words = append(words, string(word))
		}
	}
	list := strings.Join(words, ", ")
	return newColumn(name, "One of "+list+". "+description, field, enumCodec(allowed, list))
}

// Int is a column of whole numbers.
func Int[Row any](name, description string, field func(*Row) *int) Column[Row] {
	return newColumn(name, description, field, intCodec())
}

// OptionalInt is a column of whole numbers whose field is nil for null.
func OptionalInt[Row any](name, description string, field func(*Row) **int) Column[Row] {
	return newColumn(name, description, field, optional(intCodec()))
}

// Ordinal is a column of whole numbers that count from 1. Zero is null.
func Ordinal[Row any](name, description string, field func(*Row) *int) Column[Row] {
	return newColumn(name, description, field, zeroAsNull(intCodec()))
}

// Number is a column of finite numbers.
func Number[Row any](name, description string, field func(*Row) *float64) Column[Row] {
	return newColumn(name, description, field, numberCodec())
}

// OptionalNumber is a column of finite numbers whose field is nil for null.
func OptionalNumber[Row any](name, description string, field func(*Row) **float64) Column[Row] {
	return newColumn(name, description, field, optional(numberCodec()))
}

// Bool is a column of true and false.
func Bool[Row any](name, description string, field func(*Row) *bool) Column[Row] {
	return newColumn(name, description, field, boolCodec())
}

// OptionalBool is a column of true and false whose field is nil for null.
func OptionalBool[Row any](name, description string, field func(*Row) **bool) Column[Row] {
	return newColumn(name, description, field, optional(boolCodec()))
}

// Time is a column of times in UTC. The zero time is null.
func Time[Row any](name, description string, field func(*Row) *time.Time) Column[Row] {
	return newColumn(name, description, field, timeCodec())
}

// Object is a column of JSON objects. A nil map is {} in CSV and NULL in a database.
func Object[Row any, V string | *float64](name, description string, field func(*Row) *map[string]V) Column[Row] {
	isNull := func(object map[string]V) bool { return object == nil }
	return newColumn(name, description, field, jsonCodec(TypeObject, "{}", isNull))
}

// Array is a column of JSON arrays of text. An empty slice is [] in CSV and NULL in a database.
func Array[Row any](name, description string, field func(*Row) *[]string) Column[Row] {
	isNull := func(array []string) bool { return len(array) == 0 }
	return newColumn(name, description, field, jsonCodec(TypeArray, "[]", isNull))
}
