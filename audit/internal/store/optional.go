package store

import (
	"context"
	"fmt"
	"strings"
)

// optionalTable is a table that a run may lack, and so needs no format of its own. A release that does not know it
// neither makes it nor adds to it, so the lack of a row must mean something true of that release's attempts.
type optionalTable struct {
	name        string   // in the schema store
	columns     []string // those that hold integers
	textColumns []string // they come last
}

// describeColumns lists the table's columns for SQL, each by the format for its type.
func (t optionalTable) describeColumns(integerFormat, textFormat string) string {
	var described []string
	for _, name := range t.columns {
		described = append(described, fmt.Sprintf(integerFormat, name))
	}
	for _, name := range t.textColumns {
		described = append(described, fmt.Sprintf(textFormat, name))
	}
	return strings.Join(described, ", ")
}

var optionalTables = []optionalTable{samplerTable, identityTable, routeTable, slowdownTable, outdatedTable}

// prepareOptionalTables finds out which tables the run has. A writer adds the optional ones that are missing.
func (db *DB) prepareOptionalTables(ctx context.Context) error {
	db.hasTable = map[string]bool{}
	const query = "SELECT table_name FROM duckdb_tables() WHERE database_name = 'run' AND schema_name = 'store'"
	err := db.each(ctx, query, func(r row) error {
		db.hasTable[r.text(0)] = true
		return nil
	})
	if err != nil || !db.lock.exclusive() {
		return err
	}

	for _, table := range optionalTables {
		if db.hasTable[table.name] {
			continue
		}
		create := fmt.Sprintf("CREATE TABLE store.%s (%s)", table.name, table.describeColumns("%s INTEGER NOT NULL", "%s VARCHAR NOT NULL"))
		if err := db.exec(ctx, create); err != nil {
			return writeError(err)
		}
		db.hasTable[table.name] = true
	}
	return nil
}

// from names an optional table for a FROM clause, or stands in for it with no rows.
func (db *DB) from(table optionalTable) string {
	if db.hasTable[table.name] {
		return "store." + table.name
	}
	return "(SELECT " + table.describeColumns("0 AS %s", "'' AS %s") + " LIMIT 0)"
}
