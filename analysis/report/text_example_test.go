package report_test

import (
	"context"
	"fmt"
	"log"
	"strings"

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

	var text strings.Builder
	if err := report.SummaryText(summary).Write(&text); err != nil {
		log.Fatal(err)
	}
	title, _, _ := strings.Cut(text.String(), "\n")
	fmt.Println(title)
	// Output: Invented stores, under sari@v0.2
}
