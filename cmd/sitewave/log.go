package main

import (
	"context"
	"log/slog"
	"strings"
	"sync"

	"github.com/spf13/cobra"
)

// stackKey names the attribute in which the library logs the stack of a contained panic.
const stackKey = "stack"

// addVerboseFlag adds --verbose to a command that crawls or runs checks.
func (a *app) addVerboseFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.verbose, "verbose", false, "log each request, and each decision about a site, on stderr")
}

// logger returns the log to hand to the library. Without --verbose it shows only errors, such as a contained panic.
func (a *app) logger() *slog.Logger {
	level := slog.LevelError
	if a.verbose {
		level = slog.LevelDebug
	}
	return slog.New(stackHandler{
		Handler: slog.NewTextHandler(a.stderr, &slog.HandlerOptions{Level: level}),
		console: a.stderr,
		mu:      new(sync.Mutex),
	})
}

// stackHandler writes a record's stack as indented lines below the record.
// The text handler alone would quote it into one unreadable line.
type stackHandler struct {
	slog.Handler
	console *console
	mu      *sync.Mutex // keeps other records from coming between a record and its stack
}

func (h stackHandler) Handle(ctx context.Context, record slog.Record) error {
	var stack string
	withoutStack := slog.NewRecord(record.Time, record.Level, record.Message, record.PC)
	for attr := range record.Attrs {
		if attr.Key == stackKey {
			stack = attr.Value.String()
		} else {
			withoutStack.AddAttrs(attr)
		}
	}

	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.Handler.Handle(ctx, withoutStack); err != nil {
		return err
	}
	if stack != "" {
		h.console.printf("%s", indent(stack))
	}
	return nil
}

func (h stackHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.Handler = h.Handler.WithAttrs(attrs)
	return h
}

func (h stackHandler) WithGroup(name string) slog.Handler {
	h.Handler = h.Handler.WithGroup(name)
	return h
}

// indent moves each line of a text four spaces to the right, and drops its final newline.
func indent(text string) string {
	const margin = "    "
	return margin + strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n"+margin)
}
