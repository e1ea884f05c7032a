package main

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/internal/panics"
)

// onScreen returns the lines that a terminal would show for some output, in which a carriage return writes over its line.
func onScreen(output string) []string {
	var screen []string
	for line := range strings.SplitSeq(output, "\n") {
		var shown []rune
		for text := range strings.SplitSeq(line, "\r") {
			written := []rune(text)
			uncovered := shown[min(len(written), len(shown)):]
			shown = slices.Concat(written, uncovered)
		}
		screen = append(screen, strings.TrimRight(string(shown), " "))
	}
	return screen
}

func TestLinesAppearWholeAboveTheProgressBar(t *testing.T) {
	var stderr strings.Builder
	a := newApp(nil, &stderr)
	a.stderr.isTerminal = true
	a.verbose = true
	progress := a.startProgress()
	progress.quietUntil = time.Time{}

	progress.update("sites crawled", 3, 10)
	a.warn("short")
	a.logger().Debug("request")

	screen := onScreen(stderr.String())
	want := []string{`^warning: short$`, `^time=\S+ level=DEBUG msg=request$`, `^sites crawled .*\(3/10\)`}
	if len(screen) != len(want) {
		t.Fatalf("the screen shows %q", screen)
	}
	for i, pattern := range want {
		if !regexp.MustCompile(pattern).MatchString(screen[i]) {
			t.Errorf("line %d is %q, want %s", i+1, screen[i], pattern)
		}
	}

	progress.end()
	if screen := onScreen(stderr.String()); screen[2] != "" {
		t.Errorf("the bar is still shown: %q", screen[2])
	}
}

func TestWithoutVerboseOnlyAPanicIsLogged(t *testing.T) {
	var stderr strings.Builder
	logger := newApp(nil, &stderr).logger().With("worker", 1)

	logger.Debug("request")
	logger.Warn("slow")
	if stderr.Len() > 0 {
		t.Errorf("logged %q", &stderr)
	}

	_ = panics.Contain(logger, "a.example", func() error { panic(errors.New("a bug")) })
	record, stack, _ := strings.Cut(stderr.String(), "\n")
	if !strings.Contains(record, "level=ERROR") || !strings.HasSuffix(record, `site=a.example panic="a bug"`) {
		t.Errorf("the record is %q", record)
	}
	if !regexp.MustCompile(`(?m)^ +\S+/console_test\.go:\d+`).MatchString(stack) {
		t.Errorf("no line of the stack names this file:\n%s", stack)
	}
}

func TestASitesTextCannotControlTheTerminal(t *testing.T) {
	var stderr strings.Builder
	a := newApp(nil, &stderr)
	const hostile = "\x1b[2J\r\u202e"

	a.warn(hostile)
	a.logger().Error(hostile, "url", hostile, stackKey, hostile)

	if got := stderr.String(); strings.Count(got, "[2J") != 4 || strings.ContainsAny(got, "\x1b\r\u202e") {
		t.Errorf("stderr has %q", got)
	}
}
