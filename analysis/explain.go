package analysis

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/quantum"
	"github.com/sitewave-project/sitewave/rubrics"
)

// Explanation is where one site's points came from, and what would gain it more.
// A site that was not audited has only its Basis, Site, State and Outcome.
type Explanation struct {
	Basis
	SiteScore
	State     finding.State `json:"state"`
	Outcome   finding.Site  `json:"outcome"`
	Ranked    int           `json:"ranked"`     // how many sites have a rank
	Tied      int           `json:"tied"`       // how many others share this one's
	Uncapped  *float64      `json:"uncapped"`   // the score before any gate
	NearGrade bool          `json:"near_grade"` // the score as it is shown would have another grade
	Decimals  int           `json:"decimals"`   // of the score that the rubric shows to people

	Subscores  []rubrics.CategoryResult `json:"subscores"`
	FiredGates []rubrics.FiredGate      `json:"fired_gates"`
	Points     []CheckPoints            `json:"checks"`
	Fixes      []Fix                    `json:"fixes"`    // by points gained
	Unscored   []Verdict                `json:"unscored"` // warns and fails that the rubric ignores, and its deprecated checks
	Citation   *Citation                `json:"citation"`
	Warnings   []string                 `json:"warnings"`
}

// Verdict is a check's findings at one site.
type Verdict struct {
	Check       string            `json:"check"`
	Title       string            `json:"title"`
	Status      finding.Status    `json:"status"` // warn when the pages disagree
	Severity    finding.Severity  `json:"severity"`
	Remediation string            `json:"remediation"`
	Unit        string            `json:"unit,omitempty"` // what the findings' values measure
	Deprecated  bool              `json:"deprecated,omitempty"`
	Findings    []finding.Finding `json:"findings"`
}

// CheckPoints is what a check gave a site. Over all checks, Earned sums to the raw total and Possible to 100.
// Its status follows the credit, since a rubric may judge a finding's value anew.
type CheckPoints struct {
	Verdict
	Category string   `json:"category"`
	Credit   *float64 `json:"credit"`  // nil when skipped or dropped
	Dropped  bool     `json:"dropped"` // out of numerator and denominator
	Earned   float64  `json:"earned"`
	Possible float64  `json:"possible"`
}

// Fix is what the site would gain if one check, and nothing else, passed in full.
// A check that we could not look at has none: it may be in order already.
type Fix struct {
	Check       string           `json:"check"`
	Title       string           `json:"title"`
	Status      finding.Status   `json:"status"`
	Severity    finding.Severity `json:"severity"`
	Remediation string           `json:"remediation"`
	Optional    bool             `json:"optional"` // the rubric forgives its absence
	Gain        float64          `json:"gain"`     // in the score, after curve and gates
	RawGain     float64          `json:"raw_gain"` // before them
	Lifts       []string         `json:"lifts"`    // the gates that would no longer fire
}

// Citation identifies a score for good.
type Citation struct {
	Site         string     `json:"site"`
	Rubric       string     `json:"rubric"`
	RubricSHA256 string     `json:"rubric_sha256"`
	ScanID       *string    `json:"scan_id"`
	ScannedAt    *time.Time `json:"scanned_at"`
	FindingSet   int        `json:"finding_set"`
	Engine       string     `json:"engine"`
	Text         string     `json:"text"`
}

// Explain reads a source and explains the site with the given key.
func Explain(ctx context.Context, source finding.Source, rubric *rubrics.Rubric, key string, options Options) (Explanation, error) {
	var records []finding.Record
	for record, err := range source.Records(ctx, finding.Query{Sites: []string{key}}) {
		if err != nil {
			return Explanation{}, err
		}
		record.Findings = slices.Clone(record.Findings)
		records = append(records, record)
	}
	all, err := reading{Options: options}.load(ctx, source, rubric)
	if err != nil {
		return Explanation{}, err
	}
	if len(records) == 0 {
		keys := make([]string, len(all[0].sites))
		for i, at := range all[0].sites {
			keys[i] = at.key
		}
		return Explanation{}, badinput.Errorf("wave %s has no site %q%s", source.Wave().ID, key, badinput.Hint(key, keys))
	}
	return all[0].Explain(records[0]), nil
}

// Explain explains one of the wave's sites from its whole record.
func (s *Scores) Explain(record finding.Record) Explanation {
	at := record.Site
	e := Explanation{
		Basis: s.basis(), State: at.State, Outcome: at, Decimals: s.scorer.Decimals(), Warnings: s.Warnings(),
		SiteScore: SiteScore{Site: at.Key, Cohort: unlessZero(at.Cohort), Categories: map[string]*float64{}, Gates: []string{}},
		Subscores: []rubrics.CategoryResult{}, FiredGates: []rubrics.FiredGate{}, Points: []CheckPoints{}, Fixes: []Fix{}, Unscored: []Verdict{},
	}
	if at.State != finding.Audited {
		return e
	}
	result, ascending, rank := s.scorer.Score(record), s.ascending(), 0
	if e.Ranked = len(ascending); result.Included() {
		from, _ := slices.BinarySearch(ascending, result.Score)
		to, _ := slices.BinarySearch(ascending, math.Nextafter(result.Score, math.Inf(1)))
		rank, e.Tied = e.Ranked-to+1, max(0, to-from-1)
	}
	e.SiteScore = siteScore(site{at.Key, at.Cohort, "", at.Reason, at.Confidence, at.ScannerBlocked}, result, rank)
	e.Subscores, e.FiredGates = result.Categories, result.Gates
	if result.Scored {
		e.Uncapped, e.NearGrade = &result.Uncapped, s.scorer.Grade(rubrics.Round(result.Score, e.Decimals)) != result.Grade
	}
	for i, entry := range s.scorer.Checks() {
		e.Points = append(e.Points, s.points(record, entry, result.Checks[i]))
	}
	e.Fixes, e.Unscored, e.Citation = s.fixes(record, result, e.Points), s.unscored(record), e.cite()
	return e
}

