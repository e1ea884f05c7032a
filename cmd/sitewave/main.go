// Sitewave audits waves of websites for how usable they are to AI agents.
// Run "sitewave demo" to see it work, or "sitewave help" for its commands.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Exit statuses.
const (
	exitDone       = 0 // even if sites failed
	exitUnfinished = 1
	exitBadInput   = 2
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// app is what every command writes to: results to stdout, progress and warnings to stderr.
type app struct {
	stdout, stderr io.Writer
	format         document.Format
}

// run is the whole program, as a function of its arguments and writers.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	a := &app{stdout: stdout, stderr: stderr}
	root := a.rootCommand()
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return exitDone
	case a.format == "": // cobra refused the arguments before any command began
		a.note("sitewave: %v\nRun \"%s --help\" for usage.", err, command.CommandPath())
		return exitBadInput
	case errors.Is(err, context.Canceled):
		a.note("sitewave: interrupted")
		return exitUnfinished
	}
	a.note("sitewave: %v", err)
	if badinput.Is(err) {
		return exitBadInput
	}
	return exitUnfinished
}

// note writes lines for the person at the terminal. They may quote files and sites.
func (a *app) note(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(a.stderr, safetext.Line(line))
	}
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.note("warning: %s", warning)
	}
}

func (a *app) print(result document.Result) error {
	return result.Write(a.stdout, a.format)
}
