package checks

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// The most characters that a finding keeps of any text.
const (
	detailLimit = 300
	urlLimit    = 2048
)

// Result is all that follows from one visit.
type Result struct {
	finding.Record          // the site's Attempt is left for the store to number
	Sampled        []string // the addresses that would pin this sample
	Transient      bool     // trouble that may have passed kept something from us
}

// byID is the list of checks in the order of a record's findings.
var byID = slices.SortedFunc(slices.Values(all), func(a, b check) int { return cmp.Compare(a.ID, b.ID) })

// Run runs every check of the wave's vertical. The cache may hold replies that the crawler has already read.
func Run(visit *evidence.Visit, replies *reply.Cache) Result {
	s := newSite(visit, replies)
	result := Result{Transient: s.metTransientTrouble()}
	result.Site = s.describe()
	result.Findings = make([]finding.Finding, 0, 2*len(byID))
	for _, c := range byID {
		if c.appliesTo(visit.Settings) {
			findings := c.run(s)
			slices.SortStableFunc(findings, func(a, b finding.Finding) int {
				return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Page, b.Page))
			})
			result.Findings = append(result.Findings, findings...)
		}
	}
	if visit.Outcome == finding.Audited {
		result.Bots = s.botPolicies()
		for i := range result.Bots {
			result.Bots[i].Enforced = s.treatmentOf(result.Bots[i].Bot)
		}
	}
	for _, sampled := range s.sample {
		result.Sampled = append(result.Sampled, sampled.fetch.URL)
	}
	return result
}

func (c check) run(s *site) []finding.Finding {
	if v, applies := c.verdictUnseen(s); applies {
		var findings []finding.Finding
		for _, role := range c.roles() {
			findings = append(findings, c.finding(s, role, "", v))
		}
		return findings
	}
	if c.Scope == finding.OncePerSite {
		return []finding.Finding{c.finding(s, finding.RoleSite, "", contained(func() verdict { return c.site(s) }))}
	}
	var findings []finding.Finding
	if c.Scope == finding.EveryPage {
		findings = append(findings, c.onPage(s, finding.RoleHome, s.home))
	}
	if s.pagesRead() == 0 {
		return append(findings, c.finding(s, finding.RoleSample, "", skip(finding.NoPage)))
	}
	for _, sampled := range s.sample {
		findings = append(findings, c.onPage(s, finding.RoleSample, sampled))
	}
	return findings
}

// verdictUnseen is the verdict when the check's requests were never made.
func (c check) verdictUnseen(s *site) (v verdict, applies bool) {
	switch {
	case s.Outcome == finding.OptedOut:
		return verdict{status: finding.Blocked, reason: finding.Robots, confidence: finding.Low, detail: "the site opted out"}, true
	case !c.collectedBy(s.Settings):
		return skip(finding.NotCollected), true
	case s.Outcome != finding.Audited:
		return skip(s.whyNoPage()), true
	}
	return verdict{}, false
}

func (c check) roles() []finding.Role {
	switch c.Scope {
	case finding.EveryPage:
		return []finding.Role{finding.RoleHome, finding.RoleSample}
	case finding.SampledPage:
		return []finding.Role{finding.RoleSample}
	}
	return []finding.Role{finding.RoleSite}
}

func (c check) onPage(s *site, role finding.Role, seen sight) finding.Finding {
	var address string
	if seen.fetch != nil {
		address = seen.fetch.URL
	}
	if role == finding.RoleHome && seen.Reply != nil {
		address = seen.URL.String()
	}
	if seen.blind != "" {
		return c.finding(s, role, address, seen.skipped())
	}
	return c.finding(s, role, address, contained(func() verdict { return c.page(s, seen).from(seen) }))
}

// contained keeps one check's panic from costing the site its other findings.
func contained(judge func() verdict) (v verdict) {
	defer func() {
		if cause := recover(); cause != nil {
			v = skip(finding.CheckError).quoting(fmt.Sprint(cause))
		}
	}()
	return judge()
}

func (c check) finding(s *site, role finding.Role, address string, v verdict) finding.Finding {
	if v.value != nil && (math.IsNaN(*v.value) || math.IsInf(*v.value, 0)) {
		v.value = nil
	}
	return finding.Finding{
		Site: s.Entry.Key, Check: c.ID, Revision: c.Revision, Role: role, Page: safetext.Clip(address, urlLimit),
		Status: v.status, Value: v.value, Reason: v.reason, Confidence: v.confidence,
		Detail: safetext.Clip(v.detail, detailLimit), Quote: safetext.Clip(v.quote, detailLimit), Evidence: v.evidence,
	}
}
