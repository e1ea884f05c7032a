package analysis

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Scores is a wave scored under one rubric. It holds each site's credits but no findings,
// and needs its source no longer. It never changes, so goroutines may share it.
type Scores struct {
	*roster
	rubric    *rubrics.Rubric
	scorer    *rubrics.Scorer
	sheet     *rubrics.Sheet  // nil inside functions that need only the totals
	totals    []rubrics.Total // beside sites
	standing  standing
	ascending func() []float64 // the included scores, sorted on first use
	passes    []passTally      // beside siteChecks
	doubts    []string         // about how the rubric fits the wave
}

// roster is what one reading of a source found, whatever the rubric.
type roster struct {
	wave       finding.Wave
	by         string
	states     map[finding.State]int
	sites      []site // the audited ones
	siteChecks []siteCheck
}

type site struct {
	key, cohort, group string
	reason             finding.Reason
	confidence         finding.Confidence
	scannerBlocked     bool
}

// Load reads the source once and scores it under each rubric. It refuses a rubric
// that [rubrics.Rubric.Fit] refuses.
func Load(ctx context.Context, source finding.Source, options Options, under ...*rubrics.Rubric) ([]*Scores, error) {
	return reading{Options: options, credits: true, allSiteChecks: true}.load(ctx, source, under...)
}

// reading says how much of a source is kept.
type reading struct {
	Options
	credits       bool // each site's credits, besides its total
	allSiteChecks bool // adoption of every site check, not only the rubrics'
}

func (r reading) load(ctx context.Context, source finding.Source, under ...*rubrics.Rubric) ([]*Scores, error) {
	if err := cmp.Or(r.validate(), rubrics.Distinct(under...)); err != nil {
		return nil, err
	}
	wave := source.Wave()
	shared := &roster{wave: wave, by: cmp.Or(r.By, "cohort"), states: map[finding.State]int{}, sites: make([]site, 0, wave.Listed)}
	all, needed := make([]*Scores, len(under)), []string{}
	for i, rubric := range under {
		doubts, err := rubric.Fit(wave, r.AllowMissing)
		if err != nil {
			return nil, err
		}
		s := &Scores{roster: shared, rubric: rubric, scorer: rubric.Scorer(wave.Vertical), doubts: doubts, totals: make([]rubrics.Total, 0, wave.Listed)}
		if r.credits {
			s.sheet = s.scorer.NewSheet(wave.Listed)
		}
		all[i], needed = s, append(needed, s.scorer.Reads()...)
	}
	shared.siteChecks = siteChecksOf(wave, needed, r.allSiteChecks)
	for _, s := range all {
		s.passes = make([]passTally, len(shared.siteChecks))
	}
	if err := shared.read(ctx, source, r.Options, all); err != nil {
		return nil, err
	}
	for _, s := range all {
		s.standing = standingOf(len(s.totals), func(site int) rubrics.Total { return s.totals[site] })
		s.ascending = sync.OnceValue(func() []float64 { return slices.Sorted(slices.Values(s.standing.included())) })
	}
	return all, nil
}

func (r *roster) read(ctx context.Context, source finding.Source, options Options, all []*Scores) error {
	query, column := finding.Query{Brief: true, Checks: []string{}}, map[string]int{}
	for i, check := range r.siteChecks {
		query.Checks, column[check.id] = append(query.Checks, check.id), i
	}
	statuses, labels := make([]finding.Status, len(r.siteChecks)), map[string]bool{}
	step := options.counter("reading", r.wave.Listed)
	for record, err := range source.Records(ctx, query) {
		if err != nil {
			return err
		}
		step()
		r.states[record.Site.State]++
		if options.By != "" {
			for label := range record.Site.Labels {
				labels[label] = true
			}
		}
		if record.Site.State != finding.Audited {
			continue
		}
		at := &record.Site
		r.sites = append(r.sites, site{at.Key, at.Cohort, groupOf(at, r.by), at.Reason, at.Confidence, at.ScannerBlocked})
		clear(statuses)
		for i := range record.Findings {
			if f := &record.Findings[i]; f.Role == finding.RoleSite {
				if j, wanted := column[f.Check]; wanted {
					statuses[j], r.siteChecks[j].perSite = f.Status, true
				}
			}
		}
		for _, s := range all {
			s.add(record, statuses)
		}
	}
	known := append([]string{"cohort", "platform", "cdn"}, slices.Sorted(maps.Keys(labels))...)
	if !slices.Contains(known, r.by) {
		return badinput.Errorf("no site has the label %q: choose from %s%s", r.by, strings.Join(known, ", "), badinput.Hint(r.by, known))
	}
	return nil
}

func groupOf(s *finding.Site, by string) string {
	switch by {
	case "cohort":
		return s.Cohort
	case "platform": // an analyst's own column of that name comes first
		return cmp.Or(s.Labels[by], s.Platform)
	case "cdn":
		return cmp.Or(s.Labels[by], s.CDN)
	}
	return s.Labels[by]
}

func (s *Scores) add(record finding.Record, statuses []finding.Status) {
	var total rubrics.Total
	if s.sheet == nil {
		total = s.scorer.Total(record)
	} else {
		s.sheet.Add(record)
		total = s.scorer.TotalAt(s.sheet, len(s.totals))
	}
	s.totals = append(s.totals, total)
	for i, status := range statuses {
		s.passes[i].add(status, total.Included())
	}
}

// Wave describes the wave that was scored.
func (s *Scores) Wave() finding.Wave { return s.wave }

// Rubric returns the rubric that the wave was scored under.
func (s *Scores) Rubric() *rubrics.Rubric { return s.rubric }

// Warnings says what makes these scores partial: pending sites, and checks that were never collected.
func (s *Scores) Warnings() []string {
	pending := ""
	if n := s.states[finding.Pending]; n > 0 {
		pending = fmt.Sprintf("wave %s has %s of %d, which no figure includes; run the crawl again to finish it",
			s.wave.ID, document.Count(n, "pending site"), s.wave.Listed)
	}
	return append(sentences(pending), s.doubts...)
}

// describe returns a check's description, or its bare id when the wave does not know it.
func describe(wave finding.Wave, id string) finding.Check {
	for i := range wave.Checks {
		if wave.Checks[i].ID == id {
			return wave.Checks[i]
		}
	}
	return finding.Check{ID: id}
}
