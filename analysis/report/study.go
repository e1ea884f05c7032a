package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
)

// study is a wave, analysed once for everything that is written about it.
type study struct {
	wave    finding.Wave
	release Release
	options analysis.Options

	scores       *analysis.Scores
	summary      analysis.Summary
	alternatives []*analysis.Scores
	comparison   analysis.Comparison // its alternatives stand beside those above

	pagesRead int
	unaudited []finding.Site // those that may be named, up to mostNamed
	bots      []*botTally
}

// mostNamed bounds each list of sites that have no score or do not count.
const mostNamed = 500

func newStudy(ctx context.Context, source finding.Source, release Release, options Options) (*study, error) {
	s := &study{wave: source.Wave(), release: release}
	under, err := s.rubricsFor(options)
	if err != nil {
		return nil, err
	}
	// What the user chose has been judged; a rubric that was saved with the wave needs no second permission.
	s.options = options.Options
	s.options.AllowMissing = true
	all, err := analysis.Load(ctx, source, s.options, under...)
	if err != nil {
		return nil, err
	}
	s.scores, s.alternatives = all[0], all[1:]
	if s.comparison, err = s.scores.Compare(ctx, s.options, s.alternatives...); err != nil {
		return nil, err
	}
	s.summary = s.comparison.Baseline
	return s, s.count(ctx, source)
}

// rubricsFor returns the rubric to score under, then those to compare it with.
func (s *study) rubricsFor(options Options) ([]*rubrics.Rubric, error) {
	var stored []*rubrics.Rubric
	for _, file := range s.wave.Rubrics {
		rubric, err := rubrics.Library{Stored: s.wave.Rubrics}.Load(file.Ref)
		if err != nil {
			return nil, err
		}
		stored = append(stored, rubric)
	}
	for _, chosen := range append([]*rubrics.Rubric{options.Rubric}, options.Alternatives...) {
		if chosen != nil {
			if _, err := chosen.Fit(s.wave, options.AllowMissing); err != nil {
				return nil, err
			}
		}
	}
	main := cmp.Or(options.Rubric, append(stored, rubrics.Builtin()[0])[0])
	others := options.Alternatives
	if len(others) == 0 {
		others = stored
		for _, version := range rubrics.Builtin() {
			if _, err := version.Fit(s.wave, false); err == nil && version.Definition().ID == main.Definition().ID {
				others = append(others, version)
			}
		}
	}
	under := []*rubrics.Rubric{main}
	for _, other := range others {
		if !slices.ContainsFunc(under, func(r *rubrics.Rubric) bool { return r.SHA256() == other.SHA256() }) {
			under = append(under, other)
		}
	}
	return under, rubrics.Distinct(under...)
}

// count reads what scores do not hold: the sites that have none, and the policies towards bots.
func (s *study) count(ctx context.Context, source finding.Source) error {
	for record, err := range source.Records(ctx, finding.Query{NoFindings: true, Bots: true}) {
		if err != nil {
			return err
		}
		switch site := record.Site; site.State {
		case finding.Audited:
			s.pagesRead += site.Pages
			s.tallyBots(record)
		case finding.Withheld, finding.Pending:
		default:
			if len(s.unaudited) < mostNamed {
				s.unaudited = append(s.unaudited, site)
			}
		}
	}
	return nil
}

// excluded returns the audited sites that do not count, up to mostNamed.
func (s *study) excluded() (rows []analysis.SiteScore) {
	for row := range s.scores.Sites(false) {
		if len(rows) == min(mostNamed, s.summary.Excluded) {
			break
		}
		if !row.Included {
			rows = append(rows, row)
		}
	}
	return rows
}

// reweighs reports whether an alternative is the same method with other weights, whose changes are few enough to list.
func (s *study) reweighs(alternative int) bool {
	rubric, other := s.scores.Rubric(), s.alternatives[alternative].Rubric()
	return other.Extends() == rubric.Ref() || other.Definition().ID == rubric.Definition().ID
}

// warningsOf returns the warnings that an alternative adds to the wave's own.
func (s *study) warningsOf(a analysis.Alternative) []string {
	return slices.DeleteFunc(slices.Clone(a.Warnings), func(w string) bool { return slices.Contains(s.summary.Warnings, w) })
}

// check describes a check. An imported signal has only its id.
func (s *study) check(id string) finding.Check { return describeCheck(s.wave, id) }

func describeCheck(wave finding.Wave, id string) finding.Check {
	check := finding.Check{ID: id}
	if i := slices.IndexFunc(wave.Checks, func(c finding.Check) bool { return c.ID == id }); i >= 0 {
		check = wave.Checks[i]
	}
	check.Title = cmp.Or(check.Title, id)
	return check
}

func (s *study) title() string { return cmp.Or(s.release.Title, s.wave.Title, s.wave.ID) }

func (s *study) contact() string { return cmp.Or(s.release.Contact, s.wave.Contact) }

// period words when the sites were scanned, as " on 2026-05-08", or is empty when that is not known.
func (s *study) period() string {
	p := s.wave.Provenance
	first, last := p.FirstScan.UTC().Format(time.DateOnly), p.LastScan.UTC().Format(time.DateOnly)
	switch {
	case p.FirstScan.IsZero() || !s.crawled():
		return ""
	case first == last:
		return " on " + first
	}
	return " from " + first + " to " + last
}
