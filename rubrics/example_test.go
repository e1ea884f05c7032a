package rubrics_test

import (
	"fmt"
	"log"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

var invented = finding.Record{
	Site: finding.Site{Key: "news.example", State: finding.Audited, Confidence: finding.Medium},
	Findings: []finding.Finding{
		{Check: "llms.present", Role: finding.RoleSite, Status: finding.Pass},
		{Check: "article.schema", Role: finding.RoleSample, Status: finding.Pass},
		{Check: "article.schema", Role: finding.RoleSample, Status: finding.Fail},
	},
}

func Example() {
	sari, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Fatal(err)
	}
	result := sari.Scorer(finding.Publisher).Score(invented)
	fmt.Println(result.Score, result.Included(), result.Coverage)
	// Output: 14.5 true 0.19
}

func ExampleRubric_Propose() {
	sari, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Fatal(err)
	}
	lighter, err := sari.Propose(map[string]float64{"llms.present": 3})
	if err != nil {
		log.Fatal(err)
	}
	scorer := lighter.Scorer(finding.Publisher)
	fmt.Printf("%.1f, from %v points\n", scorer.Total(invented).Score, scorer.Points())
	// Output: 8.1, from 93 points
}

// A sheet keeps sites' credits, so that other methods can be tried without the findings.
func ExampleScorer_With() {
	sari, err := rubrics.Load("sari@v0.2")
	if err != nil {
		log.Fatal(err)
	}
	scorer := sari.Scorer(finding.Publisher)
	sheet := scorer.NewSheet(1)
	sheet.Add(invented)

	method := scorer.Method()
	method.Missing = rubrics.MissingFull
	fmt.Println(scorer.TotalAt(sheet, 0).Score, "to", scorer.With(method).TotalAt(sheet, 0).Score)
	// Output: 14.5 to 95.5
}
