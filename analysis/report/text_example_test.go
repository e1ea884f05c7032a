package report_test

import (
	"context"
	"log"
	"os"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/rubrics"
)

// This example writes the summary of a published dataset as the summary command does.
func ExampleText() {
	dataset, err := datasets.Open("../../datasets/example")
	if err != nil {
		log.Fatal(err)
	}
	sari, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Fatal(err)
	}
	summary, err := analysis.Summarise(context.Background(), dataset, sari, analysis.Options{})
	if err != nil {
		log.Fatal(err)
	}
	title := report.SummaryText(summary)[:1] // the rest follows it
	if err := title.Write(os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output: Invented stores, under sari@v0.2
}
