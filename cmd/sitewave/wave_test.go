package main

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestExampleWavesAndTheirRubricsAreValid(t *testing.T) {
	paths, _ := filepath.Glob("../../waves/*.yaml")
	if len(paths) == 0 {
		t.Fatal("there are no example waves")
	}
	for _, path := range paths {
		var stdout, stderr strings.Builder
		status := run(t.Context(), []string{"wave", "check", path}, &stdout, &stderr)
		if status != exitDone {
			t.Errorf("%s: status %d: %s", path, status, &stderr)
		}
	}
}
