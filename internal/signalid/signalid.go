// Package signalid tells the id of a user's own signal, which only an imported table can supply, from that of a built-in check.
package signalid

import "strings"

const prefix = "x."

// Is reports whether a check's id is that of a signal.
func Is(id string) bool { return strings.HasPrefix(id, prefix) }

// Name returns what the user called a signal: its id without the prefix.
func Name(id string) string { return strings.TrimPrefix(id, prefix) }
