package yamlfile

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

type part struct {
	Name   string   `yaml:"name"`
	Weight *float64 `yaml:"weight"`
}

type sample struct {
	Version string             `yaml:"version"`
	Count   int                `yaml:"count"`
	Open    bool               `yaml:"open"`
	Words   []string           `yaml:"words"`
	Parts   []part             `yaml:"parts"`
	Weights map[string]float64 `yaml:"weights"`
}

func decode(text string) (s sample, err error) {
	file, err := Parse("f.yaml", []byte(text))
	if err == nil {
		err = file.Decode(&s)
	}
	return s, err
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	const clean = "version: 1.10\ncount: 010\nopen: Yes\nwords: Küche\n" +
		"parts:\n  - &a {name: a, weight: 2.5}\n  - {<<: *a, name: b}\nweights: {x: 1}\n"
	want := sample{
		Version: "1.10",
		Count:   10,
		Open:    true,
		Words:   []string{"Küche"},
		Parts:   []part{{Name: "a", Weight: new(2.5)}, {Name: "b", Weight: new(2.5)}},
		Weights: map[string]float64{"x": 1},
	}
	windows := strings.ReplaceAll(clean, "\n", "\r\n")
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	for _, text := range []string{clean, "\ufeff" + windows, wide, strings.ReplaceAll(clean, "\n", "\r")} {
		got, err := decode(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Fatalf("%q: %v\n%s", text, err, diff)
		}
		if file, _ := Parse("f.yaml", []byte(text)); file.Text != clean {
			t.Errorf("the text is %q", file.Text)
		}
	}
}

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for text, want := range map[string]string{
		"count: 1\nparts:\n  - wieght: 1": `f.yaml:3: unknown field "wieght"; did you mean "weight"?`,
		"zzzzzz: 1":                       "the fields here are version, count",
		"count: 1\ncount: 2":              `f.yaml:2: "count" is repeated; it is already set on line 1`,
		"count: 2.7":                      `f.yaml:1: count must be a whole number, not "2.7"`,
		"count:":                          "count must be a whole number, not empty",
		"weights: {x: NaN}":               "x must be a number",
		"weights:\n  x: 2,5":              `f.yaml:2: x must be a number such as 2.5, not "2,5"`,
		"open: maybe":                     "true or false",
		"version: [1]":                    "version must be text, not a list",
		"parts: {name: a}":                "parts must be a list",
		"words:\n  - a\n  -\n":            "f.yaml:3: words has an empty item",
		"parts:\n\t- name: a":             "f.yaml:2: this line is indented with a tab",
		"count: 1\nopen:\u00a0no\nx: 1":   "f.yaml:2: this line has a no-break space",
		"count: 1\nversion: a: b":         "f.yaml:2: not valid YAML",
		"count: 1\nversion: K\xfcche":     "f.yaml:2: this is not UTF-8",
		"count: 1\n---\ncount: 2":         "f.yaml:2: a second document",
		"# only a comment":                "f.yaml is empty",
		"words: &a [*a]":                  "inside its own anchor",
		bomb:                              "expands to more than the limit",
	} {
		if _, err := decode(text); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestAMissingValueStandsAtTheLineAroundIt(t *testing.T) {
	file, err := Parse("f.yaml", []byte("count: 1\nparts:\n  - name: a\n  - name: b\n"))
	if err != nil {
		t.Fatal(err)
	}
	weight := file.Field("parts").Index(1).Field("weight")
	if got := weight.Errorf("no weight").Error(); weight.Exists() || got != "f.yaml:4: no weight" {
		t.Errorf("exists %v, error %q", weight.Exists(), got)
	}
}

func TestReadRefuses(t *testing.T) {
	dir := t.TempDir()
	large := filepath.Join(dir, "large.yaml")
	if err := os.WriteFile(large, make([]byte, 1<<20+1), 0o600); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{large: "limit of 1 MiB", dir: "directory", filepath.Join(dir, "none.yaml"): "no such file"} {
		if _, err := Read(path, 1<<20); !badinput.Is(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestCountItemsCountsOneList(t *testing.T) {
	for text, want := range map[string]int{
		"rubrics:\n- a\nsites: # all\n- a\n\n# more\n- b\ncollect:\n- c\n":                    2,
		"sites:\r\n  - domain: a\r\n    pages:\r\n    - b\r\n  -\r\n    a: b\r\n":             2,
		"title: |\n  sites:\n  - a\nsites: [a, b]\n":                                          2,
		"title: |\n  sites: [a]\nsites: []\nrubrics: [a, b]\n":                                0,
		"sites:\n  [a, # b, c\n  {domain: d, cohort: it's, pages: [e, f]}, 'g'', ]', h#i,]\n": 4,
		`{"id": "a", "sites":["a\", b", {"domain":"]"}, "c"], "rubrics": ["a", "b"]}`:         3,
	} {
		if got := CountItems([]byte(text), "sites"); got != want {
			t.Errorf("%q: got %d, want %d", text, got, want)
		}
	}
}
