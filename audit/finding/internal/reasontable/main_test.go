package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func readOfFinding(t *testing.T, name string) []byte {
	t.Helper()
	content, err := os.ReadFile(filepath.Join("..", "..", name))
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func TestTheTableFollowsTheDeclarations(t *testing.T) {
	want, err := tableOf(readOfFinding(t, declarationsFile))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(want), string(readOfFinding(t, tableFile))); diff != "" {
		t.Errorf("run go generate ./audit/finding (-want +got):\n%s", diff)
	}
}

func TestAReasonNeedsAMeaning(t *testing.T) {
	_, err := tableOf([]byte("package finding\nconst Odd Reason = \"odd\"\n"))
	if err == nil || !strings.Contains(err.Error(), "Odd has no comment") {
		t.Errorf("got %v", err)
	}
}
