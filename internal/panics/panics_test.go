package panics

import (
	"errors"
	"io"
	"log/slog"
	"strings"
	"testing"
)

func faultyWork() error { panic("out of range") }

func TestAPanicBecomesAnErrorAndItsStackIsLogged(t *testing.T) {
	var log strings.Builder
	err := Contain(slog.New(slog.NewTextHandler(&log, nil)), "a.test", faultyWork)

	if _, ok := errors.AsType[*Error](err); !ok || err.Error() != "out of range" {
		t.Errorf("got %#v, want the panic as an *Error", err)
	}
	for _, want := range []string{"level=ERROR", "site=a.test", `panic="out of range"`, "panics.faultyWork"} {
		if !strings.Contains(log.String(), want) {
			t.Errorf("the log lacks %s:\n%s", want, log.String())
		}
	}
}

func TestAPanicIsContainedWithoutALogger(t *testing.T) {
	if err := Contain(nil, "a.test", faultyWork); err == nil {
		t.Error("the panic gave no error")
	}
}

func TestAnOrdinaryErrorPassesThrough(t *testing.T) {
	err := Contain(nil, "a.test", func() error { return io.EOF })
	if !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want %v", err, io.EOF)
	}
}
