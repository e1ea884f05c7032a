package audit

import (
	"context"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
)

// joinSheet copies a source into stage and adds the sheet's columns. It returns how many of the sheet's sites are listed.
func joinSheet(ctx context.Context, sheet *sheet, stage string, onto finding.Source, progress func(done, total int)) (matched int, err error) {
	wave := onto.Wave()
	var added []finding.Check
	for _, column := range sheet.columns {
		if slices.Contains(wave.Collected, column.check.ID) {
			return 0, badinput.Errorf("%s: the wave already has findings of %s, and they are never replaced; head the column with a new x.NAME", sheet.name, column.check.ID)
		}
		added = append(added, column.check)
	}
	if matched, err = sheet.match(ctx, onto); err != nil {
		return 0, err
	}
	if run, isRun := onto.(*Run); isRun {
		err = run.db.CopyTo(ctx, stage)
	} else {
		err = copySource(ctx, onto, stage)
	}
	if err != nil {
		return 0, err
	}
	return matched, writing(ctx, stage, "an import", func(w *store.Writer) error {
		done := 0
		err := w.Join(ctx, sheet.file, added, func(key string) []finding.Finding {
			done++
			progress(done, wave.Listed)
			if index, found := sheet.index[key]; found {
				return sheet.appendFindings(nil, index)
			}
			return sheet.appendFindings(nil, noRow)
		})
		if err != nil {
			return err
		}
		return finish(ctx, w)
	})
}

// match counts the sheet's sites that a source lists, and warns of what does not join up.
func (s *sheet) match(ctx context.Context, source finding.Source) (matched int, err error) {
	listed := make([]bool, len(s.sites))
	var rowless []string
	for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
		if err != nil {
			return 0, err
		}
		if index, found := s.index[record.Site.Key]; found {
			listed[index], matched = true, matched+1
		} else if record.Site.State == finding.Audited {
			rowless = append(rowless, record.Site.Key)
		}
	}
	if matched == 0 {
		return 0, badinput.Errorf("%s: the wave lists none of its sites, such as %s", s.name, s.sites[0].key)
	}
	if first := slices.Index(listed, false); first >= 0 {
		s.warn("left out %s whose site the wave does not list, starting with %s in row %d", document.Count(len(s.sites)-matched, "row"), s.sites[first].key, s.sites[first].row)
	}
	if len(rowless) > 0 {
		s.warn("no row for %s, starting with %s; their findings are skips", document.Count(len(rowless), "audited site"), rowless[0])
	}
	if s.describesSites {
		s.warn("cohort and confidence are not imported onto a wave, whose sites keep their own")
	}
	return matched, nil
}

// copySource makes a run, which has neither evidence nor requests, of any source.
func copySource(ctx context.Context, source finding.Source, stage string) error {
	var withheld []store.Site
	err := store.Initialise(ctx, stage, store.Wave{Wave: source.Wave()}, func(yield func(evidence.Entry, error) bool) {
		position := 0
		for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
			site := record.Site
			if site.State == finding.Withheld { // it may have no name, and a run's list needs one
				site.Key = fmt.Sprintf("withheld-%d.invalid", len(withheld)+1)
				withheld = append(withheld, store.Site{Attempt: store.Attempt{Position: position, Record: finding.Record{Site: site}}})
			}
			if position++; !yield(evidence.Entry{Key: site.Key, Domain: site.Key, Cohort: site.Cohort, Labels: site.Labels}, err) {
				return
			}
		}
	})
	if err != nil {
		return err
	}
	return writing(ctx, stage, "an import", func(w *store.Writer) error {
		var attempts []store.Attempt
		position := -1
		for record, err := range source.Records(ctx, finding.Query{Bots: true}) {
			if err != nil {
				return err
			}
			if position++; record.Site.State != finding.Pending && record.Site.State != finding.Withheld {
				attempts = append(attempts, attemptOf(position, record, withheld))
			}
			if len(attempts) == sitesPerCommit {
				if err := w.Commit(attempts); err != nil {
					return err
				}
				attempts = attempts[:0]
			}
		}
		if err := w.Commit(attempts); err != nil {
			return err
		}
		return w.Withhold(withheld)
	})
}

// attemptOf returns an attempt from which the store works out the record again.
func attemptOf(position int, record finding.Record, withheld []store.Site) store.Attempt {
	attempt := store.Attempt{Position: position, Record: record}
	if record.Site.State == finding.Duplicate {
		attempt.Site.State, attempt.Host = finding.Audited, record.Site.DuplicateOf
		if attempt.Host == "" && len(withheld) > 0 {
			attempt.Host = withheld[0].Site.Key
		}
	}
	for _, f := range record.Findings {
		if f.Role == finding.RoleSample && f.Page != "" && !slices.Contains(attempt.Sampled, f.Page) {
			attempt.Sampled = append(attempt.Sampled, f.Page)
		}
	}
	return attempt
}
