package analysis_test

import (
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

func TestFixesCountGatesAndSpareWhatWasNotSeen(t *testing.T) {
	gated := rubric("gated", `
categories: [{id: all, checks: [{check: x.a, weight: 50}, {check: x.b, weight: 30}, {check: x.c, weight: 20}]}]
gates: [{id: shut, all_zero: [x.open], cap: 40, reason: Shut}]`)
	m := newWave("x.a", "x.b", "x.c", "x.open", "x.other")
	site := m.add("shop.test", pass, warn, skip, fail, fail)
	site.ScanID, site.ScannedAt = "scan-1", time.Date(2026, 12, 1, 9, 30, 0, 0, time.UTC)
	m.add("best.test", pass, pass, pass, pass, pass)
	m.add("tied.test", pass, pass, pass, fail, pass)

	e := must(analysis.Explain(t.Context(), m, gated, "shop.test", analysis.Options{}))
	same(t, "standing", []any{e.Score, e.Raw, e.Uncapped, e.Rank, e.Tied, e.Ranked, e.Gates}, `[40,65,65,2,1,3,["shut"]]`)
	var fixes []any
	for _, fix := range e.Fixes {
		fixes = append(fixes, []any{fix.Check, fix.Gain, fix.RawGain, fix.Lifts, fix.Remediation})
	}
	same(t, "fixes", fixes, `[["x.open",25,0,["shut"],"Mend x.open."],["x.b",0,15,[],"Mend x.b."]]`)
	same(t, "unscored", []any{len(e.Unscored), e.Unscored[0].Check}, `[1,"x.other"]`)
	for _, part := range []string{"shop.test scored 40.0", "gated@v1", gated.SHA256(), "scan-1", "2026-12-01T09:30:00Z", "finding set 1"} {
		if !strings.Contains(e.Citation.Text, part) {
			t.Errorf("the citation %q lacks %q", e.Citation.Text, part)
		}
	}
}

func TestAStatusFollowsTheRubricsOwnThresholds(t *testing.T) {
	m := newWave("x.ms")
	m.add("slow.test", 900)
	strict := rubric("strict", "categories: [{id: all, checks: [{check: x.ms, weight: 1, steps: {pass: 500, warn: 1000}}]}]")
	e := load(t, m, strict).Explain(m.records[0])
	same(t, "verdict", []any{e.Points[0].Status, e.Points[0].Findings[0].Status, e.Fixes[0].Gain}, `["warn","pass",50]`)
}

func TestExplainingASiteWithoutAScore(t *testing.T) {
	e := must(analysis.Explain(t.Context(), mixedWave(), only("a", ""), "later.test", analysis.Options{}))
	same(t, "pending site", []any{e.State, e.Score, e.Points, e.Citation}, `["pending",null,[],null]`)
	_, err := analysis.Explain(t.Context(), mixedWave(), only("a", ""), "waled.test", analysis.Options{})
	if !badinput.Is(err) || !strings.Contains(err.Error(), `did you mean "walled.test"`) {
		t.Errorf("an unknown site gave %v", err)
	}
}

func TestExplanationsAgreeWithTheRanking(t *testing.T) {
	for _, ref := range []string{"sari@v0.2", "agentspeed@r2026.07.1", "aur@v1.0.1"} {
		m := randomWave(3, 80, finding.Ecommerce, builtin(ref))
		scores, rows := load(t, m, builtin(ref)), map[string]string{}
		for site := range scores.Sites(false) {
			rows[site.Site] = asJSON(site)
		}
		for _, record := range m.records {
			e, earned := scores.Explain(record), 0.0
			same(t, e.Site, e.SiteScore, rows[e.Site])
			for _, p := range e.Points {
				earned += p.Earned
			}
			near(t, "the sum of the points", e.Raw, earned)
			for _, fix := range e.Fixes {
				if fix.Gain < 0 {
					t.Errorf("%s: passing %s would cost %s %v", ref, fix.Check, e.Site, fix.Gain)
				}
			}
		}
	}
}
