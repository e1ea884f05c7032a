package audit

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

// ImportOptions tune [Import].
type ImportOptions struct {
	// Vertical is by default publisher, or that of Onto.
	Vertical finding.Vertical
	// Onto is a [Run] or a dataset. The new run is then a copy of it, with the table's columns as more checks.
	Onto     finding.Source
	Progress func(done, total int) // in sites; may be nil
}

// Imported describes the run that [Import] made.
type Imported struct {
	Sites    int      `json:"sites"`  // the table's rows that the run has
	Checks   []string `json:"checks"` // the table's columns
	Warnings []string `json:"warnings"`
}

// Import makes a run at dir from a CSV, TSV or xlsx table of findings, wholly or not at all.
//
// The table has a row for each site: site, optionally cohort and confidence, and a column for each check, headed
// by a built-in id or x.NAME. A cell is a status, yes or no, true or false, empty for a skip, or a number, which
// is the finding's value and passes unless it is zero.
func Import(ctx context.Context, table, dir string, options ImportOptions) (*Imported, error) {
	vertical, err := options.vertical()
	if err != nil {
		return nil, err
	}
	if options.Progress == nil {
		options.Progress = func(int, int) {}
	}
	var result *Imported
	err = store.Build(ctx, dir, "an import", func(stage string) error {
		sheet, err := readSheet(ctx, table, vertical)
		if err != nil {
			return err
		}
		sites := len(sheet.sites)
		if options.Onto == nil {
			err = importSheet(ctx, sheet, stage, vertical, options.Progress)
		} else {
			sites, err = joinSheet(ctx, sheet, stage, options.Onto, options.Progress)
		}
		result = &Imported{Sites: sites, Warnings: append([]string{}, sheet.warnings...)}
		for _, column := range sheet.columns {
			result.Checks = append(result.Checks, column.check.ID)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func (o ImportOptions) vertical() (finding.Vertical, error) {
	usual := finding.Publisher
	if o.Onto != nil {
		usual = o.Onto.Wave().Vertical
	}
	switch vertical := cmp.Or(o.Vertical, usual); {
	case vertical != finding.Publisher && vertical != finding.Ecommerce:
		return "", badinput.Errorf("unknown vertical %q: use publisher or ecommerce", vertical)
	case o.Onto != nil && vertical != usual:
		return "", badinput.Errorf("the wave to import onto is of the vertical %s, not %s", usual, vertical)
	default:
		return vertical, nil
	}
}

// findingsPerCommit keeps a transaction to a few megabytes.
const findingsPerCommit = 1 << 17

func importSheet(ctx context.Context, sheet *sheet, stage string, vertical finding.Vertical, progress func(done, total int)) error {
	wave, err := importedWave(sheet, vertical)
	if err != nil {
		return err
	}
	err = store.Initialise(ctx, stage, store.Wave{Wave: wave}, func(yield func(evidence.Entry, error) bool) {
		for _, site := range sheet.sites {
			if !yield(evidence.Entry{Key: site.key, Domain: site.key, Cohort: site.cohort}, nil) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return writing(ctx, stage, "an import", func(w *store.Writer) error {
		attempts := make([]store.Attempt, min(len(sheet.sites), findingsPerCommit/len(sheet.columns)))
		done := 0
		for sites := range slices.Chunk(sheet.sites, len(attempts)) {
			for i, site := range sites {
				a := &attempts[i]
				a.Position, a.Site = done+i, finding.Site{Key: site.key, State: finding.Audited, Confidence: site.confidence}
				a.Findings = sheet.appendFindings(a.Findings[:0], done+i)
			}
			if err := cmp.Or(ctx.Err(), w.Commit(attempts[:len(sites)])); err != nil {
				return err
			}
			done += len(sites)
			progress(done, len(sheet.sites))
		}
		return finish(ctx, w)
	})
}

func importedWave(sheet *sheet, vertical finding.Vertical) (finding.Wave, error) {
	rubric, err := rubrics.Load(rubrics.Default)
	if err != nil {
		return finding.Wave{}, err
	}
	const longestID = 50
	name := strings.ReplaceAll(strings.TrimSuffix(sheet.file, filepath.Ext(sheet.file)), `\`, "-")
	settings := waves.Defaults(cmp.Or(safetext.Clip(strings.Trim(name, ". "), longestID), "imported"), string(vertical))
	wave := finding.Wave{
		ID: settings.ID, Title: fmt.Sprintf("Findings imported from %s", sheet.file), Vertical: vertical,
		PagesPerSite: settings.PagesPerSite, Seed: settings.Seed, MaxRedirects: settings.MaxRedirects,
		Collectors: []finding.Collector{}, Rubrics: []finding.Rubric{rubric.Stored(true)}, Checks: Checks(),
		Provenance: finding.Provenance{Engine: version.Engine, ImportedFrom: []string{sheet.file}},
	}
	for _, column := range sheet.columns {
		wave.Collected = append(wave.Collected, column.check.ID)
		if isSignal(column.check.ID) {
			wave.Checks = append(wave.Checks, column.check)
		}
	}
	return wave, nil
}
