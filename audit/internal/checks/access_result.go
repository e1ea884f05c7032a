package checks

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// accessResult is how a site treated one User-Agent string, at one page or at the page where it fared worst.
type accessResult struct {
	treatment   finding.Treatment // empty when it is unknown
	admitted    bool              // it got what a browser gets, even if that is a shell
	mayBeDenial bool              // the treatment is unknown, and may well have been a denial
	partial     bool              // at some page the treatment is unknown
	fetched     fetchView
}

// treatmentsBySeverity runs from an unknown treatment to the worst.
var treatmentsBySeverity = []finding.Treatment{
	"", finding.TreatedContent, finding.TreatedShell, finding.TreatedChallenge, finding.TreatedBlock,
}

func (r accessResult) isDenial() bool { return r.treatment != "" && !r.admitted }

// severity orders results, the worst highest. A denial outranks a possible one, and that any admission,
// so that a shell for this agent alone is worse than a shell that everyone gets.
func (r accessResult) severity() int {
	rank := slices.Index(treatmentsBySeverity, r.treatment)
	if r.isDenial() || r.mayBeDenial {
		rank += len(treatmentsBySeverity)
	}
	return rank
}

// skipped is the verdict on an agent whose treatment is unknown.
func (r accessResult) skipped() verdict {
	switch {
	case r.fetched.fetch == nil:
		return skip(finding.NotCollected)
	case r.fetched.obstacle == "":
		return skip(finding.NoPage).withEvidence(r.fetched)
	}
	return r.fetched.skipped()
}

// reason says why an agent was not admitted.
func (r accessResult) reason() finding.Reason {
	switch {
	case r.treatment == finding.TreatedShell:
		return finding.Shell
	case r.treatment == finding.TreatedChallenge:
		return finding.Challenged
	case r.fetched.obstacle == "", r.fetched.obstacle.Transient():
		return finding.Refused
	}
	return r.fetched.obstacle
}

// accessResultsOf gives each agent's result, by its robots.txt token or [evidence.Browser].
var accessResultsOf = perVisit(func(view *visitView) map[string]accessResult {
	results := map[string]accessResult{}
	for _, page := range view.accessPages() {
		for agent := range page.tries {
			next := page.resultOf(agent)
			worst, found := results[agent]
			partial := worst.partial || next.treatment == ""
			if !found || next.severity() > worst.severity() {
				worst = next
			}
			worst.partial = partial
			results[agent] = worst
		}
	}
	return results
})

// treatmentOf returns how an agent was treated, or "" if that is unknown.
func (view *visitView) treatmentOf(token string) finding.Treatment {
	return accessResultsOf(view)[token].treatment
}

// scannerBlocked reports whether our request with Chrome's headers was blocked or challenged. A real browser may be served.
func (view *visitView) scannerBlocked() bool {
	treatment := view.treatmentOf(evidence.Browser)
	return treatment == finding.TreatedBlock || treatment == finding.TreatedChallenge
}

// isSettledAccess reports whether a fetch is an agent's access request whose trouble a retry need not look into:
// the agent is known to be denied, or a second try was served.
func (view *visitView) isSettledAccess(fetch *evidence.Fetch) bool {
	if fetch.Purpose != evidence.ForAccess || fetch.Topic == evidence.Browser {
		return false
	}
	result := accessResultsOf(view)[fetch.Topic]
	return result.isDenial() || !result.partial
}
