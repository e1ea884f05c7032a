package datasets

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// column turns a field of a row into a cell, and back. An empty cell leaves the field at its zero value.
type column[Row any] struct {
	Column
	write func(*Row) string
	read  func(*Row, string) error
}

func columnOf[Row, T any](name, kind, about string, field func(*Row) *T, write func(T) string, read func(string) (T, error)) column[Row] {
	return column[Row]{
		Column{name, kind, about},
		func(row *Row) string { return write(*field(row)) },
		func(row *Row, cell string) (err error) {
			if cell != "" {
				*field(row), err = read(cell)
			}
			return err
		},
	}
}

func text[Row any, T ~string](name, about string, field func(*Row) *T) column[Row] {
	return columnOf(name, "string", about, field,
		func(s T) string { return safetext.GuardCell(safetext.Line(string(s))) },
		func(cell string) (T, error) { return T(safetext.UnguardCell(cell)), nil })
}

// word is text from a fixed list.
func word[Row any, T ~string](name, about string, field func(*Row) *T, allowed ...T) column[Row] {
	var names []string
	for _, w := range allowed {
		if w != "" {
			names = append(names, string(w))
		}
	}
	choice := strings.Join(names, ", ")
	c := text(name, "One of "+choice+". "+about, field)
	c.read = func(row *Row, cell string) error {
		i := slices.Index(allowed, T(cell))
		if i < 0 {
			return errors.New("must be one of " + choice)
		}
		*field(row) = allowed[i]
		return nil
	}
	return c
}

func count[Row any](name, about string, field func(*Row) *int) column[Row] {
	return columnOf(name, "integer", about, field, strconv.Itoa, readInt)
}

// ordinal counts from 1, so 0 is null.
func ordinal[Row any](name, about string, field func(*Row) *int) column[Row] {
	return columnOf(name, "integer", about, field, func(n int) string {
		if n == 0 {
			return ""
		}
		return strconv.Itoa(n)
	}, readInt)
}

func readInt(cell string) (int, error) {
	n, err := strconv.Atoi(cell)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return n, nil
}

func number[Row any](name, about string, field func(*Row) **float64) column[Row] {
	return columnOf(name, "number", about, field,
		unlessNil(func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }),
		func(cell string) (*float64, error) {
			v, err := strconv.ParseFloat(cell, 64)
			if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, errors.New("must be a number with a decimal point")
			}
			return &v, nil
		})
}

func flag[Row any](name, about string, field func(*Row) *bool) column[Row] {
	return columnOf(name, "boolean", about, field, strconv.FormatBool, readBool)
}

// verdict is a flag that may be unknown.
func verdict[Row any](name, about string, field func(*Row) **bool) column[Row] {
	return columnOf(name, "boolean", about, field, unlessNil(strconv.FormatBool), func(cell string) (*bool, error) {
		b, err := readBool(cell)
		return &b, err
	})
}

func readBool(cell string) (bool, error) {
	b, err := strconv.ParseBool(cell)
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return b, nil
}

func moment[Row any](name, about string, field func(*Row) *time.Time) column[Row] {
	return columnOf(name, "datetime", about, field,
		func(t time.Time) string {
			if t.IsZero() {
				return ""
			}
			return t.UTC().Format(time.RFC3339Nano)
		},
		func(cell string) (time.Time, error) {
			t, err := time.Parse(time.RFC3339Nano, cell)
			if err != nil {
				return t, errors.New("must be a time such as 2026-12-25T09:30:00Z")
			}
			return t, nil
		})
}

func object[Row, V any](name, about string, field func(*Row) *map[string]V) column[Row] {
	return jsonColumn(name, "object", "{}", about, field)
}

func array[Row any](name, about string, field func(*Row) *[]string) column[Row] {
	return jsonColumn(name, "array", "[]", about, field)
}

func jsonColumn[Row, T any](name, kind, empty, about string, field func(*Row) *T) column[Row] {
	return columnOf(name, kind, about, field,
		func(value T) string {
			cell, _ := json.Marshal(value) // of strings and finite numbers
			if string(cell) == "null" {
				return empty
			}
			return string(cell)
		},
		func(cell string) (value T, err error) {
			if cell != empty && json.Unmarshal([]byte(cell), &value) != nil {
				err = fmt.Errorf("must be a JSON %s", kind)
			}
			return value, err
		})
}

func unlessNil[T any](write func(T) string) func(*T) string {
	return func(v *T) string {
		if v == nil {
			return ""
		}
		return write(*v)
	}
}
