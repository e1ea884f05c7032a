package store

import (
	"database/sql/driver"
	"encoding/json"
	"time"
)

// row is a row of a query's result. Its methods take a column's index, and read null as the zero value.
type row []driver.Value

func (r row) isNull(i int) bool    { return r[i] == nil }
func (r row) text(i int) string    { return valueAt[string](r, i) }
func (r row) int(i int) int        { return int(valueAt[int32](r, i)) }
func (r row) int64(i int) int64    { return valueAt[int64](r, i) }
func (r row) bool(i int) bool      { return valueAt[bool](r, i) }
func (r row) time(i int) time.Time { return valueAt[time.Time](r, i) }

func valueAt[T any](r row, i int) T {
	value, _ := r[i].(T)
	return value
}

// decodeJSON reads a column of JSON text. Null leaves the target as it is.
func (r row) decodeJSON(i int, target any) error {
	if r.isNull(i) {
		return nil
	}
	return json.Unmarshal([]byte(r.text(i)), target)
}
