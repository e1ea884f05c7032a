package checks

import (
	"cmp"
	"log/slog"
	"math"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/panics"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// detailLimit is the most characters that a finding keeps of a detail or a quote.
const detailLimit = 300

// Result is all that follows from one visit.
type Result struct {
	finding.Record          // the site's Attempt is left for the store to number
	Sampled        []string // the addresses that would pin this sample
	Transient      bool     // some request failed in a way that a retry may not repeat
}

// Run runs every check of the visit's vertical. The cache may hold replies that the crawler has already read.
//
// Run does not panic. A panic is logged with its stack, and what it kept from being judged is given the
// reason [finding.CheckError]. A nil log discards.
func (s Set) Run(visit *evidence.Visit, replies *reply.Cache, log *slog.Logger) Result {
	r := runner{view: newVisitView(visit, replies), log: log}
	r.pagesErr = r.contain(r.view.readPages)

	var result Result
	result.Site = r.siteRow()
	result.Bots = r.botPolicies()
	result.Findings = make([]finding.Finding, 0, 2*len(s.byID))
	for _, c := range s.byID {
		if c.appliesTo(visit.Settings) {
			result.Findings = append(result.Findings, r.findings(c)...)
		}
	}

	// After a panic here the site is not retried, since the same evidence would set it off again.
	_ = r.contain(func() {
		result.Sampled = r.view.sampledAddresses()
		result.Transient = r.view.hadTransientFailure()
	})
	return result
}

// runner judges one visit, and contains the panics that judging it sets off.
type runner struct {
	view     *visitView
	log      *slog.Logger
	pagesErr error // the panic that kept the pages from being read, after which no check can be trusted
}

// contain calls work. If work panics, contain logs the stack and returns the cause as an error.
func (r runner) contain(work func()) error {
	return panics.Contain(r.log, r.view.Entry.Key, func() error {
		work()
		return nil
	})
}

// siteRow describes the site. After a panic it has only what the visit states outright, at low confidence.
func (r runner) siteRow() finding.Site {
	var row finding.Site
	err := r.pagesErr
	if err == nil {
		err = r.contain(func() { row = r.view.describe() })
	}
	if err != nil {
		row = r.view.identify()
		row.Confidence = finding.Low
		row.Reason = finding.CheckError
	}
	return row
}

// botPolicies gives a policy for every listed bot, or none for a site that was not audited.
func (r runner) botPolicies() []finding.BotPolicy {
	if r.view.Outcome != finding.Audited {
		return nil
	}
	if r.pagesErr != nil {
		return unknownBotPolicies()
	}

	var policies []finding.BotPolicy
	if err := r.contain(func() { policies = r.view.botPolicies() }); err != nil {
		return unknownBotPolicies()
	}
	return policies
}

// findings runs one check, and returns its findings in the order of role and page.
func (r runner) findings(c check) []finding.Finding {
	if v, found := r.verdictWithoutEvidence(c); found {
		var findings []finding.Finding
		for _, role := range c.roles() {
			findings = append(findings, r.newFinding(c, role, "", v))
		}
		return findings
	}

	if c.Scope == finding.OncePerSite {
		v := r.judge(func() verdict { return c.judgeSite(r.view) })
		return []finding.Finding{r.newFinding(c, finding.RoleSite, "", v)}
	}
	if c.Scope == finding.SampledPage {
		return r.sampleFindings(c)
	}
	home := r.pageFinding(c, finding.RoleHome, r.view.home)
	return append([]finding.Finding{home}, r.sampleFindings(c)...)
}

// verdictWithoutEvidence returns the verdict of a check that has nothing to judge, and false if it has something.
func (r runner) verdictWithoutEvidence(c check) (verdict, bool) {
	switch {
	case r.view.Outcome == finding.OptedOut:
		return optedOut(), true
	case !c.collectedBy(r.view.Settings):
		return skip(finding.NotCollected), true
	case r.pagesErr != nil:
		return panicked(r.pagesErr), true
	case r.view.Outcome != finding.Audited:
		return r.judge(func() verdict { return skip(r.view.whyNoPage()) }), true
	}
	return verdict{}, false
}

// sampleFindings gives a finding for each sampled page, or a single skip if none of them was read.
func (r runner) sampleFindings(c check) []finding.Finding {
	if r.view.pagesRead() == 0 {
		return []finding.Finding{r.newFinding(c, finding.RoleSample, "", skip(finding.NoPage))}
	}

	findings := make([]finding.Finding, len(r.view.sample))
	for i, sampled := range r.view.sample {
		findings[i] = r.pageFinding(c, finding.RoleSample, sampled)
	}
	slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(a.Page, b.Page) })
	return findings
}

// pageFinding judges one page. A sampled page is named by the address that was requested, which is
// the one that pins it, and the home page by the address at which its redirects ended.
func (r runner) pageFinding(c check, role finding.Role, fetched fetchView) finding.Finding {
	var pageURL string
	switch {
	case role == finding.RoleHome && fetched.Reply != nil:
		pageURL = fetched.URL.String()
	case fetched.fetch != nil:
		pageURL = fetched.fetch.URL
	}

	v := r.judge(func() verdict {
		if fetched.obstacle != "" {
			return fetched.skipped()
		}
		return c.judgePage(r.view, fetched).basedOn(fetched)
	})
	return r.newFinding(c, role, pageURL, v)
}

// judge returns what decide does, or a skip if it panics.
func (r runner) judge(decide func() verdict) verdict {
	var v verdict
	if err := r.contain(func() { v = decide() }); err != nil {
		return panicked(err)
	}
	return v
}

// newFinding makes a finding of a verdict. It clips the texts, and drops a value that is not a finite number.
func (r runner) newFinding(c check, role finding.Role, pageURL string, v verdict) finding.Finding {
	if v.value != nil && (math.IsNaN(*v.value) || math.IsInf(*v.value, 0)) {
		v.value = nil
	}
	return finding.Finding{
		Site:       r.view.Entry.Key,
		Check:      c.ID,
		Revision:   c.Revision,
		Role:       role,
		Page:       safetext.Clip(pageURL, safetext.URLLimit),
		Status:     v.status,
		Value:      v.value,
		Reason:     v.reason,
		Confidence: v.confidence,
		Detail:     safetext.Clip(v.detail, detailLimit),
		Quote:      safetext.Clip(v.quote, detailLimit),
		Evidence:   v.evidence,
	}
}
