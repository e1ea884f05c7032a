package analysis_test

import (
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func TestFixesCountGatesAndLeaveOutSkips(t *testing.T) {
	gated := inventedRubric("gated", `
categories: [{id: all, checks: [{check: x.a, weight: 50}, {check: x.b, weight: 30}, {check: x.c, weight: 20}]}]
gates: [{id: shut, all_zero: [x.open], cap: 40, reason: Shut}]`)
	m := newWave("x.a", "x.b", "x.c", "x.open", "x.other")
	site := m.add("shop.test", pass, warn, skip, fail, fail)
	site.ScanID = "scan-1"
	site.ScannedAt = time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)
	m.add("best.test", pass, pass, pass, pass, pass)
	m.add("tied.test", pass, pass, pass, fail, pass)

	e := must(analysis.Explain(t.Context(), m, gated, "shop.test", analysis.Options{}))
	expectJSON(t, "score", []any{e.Score, e.Raw, e.Uncapped, e.Gates}, `[40,65,65,["shut"]]`)
	expectJSON(t, "rank", []any{e.Rank, e.Tied, e.Ranked}, `[2,1,3]`)

	var fixes []any
	for _, fix := range e.Fixes {
		fixes = append(fixes, []any{fix.Check, fix.Gain, fix.RawGain, fix.Lifts, fix.Remediation})
	}
	expectJSON(t, "fixes", fixes, `[["x.open",25,0,["shut"],"Mend x.open."],["x.b",0,15,[],"Mend x.b."]]`)
	expectJSON(t, "unscored", []any{len(e.Unscored), e.Unscored[0].Check}, `[1,"x.other"]`)
	for _, part := range []string{"shop.test scored 40.0", "gated@v1", gated.SHA256(), "scan-1", "2026-12-01T09:30:00Z", "finding set 1"} {
		if !strings.Contains(e.Citation.Text, part) {
			t.Errorf("the citation %q lacks %q", e.Citation.Text, part)
		}
	}
}

func TestAStatusFollowsTheRubricsOwnThresholds(t *testing.T) {
	m := newWave("x.ms")
	m.add("slow.test", 900)
	strict := inventedRubric("strict", `
categories: [{id: all, checks: [{check: x.ms, weight: 1, steps: {pass: 500, warn: 1000}}]}]`)
	e := load(t, m, strict).Explain(m.records[0])
	expectJSON(t, "the rubric's status", e.Points[0].Status, `"warn"`)
	expectJSON(t, "the finding's own status", e.Points[0].Findings[0].Status, `"pass"`)
	expectNear(t, "gain", &e.Fixes[0].Gain, 50)
}

func TestExplainingASiteWithoutAScore(t *testing.T) {
	e := must(analysis.Explain(t.Context(), mixedWave(), byValueOf("a", ""), "later.test", analysis.Options{}))
	expectJSON(t, "pending site", []any{e.State, e.Score, e.Points, e.Citation}, `["pending",null,[],null]`)
	_, err := analysis.Explain(t.Context(), mixedWave(), byValueOf("a", ""), "waled.test", analysis.Options{})
	if !badinput.Is(err) || !strings.Contains(err.Error(), `did you mean "walled.test"`) {
		t.Errorf("an unknown site gave %v", err)
	}
}

func TestAScoreJustBelowABandIsNearItsGrade(t *testing.T) {
	m := newWave("x.a")
	m.add("near.test", 74.96)
	m.add("far.test", 74.9)
	scores := load(t, m, byValueOf("a", "bands: {levels: [{min: 75, label: A}, {min: 0, label: B}]}"))

	near := scores.Explain(m.records[0])
	expectJSON(t, "74.96", []any{near.Grade, near.NearGrade}, `["B",true]`)
	far := scores.Explain(m.records[1])
	expectJSON(t, "74.9", []any{far.Grade, far.NearGrade}, `["B",false]`)
}

func TestExplanationsAgreeWithTheRanking(t *testing.T) {
	for _, ref := range builtinRefs {
		m := randomWave(3, 80, finding.Ecommerce, builtin(ref))
		scores := load(t, m, builtin(ref))
		rows := map[string]string{}
		for site := range scores.Sites(false) {
			rows[site.Site] = asJSON(site)
		}

		fixes := 0
		for _, record := range m.records {
			e := scores.Explain(record)
			expectJSON(t, e.Site, e.SiteScore, rows[e.Site])

			earned := 0.0
			for _, p := range e.Points {
				earned += p.Earned
			}
			expectNear(t, "the sum of the points", e.Raw, earned)

			for _, fix := range e.Fixes {
				fixes++
				if fix.Gain < 0 {
					t.Errorf("%s: passing %s would cost %s %v", ref, fix.Check, e.Site, fix.Gain)
				}
			}
		}
		if fixes == 0 {
			t.Errorf("%s: no site has a fix", ref)
		}
	}
}

func TestASampleThatTheSourceDoesNotKeepIsKnownFromItsFindings(t *testing.T) {
	scores := must(analysis.Load(t.Context(), mixedWave(), analysis.Options{}, byValueOf("a", "")))[0]
	record := finding.Record{
		Site: finding.Site{Key: "a.test", State: finding.Audited},
		Findings: []finding.Finding{
			{Check: "page.title", Role: finding.RoleHome, Page: "https://a.test/", Status: finding.Pass},
			{Check: "page.title", Role: finding.RoleSample, Page: "https://a.test/flood", Status: finding.Pass},
			{Check: "page.lang", Role: finding.RoleSample, Page: "https://a.test/flood", Status: finding.Pass},
		},
	}
	expectJSON(t, "without reasons", scores.Explain(record).Sample, `[{"page":"https://a.test/flood","pinned":false,"why":""}]`)

	record.Sample = []finding.SampleMember{{Page: "https://a.test/flood", Why: "a byline"}}
	expectJSON(t, "with reasons", scores.Explain(record).Sample, `[{"page":"https://a.test/flood","pinned":false,"why":"a byline"}]`)
}
