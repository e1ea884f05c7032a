// Command fit fits the weights by which the sampler knows articles and product pages, and measures how often it is right.
//
//	go run ./audit/internal/formats/genre/fit [-v] [-out audit/internal/formats/genre/weights.tsv] FOLDER...
//
// Each folder holds saved pages as ID.html.gz, and a pages.tsv whose header names the columns id, kind and url, and
// optionally encoding. The kinds "article" and "product" are the genres, "home" is passed over, and any other is neither.
// The same pages always give the same weights. New weights need a new collect.SamplerRevision.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"

	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
)

var genres = []genre.Genre{genre.Article, genre.Product}

func main() {
	out := flag.String("out", "", "write the weights to this `file`")
	verbose := flag.Bool("v", false, "name each page that cross-validation judges wrongly")
	flag.Parse()

	if err := run(os.Stdout, flag.Args(), *out, *verbose); err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func run(report io.Writer, folders []string, out string, verbose bool) error {
	var pages []labelledPage
	for _, folder := range folders {
		inFolder, err := readFolder(folder)
		if err != nil {
			return err
		}
		pages = append(pages, inFolder...)
	}
	if len(pages) == 0 {
		return errors.New("name a folder of labelled pages")
	}

	model := genre.Model{}
	for _, g := range genres {
		model[g] = fitWeights(g, pages)
		fitted := decideAll(g, pages, model[g])
		validated := crossValidate(g, pages)

		for _, folder := range folders {
			fmt.Fprintf(report, "%ss in %s\n", g, folder)
			fmt.Fprintf(report, "  cross-validated: %s\n", tallyOf(g, pages, validated, folder))
			fmt.Fprintf(report, "  as fitted:       %s\n", tallyOf(g, pages, fitted, folder))
		}
		if verbose {
			listMistakes(report, g, pages, validated)
		}
	}

	if out == "" {
		return nil
	}
	return os.WriteFile(out, []byte(model.String()), 0o644)
}
