package datasets_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/rubrics"
)

// A dataset is a source like a run, so it can be scored under any rubric whose checks it holds.
func ExampleOpen() {
	dataset, err := datasets.Open("example")
	if err != nil {
		log.Panic(err)
	}
	defer dataset.Close()
	rubric, err := rubrics.Load("sari@v0.3")
	if err != nil {
		log.Panic(err)
	}
	summary, err := analysis.Summarise(context.Background(), dataset, rubric, analysis.Options{})
	if err != nil {
		log.Panic(err)
	}
	fmt.Printf("%s: %d listed, under %s\n", dataset.Meta().Title, summary.Listed, summary.Rubric)
	// Output: Invented stores: 24 listed, under sari@v0.3
}

// The release in the folder "example" is made by scripts/example-dataset.sh.
func ExampleVerify() {
	verification, err := datasets.Verify(context.Background(), "example", nil)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(verification.OK, verification.Differences)
	// Output: true []
}

func ExamplePublish() {
	source, err := datasets.Open("example") // or a run, from audit.Open
	if err != nil {
		log.Panic(err)
	}
	defer source.Close()
	dir, err := os.MkdirTemp("", "releases")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	meta := source.Meta()
	meta.Version, meta.Title = "1.0.1", "Stores that do not exist"
	published, err := datasets.Publish(context.Background(), source, filepath.Join(dir, meta.Version),
		datasets.Options{Meta: meta, Supersedes: "example", Note: "A clearer title."})
	fmt.Println(published.Title, published.Version, err)
	// Output: Stores that do not exist 1.0.1 <nil>
}
