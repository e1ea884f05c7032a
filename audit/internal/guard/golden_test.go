package guard

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// golden is what one revision of one check says of each frozen site.
type golden struct {
	revision string
	bySite   map[string]string
}

func newGolden(revision string) golden {
	return golden{revision: revision, bySite: map[string]string{}}
}

// String gives the file's form: the revision, and then a line for each site.
func (g golden) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, g.revision)
	for _, site := range slices.Sorted(maps.Keys(g.bySite)) {
		fmt.Fprintf(&text, "%s\t%s\n", site, g.bySite[site])
	}
	return text.String()
}

func parseGolden(text string) golden {
	revision, rest, _ := strings.Cut(text, "\n")
	g := newGolden(revision)
	for line := range strings.Lines(rest) {
		site, said, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		g.bySite[site] = said
	}
	return g
}

// changesSince lists the sites of an earlier golden of which this one says something else.
func (g golden) changesSince(earlier golden) []string {
	var changes []string
	for _, site := range slices.Sorted(maps.Keys(earlier.bySite)) {
		if g.bySite[site] != earlier.bySite[site] {
			changes = append(changes, fmt.Sprintf("%s\n\twas %s\n\tis  %s", site, earlier.bySite[site], g.bySite[site]))
		}
	}
	return changes
}

var (
	errUnrevised = errors.New("results changed under the same revision; undo the change, or raise the revision")
	errOutdated  = errors.New("the golden is out of date; rewrite it with UPDATE=1")
)

// matchGolden compares results with the golden at path. With update it records them, unless they changed under the same revision.
func matchGolden(path string, got golden, update bool) error {
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if string(text) == got.String() {
		return nil
	}

	recorded := parseGolden(string(text))
	changes := got.changesSince(recorded)
	if recorded.revision == got.revision && len(changes) > 0 {
		return fmt.Errorf("%s, %s: %w\n%s", path, got.revision, errUnrevised, strings.Join(changes, "\n"))
	}
	if !update {
		return fmt.Errorf("%s: %w\n%s", path, errOutdated, strings.Join(changes, "\n"))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(got.String()), 0o644)
}

func expectGolden(t *testing.T, path string, got golden) {
	t.Helper()
	if err := matchGolden(path, got, os.Getenv("UPDATE") != ""); err != nil {
		t.Error(err)
	}
}

func TestOnlyANewRevisionMayChangeAGolden(t *testing.T) {
	const recorded = "revision 1\na.test\tpass\n"
	for _, c := range []struct {
		name, got string
		update    bool
		want      error
	}{
		{"the same results", recorded, false, nil},
		{"a changed result", "revision 1\na.test\tfail\n", false, errUnrevised},
		{"a changed result, with UPDATE", "revision 1\na.test\tfail\n", true, errUnrevised},
		{"a lost site, with UPDATE", "revision 1\nb.test\tpass\n", true, errUnrevised},
		{"a raised revision", "revision 2\na.test\tfail\n", false, errOutdated},
		{"a raised revision, with UPDATE", "revision 2\na.test\tfail\n", true, nil},
		{"a new site, with UPDATE", recorded + "b.test\tfail\n", true, nil},
	} {
		t.Run(c.name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "golden")
			if err := os.WriteFile(path, []byte(recorded), 0o644); err != nil {
				t.Fatal(err)
			}
			if err := matchGolden(path, parseGolden(c.got), c.update); !errors.Is(err, c.want) {
				t.Errorf("got %v, want %v", err, c.want)
			}
			wantKept := recorded
			if c.want == nil {
				wantKept = c.got
			}
			if kept, _ := os.ReadFile(path); string(kept) != wantKept {
				t.Errorf("the file holds %q, want %q", kept, wantKept)
			}
		})
	}
}
