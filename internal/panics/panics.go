// Package panics keeps a bug that one site sets off from ending the work on all the others.
package panics

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Error is a panic that was contained. Its text is that of the value given to panic.
type Error struct {
	text string
}

func (e *Error) Error() string { return e.text }

// Contain calls work and returns its error. If work panics, Contain logs the panic
// with the site's key and the stack, and returns an [*Error]. A nil logger discards.
func Contain(logger *slog.Logger, site string, work func() error) (err error) {
	defer func() {
		value := recover()
		if value == nil {
			return
		}
		text := fmt.Sprint(value)
		if logger != nil {
			logger.Error("contained a panic", "site", site, "panic", text, "stack", string(debug.Stack()))
		}
		err = &Error{text: text}
	}()
	return work()
}
