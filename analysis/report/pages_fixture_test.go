package report

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

// inventedWave is a [finding.Source] in memory.
type inventedWave struct {
	wave    finding.Wave
	records []finding.Record
}

func (w *inventedWave) Wave() finding.Wave { return w.wave }

func (w *inventedWave) Records(_ context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		for _, record := range w.records {
			if (q.Sites == nil || slices.Contains(q.Sites, record.Site.Key)) && !yield(record, nil) {
				return
			}
		}
	}
}

// inventWave gives so many sites random findings for a rubric's checks. Every tenth has no pages.
func inventWave(t testing.TB, ref string, sites int) *inventedWave {
	rubric, err := rubrics.Load(ref)
	if err != nil {
		t.Fatal(err)
	}
	ids, scanned := rubric.Scorer(finding.Ecommerce).Reads(), time.Date(2026, 5, 8, 9, 0, 0, 0, time.UTC)
	w := &inventedWave{wave: finding.Wave{
		ID: "invented", Title: "Invented stores", Vertical: finding.Ecommerce, Listed: sites, FindingSet: 1, Collected: ids,
		Collectors: []finding.Collector{finding.Core}, Rubrics: []finding.Rubric{rubric.Stored(true)},
		Provenance: finding.Provenance{FirstScan: scanned, LastScan: scanned},
	}}
	for _, id := range ids {
		w.wave.Checks = append(w.wave.Checks, finding.Check{ID: id, Title: "About " + id, Class: finding.Deterministic, Scope: finding.OncePerSite, Remediation: "Mend " + id})
	}
	dice := rand.New(rand.NewPCG(1, 2))
	for i := range sites {
		record := finding.Record{Site: finding.Site{
			Key: fmt.Sprintf("shop-%d.test", i), Cohort: []string{"large", "small", "tiny"}[i%3], State: finding.Audited, Confidence: finding.High, Pages: 3,
		}}
		if i%10 == 9 {
			record.Site.Confidence, record.Site.Pages, record.Site.Reason = finding.Low, 0, finding.Challenged
		}
		quality := dice.Float64()
		for _, id := range ids {
			f := finding.Finding{Site: record.Site.Key, Check: id, Role: finding.RoleSite, Status: finding.Fail}
			if dice.Float64() < quality {
				f.Status = finding.Pass
			}
			record.Findings = append(record.Findings, f)
		}
		w.records = append(w.records, record)
	}
	return w
}

func (w *inventedWave) scores(t testing.TB, rubric *rubrics.Rubric) *analysis.Scores {
	if rubric == nil {
		rubric, _ = rubrics.Load(w.wave.Rubrics[0].Ref)
	}
	all, err := analysis.Load(t.Context(), w, analysis.Options{}, rubric)
	if err != nil {
		t.Fatal(err)
	}
	return all[0]
}

// written writes a report, and returns every file in its folder.
func written(t *testing.T, source finding.Source, dir string, options Options) map[string]string {
	t.Helper()
	options.Draws = 50
	if _, err := Write(t.Context(), source, dir, options); err != nil {
		t.Fatal(err)
	}
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(os.DirFS(dir), path)
		files[path] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}
