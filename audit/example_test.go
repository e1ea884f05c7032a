package audit_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

// Crawl a wave once, and then compare two rubrics on what it saw.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	// An invented site with an llms.txt and nothing else. A real wave comes from waves.Read.
	files := http.NewServeMux()
	files.HandleFunc("/llms.txt", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintln(w, "# An invented site") })
	site := httptest.NewServer(files)
	defer site.Close()
	wave, err := waves.New(waves.Defaults("example", "publisher"), waves.Site{Domain: site.URL})
	if err != nil {
		log.Panic(err)
	}
	options := audit.DefaultCrawlOptions()
	// These two are only for a site of our own.
	options.AllowPrivate = true
	options.Delay = 0
	if _, err := audit.Crawl(ctx, wave, dir, options); err != nil {
		log.Panic(err)
	}

	run, err := audit.Open(ctx, dir, audit.OpenOptions{})
	if err != nil {
		log.Panic(err)
	}
	defer run.Close()
	baseline, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Panic(err)
	}
	alternative, err := rubrics.Load("sari@v0.3")
	if err != nil {
		log.Panic(err)
	}
	comparison, err := analysis.Rescore(ctx, run, analysis.Options{}, baseline, alternative)
	if err != nil {
		log.Panic(err)
	}
	// With no article to read, the site is left out of the headline figures, but AllAudited has it.
	before, after := comparison.Baseline, comparison.Alternatives[0]
	fmt.Println("excluded:", before.Exclusions)
	fmt.Printf("mean: %.1f, then %.1f\n", *before.AllAudited.Mean, *after.AllAudited.Mean)
	// Output:
	// excluded: map[no_candidates:1]
	// mean: 10.0, then 3.0
}

// A run is read and scored site by site, whether it was crawled or, as here, imported.
func ExampleOpen() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "run")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	if _, err := audit.Import(ctx, "testdata/findings.csv", dir, audit.ImportOptions{}); err != nil {
		log.Panic(err)
	}

	run, err := audit.Open(ctx, dir, audit.OpenOptions{})
	if err != nil {
		log.Panic(err)
	}
	defer run.Close()
	rubric, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Panic(err)
	}
	scorer := rubric.Scorer(run.Wave().Vertical)
	for record, err := range run.Records(ctx, finding.Query{Checks: scorer.Reads()}) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(record.Site.Key, record.Findings[0].Check, record.Findings[0].Status, scorer.Score(record).Score)
	}
	// Output:
	// alpha.example llms.present pass 10
	// beta.example llms.present fail 0
}
