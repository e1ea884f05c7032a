package datasets

import (
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// minimalMeta ends in the list of authors, so that a test can add an author, or a field of the last one.
const minimalMeta = `title: T
version: 1.10
authors:
  - name: Lab
`

func readMetaText(t *testing.T, text string) (Meta, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "meta.yaml")
	writeFile(t, path, text)
	return ReadMeta(path)
}

func TestReadMetaNormalisesIdentifiers(t *testing.T) {
	got, err := readMetaText(t, minimalMeta+`  - {family-names: Doe, orcid: 0000-0002-1825-0097, country: uk}
doi: https://doi.org/10.5281/zenodo.1
date: 2026-12-25
`)
	if err != nil {
		t.Fatal(err)
	}

	want := Meta{
		Title:   "T",
		Version: "1.10",
		DOI:     "10.5281/zenodo.1",
		Date:    "2026-12-25",
		Authors: []Author{{Name: "Lab"}, {FamilyNames: "Doe", ORCID: "https://orcid.org/0000-0002-1825-0097", Country: "GB"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestReadMetaRefusesBadFields(t *testing.T) {
	_, err := readMetaText(t, "title: T\nversion: 1\n")
	wantRefusal(t, err, "authors is missing")

	for line, want := range map[string]string{
		"date: 01/02/2026":            "meta.yaml:5: date must be year-month-day",
		"url: lab.example":            "begins with https://",
		"doi: zenodo.1":               "doi must be",
		"autors: []":                  `did you mean "authors"`,
		"  - Jane Doe":                "meta.yaml:5: an author needs name",
		"  - name: Lab":               "meta.yaml:5: the author Lab is repeated",
		"    affiliation: University": "meta.yaml:4: name is for an organisation",
		"    country: Germany":        "two-letter code",
		"  - {family-names: D, orcid: 0000-0002-1825-0079}": "has a mistyped digit",
		"  - {family-names: D, orcid: 12}":                  "orcid must be",
	} {
		_, err := readMetaText(t, minimalMeta+line+"\n")
		wantRefusal(t, err, want)
	}
}
