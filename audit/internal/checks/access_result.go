package checks

import (
	"bytes"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// accessResult is how a site treated one User-Agent string, at the page where it fared worst.
type accessResult struct {
	treatment finding.Treatment // empty when every request was inconclusive
	admitted  bool              // it got what a browser gets, even if that is a shell
	partial   bool              // some request was inconclusive
	fetched   fetchView
}

// treatmentsBySeverity runs from an unknown treatment to the worst.
var treatmentsBySeverity = []finding.Treatment{
	"", finding.TreatedContent, finding.TreatedShell, finding.TreatedChallenge, finding.TreatedBlock,
}

// severity orders results, the worst highest. Any denial outranks any admission, so that
// a shell for this agent alone is worse than a shell that everyone gets.
func (r accessResult) severity() int {
	rank := slices.Index(treatmentsBySeverity, r.treatment)
	if r.treatment != "" && !r.admitted {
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
	case r.fetched.obstacle != "":
		return r.fetched.obstacle
	}
	return finding.Refused
}

// accessResultsOf gives each agent's result, by its robots.txt token or [evidence.Browser].
var accessResultsOf = perVisit(func(view *visitView) map[string]accessResult {
	results := map[string]accessResult{}
	for _, fetch := range view.All(evidence.ForAccess) {
		next := view.classifyAccess(fetch)
		worst, found := results[fetch.Topic]
		partial := worst.partial || next.treatment == ""
		if !found || next.severity() > worst.severity() {
			worst = next
		}
		worst.partial = partial
		results[fetch.Topic] = worst
	}
	return results
})

// treatmentOf returns how an agent was treated, or "" if that is unknown.
func (view *visitView) treatmentOf(token string) finding.Treatment {
	return accessResultsOf(view)[token].treatment
}

// scannerBlocked reports whether even a browser's User-Agent string was turned away from our address.
func (view *visitView) scannerBlocked() bool {
	treatment := view.treatmentOf(evidence.Browser)
	return treatment == finding.TreatedBlock || treatment == finding.TreatedChallenge
}

// classifyAccess compares the reply to one access request with what others got at the same address.
// A timeout, a rate limit, a server error or a ban in robots.txt is inconclusive.
func (view *visitView) classifyAccess(fetch *evidence.Fetch) accessResult {
	fetched := view.read(fetch)
	baseline := view.baseline(fetch.URL)
	inconclusive := accessResult{fetched: fetched}
	blocked := accessResult{fetched: fetched, treatment: finding.TreatedBlock}

	switch {
	case fetched.obstacle == finding.PaymentRequired && baseline == nil:
		return inconclusive // a paywall for everyone says nothing of agents, or of our address
	case fetched.denial() != "":
		return accessResult{fetched: fetched, treatment: fetched.denial()}
	case fetched.obstacle != "":
		return inconclusive
	case !fetched.ok() && baseline == nil:
		return inconclusive // a 404 for everyone
	case !fetched.ok():
		return blocked // a 404 for this agent alone
	case baseline != nil && view.isHomeAddress(fetched.URL) && !view.isHomeAddress(baseline.URL):
		return blocked // this agent alone was redirected to the home page
	case lacksContent(fetched.Reply):
		sameForAll := baseline == nil || lacksContent(baseline)
		return accessResult{fetched: fetched, treatment: finding.TreatedShell, admitted: sameForAll}
	}
	return accessResult{fetched: fetched, treatment: finding.TreatedContent, admitted: true}
}

// baseline returns a page as Chrome got it or, if Chrome did not, as we did. It is nil if neither did.
func (view *visitView) baseline(pageURL string) *reply.Reply {
	asChrome := slices.DeleteFunc(view.All(evidence.ForAccess), func(f *evidence.Fetch) bool { return f.Topic != evidence.Browser })
	for _, fetch := range slices.Concat(asChrome, view.All(evidence.ForHome), view.All(evidence.ForSample)) {
		fetched := view.read(fetch)
		if fetched.ok() && (fetch.URL == pageURL || fetched.URL.String() == pageURL) {
			return fetched.Reply
		}
	}
	return nil
}

// denial returns the block or challenge that a request met, or "".
func (f fetchView) denial() finding.Treatment {
	switch {
	case f.Reply == nil:
		return ""
	case f.obstacle == finding.Challenged && f.Class() == reply.Challenge:
		return finding.TreatedChallenge
	case f.obstacle == finding.Challenged, f.obstacle == finding.PaymentRequired, f.obstacle == finding.Refused:
		return finding.TreatedBlock
	}
	return ""
}

// lacksContent reports whether a 2xx reply is a shell, or is not HTML and says as little as a shell does.
// Markdown served in a page's place is content.
func lacksContent(r *reply.Reply) bool {
	const fewestBytes = 200
	if r.Class() == reply.Shell {
		return true
	}
	return !r.IsHTML() && len(bytes.TrimSpace(r.Body())) < fewestBytes
}

// isSettledAccess reports whether a fetch is an access request whose agent's treatment is known, whatever trouble it met.
func (view *visitView) isSettledAccess(fetch *evidence.Fetch) bool {
	result := accessResultsOf(view)[fetch.Topic]
	return fetch.Purpose == evidence.ForAccess && result.treatment != "" && !result.admitted
}
