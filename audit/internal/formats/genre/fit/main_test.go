package main

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
)

func writeFile(t *testing.T, path string, content []byte) {
	t.Helper()
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}

// inventedFolder holds 60 pages at like addresses, of which the articles alone have a byline.
func inventedFolder(t *testing.T) string {
	t.Helper()
	folder := t.TempDir()
	index := "id\tkind\turl\nfront\thome\thttps://a.test/\n"
	for i := range 60 {
		kind := "service"
		markup := "<!doctype html><title>Moles</title><h1>Moles</h1>"
		if i%2 == 0 {
			kind = "article"
			markup += "<p>By A. Writer</p>"
		}
		markup += strings.Repeat("<p>Moles dig by night, and rest by day.</p>", 20)

		var packed bytes.Buffer
		zipper := gzip.NewWriter(&packed)
		fmt.Fprint(zipper, markup)
		if err := zipper.Close(); err != nil {
			t.Fatal(err)
		}
		writeFile(t, filepath.Join(folder, fmt.Sprint(i, ".html.gz")), packed.Bytes())
		index += fmt.Sprintf("%d\t%s\thttps://site-%[1]d.test/moles-in-the-garden\n", i, kind)
	}
	writeFile(t, filepath.Join(folder, "pages.tsv"), []byte(index))
	return folder
}

func TestTheFitFindsTheSignThatMattersAndRepeats(t *testing.T) {
	folder := inventedFolder(t)
	fit := func() (report, weights string) {
		var text strings.Builder
		out := filepath.Join(t.TempDir(), "weights.tsv")
		if err := run(&text, []string{folder}, out, true); err != nil {
			t.Fatal(err)
		}
		written, err := os.ReadFile(out)
		if err != nil {
			t.Fatal(err)
		}
		return text.String(), string(written)
	}

	report, weights := fit()
	if !strings.Contains(report, "cross-validated: 0 of 30 refused, 0 of 30 other pages taken") {
		t.Errorf("the report is:\n%s", report)
	}
	if strings.Contains(weights, "\nbyline\t0\t") || !strings.Contains(weights, "\nshare_link\t0\t") {
		t.Errorf("the weights are:\n%s", weights)
	}
	if _, again := fit(); again != weights {
		t.Errorf("a second fit gave:\n%s", again)
	}
}

func TestCrossValidationLearnsNothingFromAPagesOwnDomain(t *testing.T) {
	pages, err := readFolder(inventedFolder(t))
	if err != nil {
		t.Fatal(err)
	}
	for i := range pages {
		if pages[i].is(genre.Article) {
			pages[i].domain = "one.test"
		}
	}

	got := tallyOf(genre.Article, pages, crossValidate(genre.Article, pages), pages[0].folder)
	if got.refused != got.ofGenre {
		t.Errorf("%s, though no other domain has an article", got)
	}
}

func TestABadRowIsNamed(t *testing.T) {
	for _, row := range []string{"a\t\thttps://a.test/", "a\tarticle\tnowhere", "missing\tarticle\thttps://a.test/a"} {
		folder := t.TempDir()
		writeFile(t, filepath.Join(folder, "pages.tsv"), []byte("id\tkind\turl\n"+row))
		if _, err := readFolder(folder); err == nil || !strings.Contains(err.Error(), "pages.tsv:2") {
			t.Errorf("%q gave %v", row, err)
		}
	}
}
