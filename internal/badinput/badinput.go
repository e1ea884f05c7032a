// Package badinput marks the errors that a user can mend by changing a file or
// a flag. The program exits with status 2 for those, and 1 for all others.
package badinput

import (
	"errors"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// marked keeps its cause's message, and matches [finding.ErrBadInput] too.
type marked struct{ error }

func (m marked) Unwrap() error { return m.error }

func (marked) Is(target error) bool { return target == finding.ErrBadInput }

// Errorf is [fmt.Errorf] for bad input.
func Errorf(format string, args ...any) error {
	return marked{fmt.Errorf(format, args...)}
}

// Is reports whether err, or an error that it wraps, is about bad input.
func Is(err error) bool {
	return errors.Is(err, finding.ErrBadInput)
}

// Hint returns `; did you mean "x"?` for the known word nearest to a mistyped
// one, to end a message with, or "" when none is near.
func Hint(word string, known []string) string {
	word = strings.ToLower(word)
	const longest = 100 // distances cost quadratic time, and no known word is this long
	if len(word) > longest {
		return ""
	}
	nearest := ""
	least := max(2, len(word)/2) + 1 // a word that differs by more than half is no slip of the hand
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(candidate)); distance < least {
			nearest = candidate
			least = distance
		}
	}
	if nearest == "" {
		return ""
	}
	return fmt.Sprintf("; did you mean %q?", nearest)
}
