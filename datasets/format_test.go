package datasets_test

import (
	"path/filepath"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/datasets"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Each folder in testdata is a dataset as a release wrote it, and is never regenerated. Verify holds
// the texts of its own version to the letter, so rewording them fails here until the version is raised.
func TestEveryReleasedFormatOpensAndVerifies(t *testing.T) {
	kept, _ := filepath.Glob("testdata/format-*")
	rubric, err := rubrics.Load("sari@v0.2")
	if err != nil || kept == nil {
		t.Fatal(kept, err)
	}
	for _, dir := range kept {
		if verification, err := datasets.Verify(t.Context(), dir, nil); err != nil || !verification.OK {
			t.Errorf("%s: %+v, %v", dir, verification, err)
		}
		dataset, err := datasets.Open(dir)
		if err != nil {
			t.Fatal(err)
		}
		// Of its two sites, one has an llms.txt and nothing else.
		summary, err := analysis.Summarise(t.Context(), dataset, rubric, analysis.Options{})
		if err != nil || summary.Audited != 2 || *summary.AllAudited.Mean != 5 {
			t.Errorf("%s: %+v, %v", dir, summary, err)
		}
		dataset.Close()
	}
}
