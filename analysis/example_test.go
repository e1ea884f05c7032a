package analysis_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/rubrics"
)

// This example makes a run of five invented sites, scores it, and tests a lighter weight for llms.txt.
func Example() {
	ctx := context.Background()
	scratch, err := os.MkdirTemp("", "example")
	check(err)
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "run")
	_, err = audit.Import(ctx, "testdata/invented.csv", dir, audit.ImportOptions{})
	check(err)

	run, err := audit.Open(ctx, dir, audit.OpenOptions{})
	check(err)
	defer run.Close()
	index, err := rubrics.Load("testdata/index.yaml")
	check(err)
	proposal, err := index.Propose(map[string]float64{"llms.present": 10})
	check(err)
	scores, err := analysis.Load(ctx, run, analysis.Options{}, index, proposal)
	check(err)

	for site := range scores[0].Sites(false) {
		fmt.Println(*site.Rank, site.Site, *site.Score)
	}
	comparison, err := scores[0].Compare(ctx, analysis.Options{Seed: 1}, scores[1])
	check(err)
	after := comparison.Alternatives[0]
	fmt.Printf("median %.1f to %.1f; Spearman %.3f (n = %d)\n", *comparison.Baseline.Median, *after.Median, *after.Spearman, after.Paired)
	// Output:
	// 1 alder.example 100
	// 2 birch.example 60
	// 3 cedar.example 40
	// 4 damson.example 20
	// 4 elm.example 20
	// median 40.0 to 28.6; Spearman 0.684 (n = 5)
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
