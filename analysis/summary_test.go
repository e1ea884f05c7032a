package analysis_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// mixedWave has sites that are scored, excluded for two reasons, pending and withheld.
func mixedWave() *memoryWave {
	m := newWave("x.a", "x.b")
	m.add("a.test", 80, pass).Cohort = "big"
	m.add("b.test", 80, fail).Cohort = "big"
	m.add("c.test", 20, skip).Labels = map[string]string{"country": "de"}
	withoutPages(m.add("walled.test", 90, skip), finding.Challenged).Cohort = "big"
	m.add("unseen.test", skip, warn)
	m.add("later.test").State = finding.Pending
	m.add("").State = finding.Withheld
	return m
}

// strictSettings exclude a site of low confidence, and one whose only check was skipped.
const strictSettings = "missing: drop\nmin_confidence: medium"

func TestSummaryKeepsItsPopulationsApart(t *testing.T) {
	s := must(analysis.Summarise(t.Context(), mixedWave(), byValueOf("a", strictSettings), analysis.Options{}))
	expectJSON(t, "counts", []int{s.Listed, s.Audited, s.Scored, s.Excluded, s.States[finding.Withheld]}, "[7,5,3,2,1]")
	expectJSON(t, "exclusions", s.Exclusions, `{"challenged":1,"no_score":1}`)
	expectJSON(t, "low confidence", s.LowConfidence, `{"challenged":1}`)
	expectJSON(t, "scored", []any{s.Mean, s.Median, s.Q1}, "[60,80,50]")
	expectJSON(t, "all audited", []any{s.AllAudited.N, s.AllAudited.Mean}, "[4,67.5]")

	big, rest := s.Groups[0], s.Groups[1]
	expectJSON(t, "a cohort", []any{big.Name, big.Scored, big.Excluded}, `["big",2,1]`)
	expectJSON(t, "sites without one", []any{rest.Name, rest.SD}, `["(none)",null]`)

	b := s.Adoption["x.b"]
	expectJSON(t, "adoption of a check outside the rubric", []int{b.Count, b.N, b.Unknown}, "[1,5,2]")
	if len(s.Warnings) != 1 || !strings.Contains(s.Warnings[0], "1 pending site") {
		t.Errorf("warnings = %q", s.Warnings)
	}
}

func TestLowConfidenceIsCountedWhereTheRubricKeepsIt(t *testing.T) {
	s := load(t, mixedWave(), byValueOf("a", "")).Summary()
	expectJSON(t, "reasons", []any{s.Exclusions, s.LowConfidence}, `[{},{"challenged":1}]`)
}

func TestGroupingByALabel(t *testing.T) {
	s := must(analysis.Summarise(t.Context(), mixedWave(), byValueOf("a", strictSettings), analysis.Options{By: "country"}))
	expectJSON(t, "group", []any{s.Groups[0].Name, s.Groups[0].Mean}, `["de",20]`)
	_, err := analysis.Summarise(t.Context(), mixedWave(), byValueOf("a", ""), analysis.Options{By: "contry"})
	if !badinput.Is(err) || !strings.Contains(err.Error(), `did you mean "country"`) {
		t.Errorf("a mistyped label gave %v", err)
	}
}

func TestSitesComeRankedWithTheExcludedLast(t *testing.T) {
	var rows []any
	for site := range load(t, mixedWave(), byValueOf("a", strictSettings)).Sites(true) {
		rows = append(rows, []any{site.Site, site.Rank, site.Score, site.Checks["x.a"]})
	}
	expectJSON(t, "rows", rows,
		`[["a.test",1,80,0.8],["b.test",1,80,0.8],["c.test",3,20,0.2],["walled.test",null,90,0.9],["unseen.test",null,null,null]]`)
}

func TestAnUncollectedCheckIsRefusedOrWarnedOf(t *testing.T) {
	if _, err := analysis.Load(t.Context(), mixedWave(), analysis.Options{}, byValueOf("c", "")); !badinput.Is(err) {
		t.Errorf("an uncollected check gave %v", err)
	}
	s := must(analysis.Summarise(t.Context(), mixedWave(), byValueOf("c", ""), analysis.Options{AllowMissing: true}))
	if !slices.ContainsFunc(s.Warnings, func(w string) bool { return strings.Contains(w, "x.c") }) {
		t.Errorf("warnings = %q", s.Warnings)
	}
}
