package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
)

// CSVTable is a CSV file with a header, as a dataset has it: an empty cell is null,
// and text that a spreadsheet would run has an apostrophe before it.
type CSVTable struct {
	Name    string
	Path    string
	Columns []Column
}

// Column is a column's name and its Table Schema type.
type Column struct{ Name, Type string }

var sqlTypes = map[string]string{
	"string": "VARCHAR", "integer": "BIGINT", "number": "DOUBLE", "boolean": "BOOLEAN", "datetime": "TIMESTAMP", "object": "JSON", "array": "JSON",
}

func identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// selectAll returns a query for the table's rows, and the file's absolute path.
func (t CSVTable) selectAll() (query, path string, err error) {
	if path, err = filepath.Abs(t.Path); err != nil {
		return "", "", err
	}
	var types, values []string
	for _, column := range t.Columns {
		sqlType, known := sqlTypes[column.Type]
		if !known {
			return "", "", fmt.Errorf("column %s of %s has the unknown type %q", column.Name, t.Name, column.Type)
		}
		value := identifier(column.Name)
		if sqlType == "VARCHAR" { // safetext.UnguardCell
			value = fmt.Sprintf(`CASE WHEN regexp_matches(%s, '^''['' ]*[-=+@\t\r]') THEN %[1]s[2:] ELSE %[1]s END AS %[1]s`, value)
		}
		types, values = append(types, quoted(column.Name)+": "+quoted(sqlType)), append(values, value)
	}
	query = fmt.Sprintf(`SELECT %s FROM read_csv(%s, auto_detect = false, hive_partitioning = false, header = true, delim = ',', quote = '"', escape = '"', columns = {%s})`,
		strings.Join(values, ", "), quoted(path), strings.Join(types, ", "))
	return query, path, nil
}

// QueryTables is [DB.Query] for CSV files.
func QueryTables(ctx context.Context, tables []CSVTable, query string, use UseRows) error {
	return confined(ctx, query, use, func(s *session) error {
		var paths []string
		for _, table := range tables {
			rows, path, err := table.selectAll()
			if err != nil {
				return err
			}
			if err := s.exec(ctx, "CREATE VIEW "+identifier(table.Name)+" AS "+rows); err != nil {
				return err
			}
			paths = append(paths, quoted(path))
		}
		return s.exec(ctx, "SET allowed_paths = ["+strings.Join(paths, ", ")+"]")
	})
}

// WriteParquet copies the table into a Parquet file. The same rows always give the same bytes.
func WriteParquet(ctx context.Context, table CSVTable, target string) (err error) {
	rows, _, err := table.selectAll()
	if err != nil {
		return err
	}
	if target, err = filepath.Abs(target); err != nil {
		return err
	}
	s, err := newSession(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.close()) }()
	// With more threads, where a group of rows ends would depend on timing.
	return s.exec(ctx, fmt.Sprintf("SET threads = 1; SET memory_limit = '%s'; COPY (%s) TO %s (FORMAT parquet, COMPRESSION zstd)", queryMemory, rows, quoted(target)))
}
