package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// sitesPerCommit keeps a transaction of crawled sites to a few megabytes.
const sitesPerCommit = 500

// MergeOptions tune [Merge].
type MergeOptions struct {
	Progress func(done, total int) // of the listed sites; may be nil
}

// Merged describes the run that [Merge] made.
type Merged struct {
	Listed   int                   `json:"listed"`
	States   map[finding.State]int `json:"states"`
	Overlap  int                   `json:"overlap"` // sites that were scanned more than once
	Warnings []string              `json:"warnings"`
}

// Merge joins runs of one manifest, with their evidence, into a new run at dir, wholly or not at all.
//
// Each run offers its latest attempt at a site. One that got an answer is preferred, then one that met no passing
// trouble, then the later, so the order of the runs never matters. A site that no run has stays pending, and one
// that any run withholds is withheld. The new run is scored under every rubric that any of them holds.
func Merge(ctx context.Context, runs []string, dir string, options MergeOptions) (*Merged, error) {
	if len(runs) == 0 {
		return nil, badinput.Errorf("there are no runs to merge")
	}
	var parts []*store.DB
	defer func() {
		for _, part := range parts {
			_ = part.Close() // it was only read
		}
	}()
	for _, run := range runs {
		part, err := store.Open(ctx, run, 0)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		if err := cmp.Or(part.LimitMemory(ctx), mergeable(ctx, parts[0], part)); err != nil {
			return nil, err
		}
	}
	m := &merger{parts: parts, progress: options.Progress}
	wave, warnings, err := mergedWave(parts)
	if err != nil {
		return nil, err
	}
	m.Listed, m.Warnings = wave.Listed, append([]string{}, warnings...)
	err = store.Build(ctx, dir, "a merge", func(stage string) error {
		if err := store.Initialise(ctx, stage, wave, parts[0].Entries(ctx)); err != nil {
			return err
		}
		return writing(ctx, stage, "a merge", func(w *store.Writer) (err error) {
			if err := m.copySites(ctx, w); err != nil {
				return err
			}
			if m.States, err = w.States(ctx); err != nil {
				return err
			}
			return finish(ctx, w)
		})
	})
	if err != nil {
		return nil, err
	}
	return &m.Merged, nil
}

type merger struct {
	Merged
	parts    []*store.DB
	progress func(done, total int)
}

// offer is one run's view of a site.
type offer struct {
	store.Site
	from *store.DB
}

// copySites walks all the runs' lists in step.
func (m *merger) copySites(ctx context.Context, w *store.Writer) (err error) {
	archive, err := evidence.OpenArchive(w.Dir(), nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, archive.Close()) }()
	nexts := make([]func() (store.Site, error, bool), len(m.parts))
	for i, part := range m.parts {
		next, stop := iter.Pull2(part.Sites(ctx, store.Selection{Query: finding.Query{Bots: true}, AsStored: true, Entries: true, Requests: true}))
		defer stop()
		nexts[i] = next
	}
	var attempts []store.Attempt
	var withheld []store.Site
	offers := make([]offer, len(m.parts))
	for position := range m.Listed {
		for i, next := range nexts {
			site, err, _ := next()
			if err != nil {
				return err
			}
			offers[i] = offer{site, m.parts[i]}
		}
		best := m.choose(offers)
		if best.Withheld {
			withheld = append(withheld, best.Site)
		}
		if best.Attempt.Site.State != finding.Pending {
			if best.Evidence, err = copyEvidence(best, archive); err != nil {
				return err
			}
			attempts = append(attempts, best.Attempt)
		}
		if len(attempts) == sitesPerCommit || position == m.Listed-1 {
			if err := cmp.Or(ctx.Err(), w.Commit(attempts)); err != nil {
				return err
			}
			attempts = attempts[:0]
		}
		if m.progress != nil {
			m.progress(position+1, m.Listed)
		}
	}
	return w.Withhold(withheld)
}

func (m *merger) choose(offers []offer) offer {
	best := slices.MaxFunc(offers, func(a, b offer) int {
		x, y := &a.Attempt.Site, &b.Attempt.Site
		return cmp.Or(cmp.Compare(worth(&a.Attempt), worth(&b.Attempt)), x.ScannedAt.Compare(y.ScannedAt), cmp.Compare(x.ScanID, y.ScanID))
	})
	if slices.ContainsFunc(offers, func(o offer) bool {
		return o.Attempt.Site.Attempt > 0 && o.Attempt.Site.ScanID != best.Attempt.Site.ScanID
	}) {
		m.Overlap++
	}
	best.Withheld = slices.ContainsFunc(offers, func(o offer) bool { return o.Withheld })
	return best
}

// worth ranks attempts by how much they saw, and never by what they found.
func worth(a *store.Attempt) int {
	switch state := a.Site.State; {
	case state == finding.Pending:
		return 0
	case state == finding.Unreachable, state == finding.Rejected:
		return 1
	case a.Transient:
		return 2
	}
	return 3
}

func copyEvidence(o offer, archive *evidence.Archive) (evidence.Location, error) {
	records, err := o.Evidence.Read(o.from.Dir())
	if err != nil {
		return evidence.Location{}, fmt.Errorf("cannot read the evidence of %s: %w", o.Entry.Key, err)
	}
	return archive.Append(records)
}
