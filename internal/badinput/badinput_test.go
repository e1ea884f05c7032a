package badinput

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestTheMarkSurvivesWrapping(t *testing.T) {
	err := fmt.Errorf("wave.yaml: %w", Errorf("no list: %w", fs.ErrNotExist))
	if !errors.Is(err, finding.ErrBadInput) || !errors.Is(err, fs.ErrNotExist) || Is(fs.ErrNotExist) {
		t.Errorf("%v lost its mark or its cause", err)
	}
}

func TestHint(t *testing.T) {
	known := []string{"seed", "sites", "pages_per_site"}
	for word, want := range map[string]string{
		"Pages_pr_sites": `; did you mean "pages_per_site"?`,
		"site":           `; did you mean "sites"?`,
		"colour":         "",
	} {
		if got := Hint(word, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", word, got, want)
		}
	}
}
