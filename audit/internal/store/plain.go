package store

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"math/big"
	"strings"
	"time"

	"github.com/duckdb/duckdb-go/v2"
)

// plain turns a value of a DuckDB type into one that JSON has: nil, a bool, a string, a json.Number, []any or map[string]any.
func plain(value any, sqlType string) any {
	switch v := value.(type) {
	case nil, bool, string:
		return v
	case int8, int16, int32, int64, uint8, uint16, uint32, uint64, *big.Int, duckdb.Decimal:
		return json.Number(fmt.Sprint(v))
	case float32:
		return finite(float64(v), v)
	case float64:
		return finite(v, v)
	case time.Time:
		return plainTime(v, sqlType)
	case []byte:
		if sqlType == "UUID" {
			return (*duckdb.UUID)(v).String()
		}
		return hex.EncodeToString(v)
	case duckdb.Interval:
		return map[string]any{"months": plain(v.Months, ""), "days": plain(v.Days, ""), "seconds": plain(float64(v.Micros)/1e6, "")}
	case duckdb.Union:
		return plain(v.Value, "")
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = plain(item, strings.TrimSuffix(sqlType, "[]"))
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for name, field := range v {
			fields[name] = plain(field, "")
		}
		return fields
	case duckdb.OrderedMap:
		fields, values := map[string]any{}, v.Values()
		for i, key := range v.Keys() {
			fields[fmt.Sprint(plain(key, ""))] = plain(values[i], "")
		}
		return fields
	}
	return fmt.Sprint(value)
}

// finite writes a float with the digits of its own width, and leaves NaN and the infinities undefined.
func finite[T float32 | float64](wide float64, v T) any {
	if math.IsNaN(wide) || math.IsInf(wide, 0) {
		return nil
	}
	digits, _ := json.Marshal(v) // a finite number always encodes
	return json.Number(digits)
}

func plainTime(t time.Time, sqlType string) string {
	switch sqlType {
	case "DATE":
		return t.Format(time.DateOnly)
	case "TIME":
		return t.Format("15:04:05.999999")
	case "TIMETZ":
		return t.Format("15:04:05.999999Z07:00")
	}
	return t.UTC().Format(time.RFC3339Nano)
}
