package guard

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/version"
)

// judgeFrozen runs today's checks over the frozen evidence.
func judgeFrozen(t *testing.T) []finding.Record {
	t.Helper()
	var records []finding.Record
	seen := map[string]bool{}
	for _, visit := range frozenVisits(t) {
		if seen[visit.Entry.Key] {
			t.Fatalf("two frozen sites are called %s", visit.Entry.Key)
		}
		seen[visit.Entry.Key] = true
		records = append(records, checks.Builtin().Run(visit, new(reply.Cache), nil).Record)
	}
	return records
}

func TestAVerdictChangesOnlyWithItsRevision(t *testing.T) {
	records := judgeFrozen(t)
	for _, check := range checks.Builtin().Checks() {
		got := newGolden(fmt.Sprint("revision ", check.Revision))
		for _, record := range records {
			var verdicts []string
			for _, f := range record.Findings {
				if f.Check == check.ID {
					verdicts = append(verdicts, verdictText(f))
				}
			}
			if len(verdicts) > 0 {
				got.bySite[record.Site.Key] = strings.Join(verdicts, " ")
			}
		}
		expectGolden(t, "testdata/verdicts/"+check.ID+".tsv", got)
	}
}

// verdictText gives all of a finding that a score or a comparison can depend on. Its detail may be reworded freely.
func verdictText(f finding.Finding) string {
	text := string(f.Status)
	if f.Role == finding.RoleHome {
		text = "home:" + text
	}
	if f.Reason != "" {
		text += "/" + string(f.Reason)
	}
	if f.Value != nil {
		text += "=" + strconv.FormatFloat(*f.Value, 'g', 10, 64)
	}
	return text + "," + string(f.Confidence)
}

// A site's own row and its bots belong to no check, so the engine's version stands for their revision.
func TestASiteChangesOnlyWithTheEngine(t *testing.T) {
	sites := newGolden("engine " + version.Engine)
	bots := newGolden("engine " + version.Engine + ", bots " + robots.BotsVersion())
	for _, record := range judgeFrozen(t) {
		s := record.Site
		sites.bySite[s.Key] = fmt.Sprintf("%s reason=%s pages=%d confidence=%s scanner_blocked=%t platform=%s cdn=%s origin=%s",
			s.State, s.Reason, s.Pages, s.Confidence, s.ScannerBlocked, s.Platform, s.CDN, s.Origin)
		bots.bySite[s.Key] = botsText(record.Bots)
	}
	expectGolden(t, "testdata/sites.tsv", sites)
	expectGolden(t, "testdata/bots.tsv", bots)
}

// botsText groups the bots that a site treats alike. The largest group is counted and not named, to keep the golden short.
func botsText(policies []finding.BotPolicy) string {
	var order []string
	groups := map[string][]string{}
	largest := ""
	for _, p := range policies {
		policy := fmt.Sprintf("named=%s allowed=%s line=%d enforced=%s", optional(p.Named), optional(p.Allowed), p.Line, p.Enforced)
		if groups[policy] == nil {
			order = append(order, policy)
		}
		groups[policy] = append(groups[policy], p.Bot)
		if len(groups[policy]) > len(groups[largest]) {
			largest = policy
		}
	}

	parts := []string{fmt.Sprintf("%d bots: %s", len(groups[largest]), largest)}
	for _, policy := range order {
		if policy != largest {
			parts = append(parts, strings.Join(groups[policy], ",")+": "+policy)
		}
	}
	return strings.TrimSpace(strings.Join(parts, "; "))
}

func optional(value *bool) string {
	if value == nil {
		return "null"
	}
	return strconv.FormatBool(*value)
}

// A check that always says the same of the frozen sites could change unnoticed.
func TestEveryCheckPassesAndFallsShortSomewhere(t *testing.T) {
	passes := map[string]bool{}
	fallsShort := map[string]bool{}
	for _, record := range judgeFrozen(t) {
		for _, f := range record.Findings {
			switch f.Status {
			case finding.Pass:
				passes[f.Check] = true
			case finding.Warn, finding.Fail:
				fallsShort[f.Check] = true
			}
			if f.Reason == finding.CheckError {
				t.Errorf("%s crashed on %s: %s", f.Check, f.Site, f.Quote)
			}
		}
	}
	for _, check := range checks.Builtin().Checks() {
		if !passes[check.ID] || !fallsShort[check.ID] {
			t.Errorf("freeze another site for %s: passes %t, warns or fails %t", check.ID, passes[check.ID], fallsShort[check.ID])
		}
	}
}
