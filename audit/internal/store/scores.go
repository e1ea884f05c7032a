package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/version"
)

// Score is what is stored of a site's result under a rubric.
type Score struct {
	Score, Raw *float64
	Grade      string
	Included   bool
	Coverage   float64
	Categories map[string]*float64
	Gates      []string
}

// Scoring is a rubric with the means to apply it.
type Scoring struct {
	Rubric finding.Rubric
	Reads  []string // the checks that Score needs
	Score  func(finding.Record) Score
}

// AddScores scores each audited site that has no score yet for its latest attempt, and keeps the rubrics that are new.
// The caller sees to it that no two rubrics share a Ref.
func (w *Writer) AddScores(ctx context.Context, scorings []Scoring) error {
	ordinals, err := w.keepRubrics(scorings)
	if err != nil {
		return err
	}
	query := finding.Query{Brief: true}
	for _, scoring := range scorings {
		query.Checks = append(query.Checks, scoring.Reads...)
	}
	query.Checks = slices.Compact(slices.Sorted(slices.Values(query.Checks)))

	type scored struct{ position, attempt, rubric int }
	set, known := w.wave.FindingSet, map[scored]bool{}
	for sites, err := range w.Ranges(ctx, Selection{Query: query}) {
		if err != nil {
			return err
		}
		clear(known)
		where := between(sites[0].Position, sites[len(sites)-1].Position)
		err = w.each(ctx, fmt.Sprintf("SELECT position, attempt, rubric FROM store.scores WHERE finding_set = %d AND %s", set, where), func(r row) error {
			known[scored{r.int(0), r.int(1), r.int(2)}] = true
			return nil
		})
		if err != nil {
			return err
		}
		err = w.write(func(b *batch) error {
			for i := range sites {
				site := &sites[i]
				for j, scoring := range scorings {
					if site.Site.State != finding.Audited || known[scored{site.Position, site.Site.Attempt, ordinals[j]}] {
						continue
					}
					s := scoring.Score(site.Record)
					b.add("scores", site.Position, site.Site.Attempt, set, ordinals[j], optional(s.Score), optional(s.Raw), text(s.Grade),
						s.Included, s.Coverage, b.encoded(s.Categories, 1), b.encoded(s.Gates, len(s.Gates)), version.Engine)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// keepRubrics returns the number under which each rubric is stored.
func (w *Writer) keepRubrics(scorings []Scoring) (ordinals []int, err error) {
	stored := slices.Clone(w.wave.Rubrics)
	err = w.write(func(b *batch) error {
		for _, scoring := range scorings {
			ordinal := slices.IndexFunc(stored, func(r finding.Rubric) bool { return r.Ref == scoring.Rubric.Ref })
			if ordinal < 0 {
				ordinal, stored = len(stored), append(stored, scoring.Rubric)
				b.addRubric(ordinal, scoring.Rubric)
			}
			ordinals = append(ordinals, ordinal)
		}
		return nil
	})
	if err == nil {
		w.wave.Rubrics = stored
	}
	return ordinals, err
}
