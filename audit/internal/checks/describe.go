package checks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

const pagesForHighConfidence = 3

// describe gives the site's own row.
func (s *site) describe() finding.Site {
	row := finding.Site{
		Key: s.Entry.Key, Cohort: s.Entry.Cohort, Labels: s.Entry.Labels,
		State: s.Outcome, Origin: safetext.Clip(s.Origin, urlLimit), Pages: s.pagesRead(),
		ScannerBlocked: s.scannerBlocked(), Platform: s.platform(), CDN: s.cdn(),
		ScanID: s.ScanID, ScannedAt: s.Started,
	}
	switch {
	case row.Pages >= pagesForHighConfidence:
		row.Confidence = finding.High
	case row.Pages > 0:
		row.Confidence = finding.Medium
	default:
		row.Confidence, row.Reason = finding.Low, s.whyNoPage()
	}
	return row
}

func (s *site) pagesRead() int {
	read := 0
	for _, sampled := range s.sample {
		if sampled.blind == "" {
			read++
		}
	}
	return read
}

// whyNoPage names what kept the site's pages from us, looking first at the pages themselves and then
// at the places that should have listed them.
func (s *site) whyNoPage() finding.Reason {
	switch s.Outcome {
	case finding.OptedOut:
		return finding.Robots
	case finding.Rejected:
		return finding.Policy
	case finding.Unreachable:
		return cmp.Or(commonest(s.obstacles(evidence.ForRobots)), finding.Network)
	}
	if len(s.sample) > 0 {
		var reasons []finding.Reason
		for _, sampled := range s.sample {
			reasons = append(reasons, sampled.blind)
		}
		return commonest(reasons)
	}
	return cmp.Or(
		commonest(s.obstacles(evidence.ForCandidate)),
		s.look(s.home.fetch).blind,
		commonest(sitemapsOf(s).obstacles()),
		commonest(s.obstacles(evidence.ForFeed)),
		finding.NoCandidates)
}

func (s *site) obstacles(purpose evidence.Purpose) []finding.Reason {
	var reasons []finding.Reason
	for _, fetch := range s.All(purpose) {
		if reason := s.look(fetch).blind; reason != "" {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// commonest returns the most frequent reason, the earliest among equals, or "" for none.
func commonest(reasons []finding.Reason) (most finding.Reason) {
	counts := map[finding.Reason]int{}
	for _, reason := range reasons {
		counts[reason]++
	}
	for _, reason := range reasons {
		if most == "" || counts[reason] > counts[most] {
			most = reason
		}
	}
	return most
}

var transientReasons = []finding.Reason{finding.Timeout, finding.Network, finding.RateLimited, finding.ServerError}

// metTransientTrouble reports whether a new attempt could see more.
func (s *site) metTransientTrouble() bool {
	if s.Outcome != finding.Audited {
		return s.Outcome == finding.Unreachable
	}
	if s.Render != nil && slices.Contains(transientReasons, s.Render.Failure) {
		return true
	}
	return slices.ContainsFunc(s.Fetches, func(fetch *evidence.Fetch) bool {
		return !s.mayRightlyGoUnanswered(fetch) && slices.Contains(transientReasons, s.look(fetch).blind)
	})
}

// mayRightlyGoUnanswered holds for knocks at the site's other doors: plain http, or the name with or without "www.".
func (s *site) mayRightlyGoUnanswered(fetch *evidence.Fetch) bool {
	if fetch.Purpose == evidence.ForPlainHTTP {
		return true
	}
	if fetch.Purpose != evidence.ForRobots || fetch.Topic == s.Origin || fetch.Failure == "" && strings.HasPrefix(fetch.Topic, "https:") {
		return false
	}
	name := func(origin string) string {
		_, host, _ := strings.Cut(origin, "://")
		return strings.TrimPrefix(host, "www.")
	}
	return name(fetch.Topic) == s.Entry.Key || name(fetch.Topic) == name(s.Origin)
}
