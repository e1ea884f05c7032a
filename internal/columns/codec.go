package columns

import (
	"database/sql/driver"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// codec converts a Go type to and from text, and to and from a database value.
// Null is the empty string in text, and nil in a database.
type codec[T any] struct {
	columnType Type
	format     func(T) string
	parse      func(string) (T, error)
	value      func(T) driver.Value
	scan       func(driver.Value) (T, error)
}

// scanAs returns a database value as a T, and the zero T for NULL.
func scanAs[T any](value driver.Value) (T, error) {
	typed, ok := value.(T)
	if !ok && value != nil {
		return typed, fmt.Errorf("got a %T, want a %T", value, typed)
	}
	return typed, nil
}

func textCodec[T ~string]() codec[T] {
	return codec[T]{
		columnType: TypeString,
		format:     func(text T) string { return string(text) },
		parse:      func(cell string) (T, error) { return T(cell), nil },
		value:      func(text T) driver.Value { return TextValue(string(text)) },
		scan: func(value driver.Value) (T, error) {
			text, err := scanAs[string](value)
			return T(text), err
		},
	}
}

// TextValue returns text as a database value, which is NULL when the text is empty.
// It repairs invalid UTF-8, which DuckDB would silently store as NULL, and a NUL byte, at which DuckDB would cut the text.
func TextValue(text string) driver.Value {
	if text == "" {
		return nil
	}
	if !utf8.ValidString(text) || strings.IndexByte(text, 0) >= 0 {
		return safetext.Line(text)
	}
	return text
}

func enumCodec[T ~string](allowed []T, list string) codec[T] {
	enum := textCodec[T]()
	enum.parse = func(cell string) (T, error) {
		i := slices.Index(allowed, T(cell))
		if i < 0 {
			return "", errors.New("must be one of " + list)
		}
		// The cell shares memory with its whole CSV line, which the constant does not keep alive.
		return allowed[i], nil
	}
	return enum
}

func intCodec() codec[int] {
	return codec[int]{
		columnType: TypeInteger,
		format:     strconv.Itoa,
		parse:      parseInt,
		value:      func(n int) driver.Value { return n },
		scan:       scanInt,
	}
}

func parseInt(cell string) (int, error) {
	if cell == "" {
		return 0, nil
	}
	n, err := strconv.Atoi(cell)
	if err != nil {
		return 0, errors.New("must be a whole number")
	}
	return n, nil
}

func scanInt(value driver.Value) (int, error) {
	switch n := value.(type) {
	case int32:
		return int(n), nil
	case int64:
		return int(n), nil
	}
	return scanAs[int](value)
}

func numberCodec() codec[float64] {
	return codec[float64]{
		columnType: TypeNumber,
		format:     func(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) },
		parse:      parseNumber,
		value:      func(number float64) driver.Value { return number },
		scan:       scanAs[float64],
	}
}

func parseNumber(cell string) (float64, error) {
	number, err := strconv.ParseFloat(cell, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return 0, errors.New("must be a number with a decimal point")
	}
	return number, nil
}

func boolCodec() codec[bool] {
	return codec[bool]{
		columnType: TypeBoolean,
		format:     strconv.FormatBool,
		parse:      parseBool,
		value:      func(b bool) driver.Value { return b },
		scan:       scanAs[bool],
	}
}

func parseBool(cell string) (bool, error) {
	if cell == "" {
		return false, nil
	}
	b, err := strconv.ParseBool(cell)
	if err != nil {
		return false, errors.New("must be true or false")
	}
	return b, nil
}

func timeCodec() codec[time.Time] {
	return codec[time.Time]{columnType: TypeDatetime, format: formatTime, parse: parseTime, value: timeValue, scan: scanAs[time.Time]}
}

func formatTime(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format(time.RFC3339Nano)
}

func parseTime(cell string) (time.Time, error) {
	if cell == "" {
		return time.Time{}, nil
	}
	t, err := time.Parse(time.RFC3339Nano, cell)
	if err != nil {
		return time.Time{}, errors.New("must be a time such as 2026-12-25T09:30:00Z")
	}
	return t, nil
}

func timeValue(t time.Time) driver.Value {
	if t.IsZero() {
		return nil
	}
	return t.UTC()
}

// jsonCodec writes a map or a slice as JSON text. empty is the text of one that has no items.
func jsonCodec[T any](columnType Type, empty string, isNull func(T) bool) codec[T] {
	format := func(items T) string {
		if isNull(items) {
			return empty
		}
		text, _ := json.Marshal(items) // strings and finite numbers always encode
		return string(text)
	}
	parse := func(cell string) (items T, err error) {
		if cell == "" || cell == empty {
			return items, nil
		}
		if err := json.Unmarshal([]byte(cell), &items); err != nil {
			return items, fmt.Errorf("must be a JSON %s", columnType)
		}
		return items, nil
	}
	return codec[T]{
		columnType: columnType,
		format:     format,
		parse:      parse,
		value: func(items T) driver.Value {
			if isNull(items) {
				return nil
			}
			return TextValue(format(items))
		},
		scan: func(value driver.Value) (items T, err error) {
			text, err := scanAs[string](value)
			if err != nil {
				return items, err
			}
			return parse(text)
		},
	}
}

// zeroAsNull returns a codec that writes the zero value as null.
func zeroAsNull[T comparable](base codec[T]) codec[T] {
	var zero T
	nullable := base
	nullable.format = func(v T) string {
		if v == zero {
			return ""
		}
		return base.format(v)
	}
	nullable.value = func(v T) driver.Value {
		if v == zero {
			return nil
		}
		return base.value(v)
	}
	return nullable
}

// optional returns a codec for pointers, in which nil is null.
func optional[T any](base codec[T]) codec[*T] {
	return codec[*T]{
		columnType: base.columnType,
		format: func(v *T) string {
			if v == nil {
				return ""
			}
			return base.format(*v)
		},
		parse: func(cell string) (*T, error) {
			if cell == "" {
				return nil, nil
			}
			v, err := base.parse(cell)
			return &v, err
		},
		value: func(v *T) driver.Value {
			if v == nil {
				return nil
			}
			return base.value(*v)
		},
		scan: func(value driver.Value) (*T, error) {
			if value == nil {
				return nil, nil
			}
			v, err := base.scan(value)
			return &v, err
		},
	}
}
