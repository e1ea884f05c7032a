package store

import (
	"context"
	"fmt"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// FindingSet says what made a set of findings.
type FindingSet struct {
	Engine    string
	BotList   string
	Checks    []finding.Check
	Collected []string
}

func (b *batch) addFindingSet(number int, set FindingSet) {
	b.add("finding_sets", number, set.Engine, text(set.BotList), b.encoded(set.Checks, 1), b.encoded(set.Collected, 1))
}

// UseSet makes the writer read and score another finding set. It must not be reading meanwhile.
func (w *Writer) UseSet(ctx context.Context, set int) error { return w.load(ctx, set) }

// Draft is a finding set in the making. Readers know nothing of it until it is complete.
type Draft struct {
	Number int
	w      *Writer
}

// NewSet starts the next finding set, clearing away any that was left incomplete.
func (w *Writer) NewSet(ctx context.Context) (*Draft, error) {
	return &Draft{w.defaultSet + 1, w}, w.write(func(b *batch) error {
		for _, table := range []string{"attempts", "findings", "bots", "scores"} {
			b.exec(ctx, fmt.Sprintf("DELETE FROM store.%s WHERE finding_set > %d", table, w.defaultSet))
		}
		return nil
	})
}

// Add stores attempts as they are judged anew, each under its own Site.Attempt. Their requests are stored already.
func (d *Draft) Add(attempts []Attempt) error {
	return d.w.write(func(b *batch) error {
		for i := range attempts {
			d.w.addAttempt(b, d.Number, attempts[i].Site.Attempt, &attempts[i])
		}
		return nil
	})
}

// Complete scores the set and only then makes it the default, so that the default never lacks its scores.
// The writer must not be reading meanwhile, and is good only for closing if this fails.
func (d *Draft) Complete(ctx context.Context, set FindingSet, scorings []Scoring) error {
	w := d.w
	w.wave.FindingSet = d.Number
	if err := w.useViews(ctx, d.Number); err != nil {
		return err
	}
	if err := w.AddScores(ctx, scorings); err != nil {
		return err
	}
	err := w.write(func(b *batch) error {
		b.addFindingSet(d.Number, set)
		return nil
	})
	if err != nil {
		return err
	}
	w.defaultSet = d.Number
	return w.load(context.WithoutCancel(ctx), d.Number)
}

// Join adds imported checks to a copy of a run. findingsOf gives their findings for a site's key; those hold for every
// attempt and finding set, in place of any that the crawl has of the same checks. The copy's scores are dropped.
func (w *Writer) Join(ctx context.Context, source string, checks []finding.Check, findingsOf func(key string) []finding.Finding) error {
	err := w.write(func(b *batch) error {
		for _, check := range checks {
			b.add("joined_checks", check.ID, b.encoded(check, 1), text(source))
		}
		b.exec(ctx, "DELETE FROM store.scores")
		return nil
	})
	if err != nil {
		return err
	}
	for sites, err := range w.Ranges(ctx, Selection{Query: finding.Query{NoFindings: true}}) {
		if err != nil {
			return err
		}
		err = w.write(func(b *batch) error {
			for i := range sites {
				w.addFindings(b, sites[i].Position, 0, 0, findingsOf(sites[i].Site.Key))
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return w.load(ctx, w.wave.FindingSet)
}
