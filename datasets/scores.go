package datasets

import (
	"cmp"
	"context"
	"iter"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
)

// score gives the scores under each of the wave's rubrics, its own first.
func (d *Dataset) score(ctx context.Context, progress Progress) ([]*analysis.Scores, error) {
	var under []*rubrics.Rubric
	for _, stored := range d.Wave().Rubrics {
		r, err := rubrics.Library{Stored: d.Wave().Rubrics}.Load(stored.Ref)
		if err != nil {
			return nil, err
		}
		under = append(under, r)
	}
	// Whoever stored a rubric with the wave has accepted the checks that it lacks.
	return analysis.Load(ctx, d, analysis.Options{AllowMissing: true, Progress: progress}, under...)
}

func scoreRows(all []*analysis.Scores) iter.Seq[scoreRow] {
	return func(yield func(scoreRow) bool) {
		for _, scores := range all {
			for s := range scores.Sites(false) {
				if !yield(scoreRow{
					SiteScore: s, rubric: scores.Rubric().Ref(), sha256: scores.Rubric().SHA256(), engine: version.Engine, findingSet: scores.Wave().FindingSet,
					grade: orZero(s.Grade), exclusion: orZero(s.Exclusion), rank: orZero(s.Rank), coverage: &s.Coverage,
				}) {
					return
				}
			}
		}
	}
}

func orZero[T any](p *T) T { return *cmp.Or(p, new(T)) }
