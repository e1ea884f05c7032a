package analysis

import (
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
)

// Adoption is how many audited sites pass a check that runs once per site.
// The unknown stay in N, so the share is a lower bound.
type Adoption struct {
	Title   string   `json:"title"`
	Count   int      `json:"count"`
	N       int      `json:"n"`
	Unknown int      `json:"unknown"` // sites at which we could not look
	Share   *float64 `json:"share"`
	Low     *float64 `json:"ci_low"` // Wilson's 95% interval
	High    *float64 `json:"ci_high"`
	Note    string   `json:"note,omitempty"`
}

// siteCheck is a check that is read. Its adoption is reported if it turns out to be judged once
// per site, as any check is when it was imported.
type siteCheck struct {
	id, title string
	perSite   bool
}

func siteChecksOf(wave finding.Wave, needed []string, all bool) []siteCheck {
	ids := slices.Clone(needed)
	for _, id := range wave.Collected {
		if check := describe(wave, id); all && (check.Scope == finding.OncePerSite || len(wave.Collectors) == 0) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	var checks []siteCheck
	for _, id := range slices.Compact(ids) {
		check := describe(wave, id)
		checks = append(checks, siteCheck{id, check.Title, check.Scope == finding.OncePerSite})
	}
	return checks
}

type passTally struct{ included, excluded passCount }

type passCount struct{ passed, unknown, n int }

func (t *passTally) add(status finding.Status, included bool) {
	count := &t.excluded
	if included {
		count = &t.included
	}
	count.n++
	if status == finding.Pass {
		count.passed++
	} else if !status.Seen() {
		count.unknown++
	}
}

func (t passTally) all() passCount {
	return passCount{t.included.passed + t.excluded.passed, t.included.unknown + t.excluded.unknown, t.included.n + t.excluded.n}
}

func (c passCount) adoption(title string) Adoption {
	a := Adoption{Title: title, Count: c.passed, N: c.n, Unknown: c.unknown}
	if c.unknown == c.n {
		a.Note = "The check was seen at no site, so its adoption is unknown."
		return a
	}
	low, high := stats.Wilson(c.passed, c.n)
	a.Share, a.Low, a.High = ratio(c.passed, c.n), &low, &high
	return a
}
