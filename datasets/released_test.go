package datasets

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
)

// releasedDatasets were written by released versions of Sitewave, and are never regenerated. Their sites are invented.
// The second has two rubrics, sites excluded for several reasons and a changelog, so that its README has most kinds of figure.
var releasedDatasets = []string{"testdata/format-1", "testdata/format-1-corrected"}

func TestReleasedDatasetsOpenAndVerify(t *testing.T) {
	for _, dir := range releasedDatasets {
		if got := verify(t, dir); !got.OK {
			t.Errorf("%s: %+v", dir, got)
		}
		if got := open(t, dir).Wave().Provenance.SamplerRevisions; !slices.Equal(got, []int{1}) {
			t.Errorf("%s has the sampler revisions %v, want [1]", dir, got)
		}
	}
}

func TestAReleasedDatasetCanBeScored(t *testing.T) {
	summary, err := analysis.Summarise(t.Context(), open(t, "testdata/format-1"), builtinRubric("sari@v0.2"), analysis.Options{})
	if err != nil {
		t.Fatal(err)
	}
	// Of its two sites, one has an llms.txt and nothing else.
	if summary.Audited != 2 || *summary.AllAudited.Mean != 5 {
		t.Errorf("got %+v", summary)
	}
}

// However this version words its texts, it must still prove every number in those of a released dataset.
func TestEveryNumberInAReleasedTextIsProved(t *testing.T) {
	digits := regexp.MustCompile(`\d+`)
	d := open(t, "testdata/format-1-corrected")
	texts, err := d.texts(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	forgeries := 0
	for _, expected := range texts {
		published, err := d.readText(expected.name)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(published) {
			for _, span := range digits.FindAllStringIndex(line, maxNumbersPerLine) {
				forgeries++
				forgedLine := line[:span[0]] + "7" + line[span[0]:]
				forged := strings.Replace(published, line, forgedLine, 1)

				v := newVerifier(d)
				v.compareProse(expected.name, "", forged, expected.content)
				if v.result.Total == 0 {
					t.Errorf("%s passes with the line %q", expected.name, forgedLine)
				}
			}
		}
	}
	if forgeries < 200 {
		t.Errorf("only %d numbers were forged", forgeries)
	}
}

// maxNumbersPerLine keeps the test quick, where a hash has dozens of runs of digits.
const maxNumbersPerLine = 12
