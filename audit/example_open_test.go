package audit_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
)

// A run is read site by site, whether it was crawled or, as here, imported.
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
	for record, err := range run.Records(ctx, finding.Query{Checks: []string{"llms.present"}}) {
		if err != nil {
			log.Panic(err)
		}
		fmt.Println(record.Site.Key, record.Findings[0].Status)
	}
	// Output:
	// alpha.example pass
	// beta.example fail
}
