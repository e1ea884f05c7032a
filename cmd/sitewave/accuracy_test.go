package main

import (
	"os"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestTheManualGivesEachHeuristicsAccuracyOrCallsItUnmeasured(t *testing.T) {
	page, err := os.ReadFile("../../docs/accuracy.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, check := range audit.Checks() {
		named := strings.Contains(string(page), "`"+check.ID+"`")
		if named != (check.Class == finding.Heuristic) {
			t.Errorf("%s is of class %s; named in docs/accuracy.md: %t", check.ID, check.Class, named)
		}
	}
}
