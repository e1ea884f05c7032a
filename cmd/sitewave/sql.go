package main

import (
	"encoding/json"
	"iter"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (a *app) sqlCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sql RUN QUERY",
		Short: "Query a run or a dataset in DuckDB's SQL",
		Long: `Runs one SELECT statement on the views sites, findings, scores, bots and requests; a dataset has no requests.
It can write nothing, read no other file and load no extension. DESCRIBE lists a view's columns.
The column "check" needs double quotes, since that is a reserved word.`,
		Example: `  sitewave sql runs/december "SELECT state, count(*) AS sites FROM sites GROUP BY state"
  sitewave sql runs/december "SELECT site FROM findings WHERE \"check\" = 'llms.present' AND status = 'pass'"
  sitewave sql runs/december "DESCRIBE bots"`,
		Args: arguments,
	}
	src := addSourceFlags(command)
	command.RunE = func(command *cobra.Command, args []string) error {
		source, err := src.open(command.Context(), args[0])
		if err != nil {
			return err
		}
		defer source.Close()
		if dataset, ok := source.(*datasets.Dataset); ok {
			var tables []audit.CSVTable
			for _, table := range dataset.Tables() {
				tables = append(tables, csvTable(table))
			}
			return audit.QueryTables(command.Context(), tables, args[1], a.printRows)
		}
		return source.(*audit.Run).Query(command.Context(), args[1], a.printRows)
	}
	return command
}

func (a *app) printRows(columns []string, rows iter.Seq2[[]any, error]) error {
	list := document.List[sqlRow]{Columns: columns, Row: sqlRow.cells}
	return list.Write(a.stdout, a.format, func(yield func(sqlRow, error) bool) {
		for values, err := range rows {
			if !yield(sqlRow{columns, values}, err) {
				return
			}
		}
	})
}

type sqlRow struct {
	columns []string
	values  []any
}

// MarshalJSON keeps the query's order of columns, which a map would not.
func (r sqlRow) MarshalJSON() ([]byte, error) {
	object := []byte{'{'}
	for i, column := range r.columns {
		field, err := json.Marshal(map[string]any{column: r.values[i]})
		if err != nil {
			return nil, err
		}
		if i > 0 {
			object = append(object, ',')
		}
		object = append(object, field[1:len(field)-1]...)
	}
	return append(object, '}'), nil
}

func (r sqlRow) cells() []document.Cell {
	cells := make([]document.Cell, len(r.values))
	for i, value := range r.values {
		switch v := value.(type) {
		case nil:
			cells[i] = document.Undefined()
		case bool:
			cells[i] = document.Bool(v)
		case string:
			cells[i] = document.Text(v)
		case json.Number:
			cells[i] = numberCell(v)
		default:
			nested, _ := json.Marshal(v) // it holds only what JSON has
			cells[i] = document.Text(string(nested))
		}
	}
	return cells
}

func numberCell(n json.Number) document.Cell {
	if whole, err := n.Int64(); err == nil {
		return document.Int(whole)
	}
	if v, err := n.Float64(); err == nil && (v < 1<<53 && v > -1<<53) {
		return document.Number(v, -1)
	}
	return document.Text(n) // a float would lose digits
}
