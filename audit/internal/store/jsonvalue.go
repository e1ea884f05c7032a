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

// jsonValue turns a value of a DuckDB type into one that JSON has: nil, a bool, a string, a json.Number, []any or map[string]any.
func jsonValue(value any, sqlType string) any {
	switch v := value.(type) {
	case nil, bool, string:
		return v
	case int8, int16, int32, int64, uint8, uint16, uint32, uint64, *big.Int, duckdb.Decimal:
		return json.Number(fmt.Sprint(v))
	case float32:
		return jsonFloat(v)
	case float64:
		return jsonFloat(v)
	case time.Time:
		return jsonTime(v, sqlType)
	case []byte:
		if sqlType == "UUID" {
			return (*duckdb.UUID)(v).String()
		}
		return hex.EncodeToString(v)
	case duckdb.Interval:
		return map[string]any{
			"months":  jsonValue(v.Months, ""),
			"days":    jsonValue(v.Days, ""),
			"seconds": jsonFloat(float64(v.Micros) / 1e6),
		}
	case duckdb.Union:
		return jsonValue(v.Value, "")
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = jsonValue(item, strings.TrimSuffix(sqlType, "[]"))
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(v))
		for name, field := range v {
			fields[name] = jsonValue(field, "")
		}
		return fields
	case duckdb.OrderedMap:
		fields := map[string]any{}
		values := v.Values()
		for i, key := range v.Keys() {
			name := fmt.Sprint(jsonValue(key, ""))
			fields[name] = jsonValue(values[i], "")
		}
		return fields
	}
	return fmt.Sprint(value)
}

// jsonFloat writes a float with no more digits than its type holds. NaN and the infinities, which JSON lacks, become nil.
func jsonFloat[T float32 | float64](v T) any {
	if math.IsNaN(float64(v)) || math.IsInf(float64(v), 0) {
		return nil
	}
	digits, _ := json.Marshal(v) // a finite number always encodes
	return json.Number(digits)
}

func jsonTime(t time.Time, sqlType string) string {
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
