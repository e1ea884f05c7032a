package surface

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var (
	errLost       = errors.New("released programs may rely on these, and they are gone")
	errUnrecorded = errors.New("these are new, and are promises once released; record them with UPDATE=1")
)

// matchGolden compares lines with the sorted list at path. With update it records those that are new.
func matchGolden(path string, lines []string, update bool) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	recorded := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' })
	lines = slices.Compact(slices.Sorted(slices.Values(lines)))

	if lost := without(recorded, lines); len(lost) > 0 {
		return fmt.Errorf("%s: %w:\n%s", path, errLost, strings.Join(lost, "\n"))
	}
	added := without(lines, recorded)
	if len(added) == 0 {
		return nil
	}
	if !update {
		return fmt.Errorf("%s: %w:\n%s", path, errUnrecorded, strings.Join(added, "\n"))
	}
	return os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o644)
}

// without returns the lines that the sorted others lack.
func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}

func expectGolden(t *testing.T, name string, lines []string) {
	t.Helper()
	if len(lines) == 0 {
		t.Fatalf("found nothing to compare with %s", name)
	}
	if err := matchGolden(filepath.Join("testdata", name), lines, os.Getenv("UPDATE") != ""); err != nil {
		t.Error(err)
	}
}

func TestAGoldenMayOnlyGrow(t *testing.T) {
	const recorded = "a\nb\n"
	for _, c := range []struct {
		lines    string
		update   bool
		want     error
		wantKept string
	}{
		{"b a b", false, nil, recorded},
		{"a", false, errLost, recorded},
		{"a c", true, errLost, recorded},
		{"a b c", false, errUnrecorded, recorded},
		{"c b a", true, nil, "a\nb\nc\n"},
	} {
		path := filepath.Join(t.TempDir(), "golden")
		must(t, os.WriteFile(path, []byte(recorded), 0o644))
		err := matchGolden(path, strings.Fields(c.lines), c.update)
		kept, _ := os.ReadFile(path)
		if !errors.Is(err, c.want) || string(kept) != c.wantKept {
			t.Errorf("%q, update %t: got %v and %q, want %v and %q", c.lines, c.update, err, kept, c.want, c.wantKept)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
