package audit

import (
	"context"
	"errors"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/rubrics"
)

// SaveScores stores a finding set's scores under more rubrics, beside those that the run has; set 0 is the latest.
// The run keeps each rubric's text, and from then on its scores follow every retry and recheck.
// A rubric that reuses a stored id@version with other content is refused.
func SaveScores(ctx context.Context, dir string, findingSet int, under ...*rubrics.Rubric) error {
	return writing(ctx, dir, "a rescore", func(w *store.Writer) error {
		if findingSet != 0 {
			if err := w.UseSet(ctx, findingSet); err != nil {
				return err
			}
		}
		return storeScores(ctx, w, under...)
	})
}

// writing does work as the run's one writer.
func writing(ctx context.Context, dir, activity string, work func(*store.Writer) error) (err error) {
	w, err := store.OpenWriter(ctx, dir, activity)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Close()) }()
	return work(w)
}

// finish brings what follows from a run's attempts up to date: its lock file and its scores.
func finish(ctx context.Context, w *store.Writer) error {
	if err := writeLock(ctx, w.DB); err != nil {
		return err
	}
	return storeScores(ctx, w)
}

// storeScores adds the scores that are missing under the run's rubrics and under any more.
func storeScores(ctx context.Context, w *store.Writer, more ...*rubrics.Rubric) error {
	scorings, err := scoringsOf(w.Wave(), more...)
	if err != nil {
		return err
	}
	return w.AddScores(ctx, scorings)
}

func scoringsOf(wave finding.Wave, more ...*rubrics.Rubric) (scorings []store.Scoring, err error) {
	var all []*rubrics.Rubric
	for _, stored := range wave.Rubrics {
		rubric, err := rubrics.Parse(stored.Ref, []byte(stored.Text))
		if err != nil {
			return nil, err
		}
		all = append(all, rubric)
	}
	all = append(all, more...)
	if err := rubrics.Distinct(all...); err != nil {
		return nil, err
	}
	for _, rubric := range all {
		if slices.ContainsFunc(scorings, func(s store.Scoring) bool { return s.Rubric.Ref == rubric.Ref() }) {
			continue
		}
		scorer := rubric.Scorer(wave.Vertical)
		scorings = append(scorings, store.Scoring{
			Rubric: rubric.Stored(false), Reads: scorer.Reads(),
			Score: func(record finding.Record) store.Score { return storedScore(scorer.Score(record)) },
		})
	}
	return scorings, nil
}

func storedScore(result rubrics.Result) store.Score {
	score := store.Score{Grade: result.Grade, Included: result.Included(), Coverage: result.Coverage, Categories: map[string]*float64{}}
	if result.Scored {
		score.Score, score.Raw = new(result.Score), new(result.Raw)
	}
	for _, category := range result.Categories {
		score.Categories[category.ID] = category.Score
	}
	for _, gate := range result.Gates {
		score.Gates = append(score.Gates, gate.ID)
	}
	return score
}
