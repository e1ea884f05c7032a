package store

import "strings"

// quoted returns s as an SQL string.
func quoted(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// identifier returns a name as an SQL identifier.
func identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

// identifiers returns the names of columns as the list after SELECT.
func identifiers(names []string) string { return commaSeparated(names, identifier) }

// listOf returns values as the list after IN. An empty list matches nothing.
func listOf[T any](values []T, literal func(T) string) string {
	if len(values) == 0 {
		return "(NULL)"
	}
	return "(" + commaSeparated(values, literal) + ")"
}

func commaSeparated[T any](values []T, format func(T) string) string {
	formatted := make([]string, len(values))
	for i, value := range values {
		formatted[i] = format(value)
	}
	return strings.Join(formatted, ", ")
}
