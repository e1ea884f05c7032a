package analysis

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Basis names what a result was computed from.
type Basis struct {
	Wave         string           `json:"wave"`
	WaveTitle    string           `json:"wave_title"`
	Vertical     finding.Vertical `json:"vertical"`
	FindingSet   int              `json:"finding_set"`
	Rubric       string           `json:"rubric"` // id@version
	RubricTitle  string           `json:"rubric_title"`
	RubricSHA256 string           `json:"rubric_sha256"`
	Engine       string           `json:"engine"`
}

func (s *Scores) basis() Basis {
	return Basis{s.wave.ID, s.wave.Title, s.wave.Vertical, s.wave.FindingSet, s.rubric.Ref(), s.rubric.Title(), s.rubric.SHA256(), version.Engine}
}

// Summary is a wave's headline figures under one rubric. Its [Statistics] are those of the scored sites.
type Summary struct {
	Basis
	Listed     int                   `json:"listed"`
	States     map[finding.State]int `json:"states"`
	Audited    int                   `json:"audited"` // Scored + Excluded
	Scored     int                   `json:"scored"`  // included in statistics and ranks
	Excluded   int                   `json:"excluded"`
	Exclusions map[string]int        `json:"exclusions"` // by why no page was read, or else by the rubric's rule

	Confidence     map[finding.Confidence]int `json:"confidence"`      // of the audited
	LowConfidence  map[string]int             `json:"low_confidence"`  // by reason, whether or not the rubric excludes them
	ScannerBlocked int                        `json:"scanner_blocked"` // audited sites that turned away even a browser

	Statistics
	AllAudited Statistics          `json:"all_audited"` // with the excluded in, where they have a score
	Grades     []GradeCount        `json:"grades"`      // of the scored, from the top; empty without bands
	By         string              `json:"by"`
	Groups     []Group             `json:"groups"` // by name; empty when no site is in one
	Adoption   map[string]Adoption `json:"adoption"`
	Warnings   []string            `json:"warnings"`
}

// Statistics describe N scores. Quartiles are of type 7, and SD is over N−1.
type Statistics struct {
	N      int      `json:"n"`
	Mean   *float64 `json:"mean"`
	Median *float64 `json:"median"`
	Min    *float64 `json:"min"`
	Max    *float64 `json:"max"`
	SD     *float64 `json:"sd"`
	Q1     *float64 `json:"q1"`
	Q3     *float64 `json:"q3"`
	Note   string   `json:"note,omitempty"`
}

// statisticsOf sorts the scores.
func statisticsOf(scores []float64) Statistics {
	slices.Sort(scores)
	at := func(p float64) *float64 { return defined(quantum.Round(stats.Quantile(scores, p))) }
	s := Statistics{
		N: len(scores), Mean: defined(quantum.Round(stats.Mean(scores))), SD: defined(stats.SD(scores)),
		Min: at(0), Q1: at(0.25), Median: at(0.5), Q3: at(0.75), Max: at(1),
	}
	switch s.N {
	case 0:
		s.Note = "No site is scored, so there are no statistics."
	case 1:
		s.Note = "One site has no standard deviation."
	}
	return s
}

// GradeCount is how many scored sites have a grade.
type GradeCount struct {
	Grade string `json:"grade"`
	Count int    `json:"count"`
}

// Ungrouped is the name of the [Group] of sites that lack the cohort or label.
const Ungrouped = "(none)"

// Group is the audited sites that share a cohort or label, with the statistics of those that are scored.
type Group struct {
	Name     string `json:"name"`
	Audited  int    `json:"audited"`
	Scored   int    `json:"scored"`
	Excluded int    `json:"excluded"`
	Statistics
}

// Summarise reads a source and summarises it under a rubric.
func Summarise(ctx context.Context, source finding.Source, rubric *rubrics.Rubric, options Options) (Summary, error) {
	all, err := reading{Options: options, allSiteChecks: true}.load(ctx, source, rubric)
	if err != nil {
		return Summary{}, err
	}
	return all[0].Summary(), nil
}

// Summary returns the headline figures, grouped as [Load] was asked to.
func (s *Scores) Summary() Summary {
	summary := Summary{
		Basis: s.basis(), States: map[finding.State]int{}, Audited: len(s.sites), Exclusions: map[string]int{},
		Confidence: map[finding.Confidence]int{finding.High: 0, finding.Medium: 0, finding.Low: 0}, LowConfidence: map[string]int{},
		Statistics: s.standing.statistics(), Grades: s.grades(), By: s.by, Groups: s.groups(func(at *site) string { return at.group }),
		Adoption: map[string]Adoption{}, Warnings: s.Warnings(),
	}
	summary.Scored, summary.Excluded = summary.N, summary.Audited-summary.N
	for _, state := range finding.States() {
		summary.States[state] = s.states[state]
		summary.Listed += s.states[state]
	}
	audited := make([]float64, 0, len(s.sites))
	for i, total := range s.totals {
		at := &s.sites[i]
		if total.Scored {
			audited = append(audited, total.Score)
		}
		if !total.Included() {
			summary.Exclusions[exclusionReason(total, at.reason)]++
		}
		if summary.Confidence[at.confidence]++; at.confidence == finding.Low {
			summary.LowConfidence[cmp.Or(string(at.reason), string(rubrics.LowConfidence))]++
		}
		if at.scannerBlocked {
			summary.ScannerBlocked++
		}
	}
	summary.AllAudited = statisticsOf(audited)
	for i, check := range s.siteChecks {
		if check.perSite {
			summary.Adoption[check.id] = s.passes[i].all().adoption(check.title)
		}
	}
	return summary
}

// exclusionReason prefers what kept the pages from us to the bare fact of low confidence.
func exclusionReason(total rubrics.Total, noPages finding.Reason) string {
	if total.Exclusion == rubrics.LowConfidence && noPages != "" {
		return string(noPages)
	}
	return string(total.Exclusion)
}

func (s *Scores) grades() []GradeCount {
	grades, bands := []GradeCount{}, s.rubric.Definition().Bands
	if bands == nil {
		return grades
	}
	counts := map[string]int{}
	for _, score := range s.standing.included() {
		counts[s.scorer.Grade(score)]++
	}
	for _, band := range bands.Levels {
		grades = append(grades, GradeCount{band.Label, counts[band.Label]})
	}
	return grades
}

func (s *Scores) groups(nameOf func(*site) string) []Group {
	members := map[string][]int{}
	for i := range s.sites {
		name := nameOf(&s.sites[i])
		members[name] = append(members[name], i)
	}
	names, groups := slices.Sorted(maps.Keys(members)), []Group{}
	if len(names) > 0 && names[0] == "" {
		if len(names) == 1 {
			return groups
		}
		names = append(names[1:], "")
	}
	for _, name := range names {
		var scores []float64
		for _, i := range members[name] {
			if s.totals[i].Included() {
				scores = append(scores, s.totals[i].Score)
			}
		}
		audited := len(members[name])
		groups = append(groups, Group{cmp.Or(name, Ungrouped), audited, len(scores), audited - len(scores), statisticsOf(scores)})
	}
	return groups
}