// verdict gathers a check's findings about the site and about the pages of one role, or of any when that is empty.
func (s *Scores) verdict(record finding.Record, id string, pages finding.Role) Verdict {
	check := describe(s.wave, id)
	v := Verdict{Check: id, Title: check.Title, Status: finding.Skip, Severity: check.Severity, Remediation: check.Remediation, Unit: check.Unit, Findings: []finding.Finding{}}
	for _, f := range record.Findings {
		if f.Check != id || (pages != "" && f.Role != finding.RoleSite && f.Role != pages) {
			continue
		}
		v.Findings = append(v.Findings, f)
		switch {
		case !f.Status.Seen():
		case v.Status == finding.Skip:
			v.Status = f.Status
		case v.Status != f.Status:
			v.Status = finding.Warn
		}
	}
	return v
}

func (s *Scores) points(record finding.Record, entry rubrics.CheckWeight, result rubrics.CheckResult) CheckPoints {
	p := CheckPoints{s.verdict(record, entry.Check, entry.Pages), entry.Category, creditOf(result), result.Dropped, result.Earned, result.Possible}
	if p.Credit != nil && (entry.Steps != nil || entry.Scale != nil) {
		p.Status = statusOf(*p.Credit)
	}
	return p
}

// statusOf sorts credit into full, partial and none.
func statusOf(credit float64) finding.Status {
	switch quantum.Round(credit) {
	case 1:
		return finding.Pass
	case 0:
		return finding.Fail
	}
	return finding.Warn
}

// fixes rescores the site once for each shortfall, so that curves, gates and dropped checks all count.
func (s *Scores) fixes(record finding.Record, now rubrics.Result, points []CheckPoints) []Fix {
	fixes := []Fix{}
	for i, id := range s.scorer.Reads() {
		var v Verdict
		if i < len(points) {
			v = points[i].Verdict
		} else { // only a gate reads it
			v = s.verdict(record, id, s.rubric.Definition().Pages)
		}
		if v.Status != finding.Warn && v.Status != finding.Fail {
			continue
		}
		mended := finding.Record{Site: record.Site, Findings: slices.Clone(record.Findings)}
		for j := range mended.Findings {
			if f := &mended.Findings[j]; f.Check == id && f.Status.Seen() {
				f.Status, f.Value, f.Reason = finding.Pass, nil, ""
			}
		}
		then := s.scorer.Score(mended)
		fix := Fix{id, v.Title, v.Status, v.Severity, v.Remediation, i < len(points) && points[i].Dropped, quantum.Round(then.Score - now.Score), quantum.Round(then.Raw - now.Raw), []string{}}
		for _, gate := range now.Gates {
			if !slices.ContainsFunc(then.Gates, func(g rubrics.FiredGate) bool { return g.ID == gate.ID }) {
				fix.Lifts = append(fix.Lifts, gate.ID)
			}
		}
		fixes = append(fixes, fix)
	}
	slices.SortStableFunc(fixes, func(a, b Fix) int {
		return cmp.Or(cmp.Compare(b.Gain, a.Gain), cmp.Compare(len(b.Lifts), len(a.Lifts)), cmp.Compare(b.RawGain, a.RawGain))
	})
	return fixes
}

func (s *Scores) unscored(record finding.Record) []Verdict {
	definition, deprecated, done := s.rubric.Definition(), map[string]bool{}, map[string]bool{}
	for _, category := range definition.Categories {
		for _, entry := range category.Checks {
			deprecated[entry.Check] = definition.Deprecated(entry)
		}
	}
	for _, id := range s.scorer.Reads() {
		done[id] = true
	}
	verdicts := []Verdict{}
	for _, f := range record.Findings {
		if !done[f.Check] && (f.Status == finding.Warn || f.Status == finding.Fail || (deprecated[f.Check] && f.Status.Seen())) {
			v := s.verdict(record, f.Check, "")
			v.Deprecated, done[f.Check] = deprecated[f.Check], true
			verdicts = append(verdicts, v)
		}
	}
	return verdicts
}

func (e Explanation) cite() *Citation {
	c := &Citation{e.Site, e.Rubric, e.RubricSHA256, unlessZero(e.Outcome.ScanID), unlessZero(e.Outcome.ScannedAt.UTC()), e.FindingSet, e.Engine, ""}
	score := "has no score"
	if e.Score != nil {
		score = fmt.Sprintf("scored %.*f", e.Decimals, rubrics.Round(*e.Score, e.Decimals))
	}
	scan := []string{"Wave " + e.Wave}
	if c.ScanID != nil {
		scan = append(scan, "scan "+*c.ScanID)
	}
	if c.ScannedAt != nil {
		scan = append(scan, c.ScannedAt.Format(time.RFC3339))
	}
	c.Text = fmt.Sprintf("%s %s under %s (SHA-256 %s). %s, finding set %d. Sitewave %s.",
		c.Site, score, c.Rubric, c.RubricSHA256, strings.Join(scan, ", "), c.FindingSet, c.Engine)
	return c
}
