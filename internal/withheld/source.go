package withheld

import (
	"context"
	"iter"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// Find learns the names that a source withholds, and takes the keys of others to be withheld too.
func Find(ctx context.Context, source finding.Source, others ...string) (*Names, error) {
	n := &Names{}
	for _, key := range others {
		n.withhold(key)
	}
	for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
		if err != nil {
			return nil, err
		}
		if record.Site.State == finding.Withheld && record.Site.Key != "" {
			n.withhold(record.Site.Key)
		}
	}
	if n.spellings == nil {
		return n, nil
	}
	for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
		if err != nil {
			return nil, err
		}
		if record.Site.State != finding.Withheld {
			n.spare(record.Site.Key)
		}
	}
	return n, nil
}

// Hide returns a source in which a withheld site has a state and nothing else, and no other text names it.
// Quotes are left as they are, since they are never published.
func (n *Names) Hide(source finding.Source) finding.Source {
	if n.spellings == nil {
		return source
	}
	return hidden{source, n}
}

type hidden struct {
	source finding.Source
	*Names
}

func (h hidden) Wave() finding.Wave {
	w := h.source.Wave()
	w.ID, w.Title, w.Provenance.ImportedFrom = h.Text(w.ID), h.Text(w.Title), slices.Clone(w.Provenance.ImportedFrom)
	for i, name := range w.Provenance.ImportedFrom {
		w.Provenance.ImportedFrom[i] = h.Text(name)
	}
	return w
}

func (h hidden) Records(ctx context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		for record, err := range h.source.Records(ctx, q) {
			if !yield(h.record(record), err) {
				return
			}
		}
	}
}

func (h hidden) record(r finding.Record) finding.Record {
	s := &r.Site
	if s.State == finding.Withheld {
		return finding.Record{Site: finding.Site{State: finding.Withheld}}
	}
	s.Cohort, s.Labels, s.Origin, s.DuplicateOf = h.Text(s.Cohort), h.Labels(s.Labels), h.Text(s.Origin), h.Text(s.DuplicateOf)
	r.Findings, r.Bots = slices.Clone(r.Findings), slices.Clone(r.Bots)
	for i, f := range r.Findings {
		r.Findings[i].Page, r.Findings[i].Detail = h.Text(f.Page), h.Text(f.Detail)
	}
	for i, policy := range r.Bots {
		r.Bots[i].Rule = h.Text(policy.Rule)
	}
	return r
}
