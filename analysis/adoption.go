package analysis

import (
	"slices"

	"github.com/sitewave-project/sitewave/analysis/internal/stats"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/rubrics"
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

// adoption returns the adoption among all audited sites of each check that judges a whole site.
func (s *Scores) adoption() map[string]Adoption {
	byCheck := map[string]Adoption{}
	for i, check := range s.siteChecks {
		if check.perSite {
			byCheck[check.id] = s.passes[i].all().adoption(check.title)
		}
	}
	return byCheck
}

// siteCheck is a check whose findings are read from the source.
type siteCheck struct {
	id    string
	title string
	// perSite says that the check judges a whole site, so that it has an adoption.
	// A check on pages does so too when its findings were imported.
	perSite bool
}

// siteChecksOf lists, by id, the checks that the rubrics read. With all set, it adds the wave's other site checks.
func siteChecksOf(wave finding.Wave, under []*rubrics.Rubric, all bool) []siteCheck {
	var ids []string
	for _, rubric := range under {
		ids = append(ids, rubric.Scorer(wave.Vertical).Reads()...)
	}
	if all {
		for _, id := range wave.Collected {
			if wave.Imported() || describeCheck(wave, id).Scope == finding.OncePerSite {
				ids = append(ids, id)
			}
		}
	}
	slices.Sort(ids)

	var checks []siteCheck
	for _, id := range slices.Compact(ids) {
		check := describeCheck(wave, id)
		checks = append(checks, siteCheck{id: id, title: check.Title, perSite: check.Scope == finding.OncePerSite})
	}
	return checks
}

// statusReader picks a site's status on each site check out of its findings.
type statusReader struct {
	checks   []siteCheck
	index    map[string]int // of checks, by id
	statuses []finding.Status
}

func newStatusReader(checks []siteCheck) *statusReader {
	r := &statusReader{checks: checks, index: map[string]int{}, statuses: make([]finding.Status, len(checks))}
	for i, check := range checks {
		r.index[check.id] = i
	}
	return r
}

// read returns a status for each check, which is empty where the site has no finding. The result holds until the next call.
// It also sets perSite on each check that has a finding about the whole site.
func (r *statusReader) read(findings []finding.Finding) []finding.Status {
	clear(r.statuses)
	for n := range findings {
		f := &findings[n]
		if f.Role != finding.RoleSite {
			continue
		}
		if i, ok := r.index[f.Check]; ok {
			r.statuses[i] = f.Status
			r.checks[i].perSite = true
		}
	}
	return r.statuses
}

// passTally counts one check's results among the included and the excluded sites.
type passTally struct {
	included passCount
	excluded passCount
}

// passCount counts one check's results among n sites.
type passCount struct {
	n       int
	passed  int
	unknown int
}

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
	return passCount{
		n:       t.included.n + t.excluded.n,
		passed:  t.included.passed + t.excluded.passed,
		unknown: t.included.unknown + t.excluded.unknown,
	}
}

func (c passCount) adoption(title string) Adoption {
	a := Adoption{Title: title, Count: c.passed, N: c.n, Unknown: c.unknown}
	if c.unknown == c.n {
		a.Note = "The check was seen at no site, so its adoption is unknown."
		return a
	}
	low, high := stats.Wilson(c.passed, c.n)
	a.Share = ratio(c.passed, c.n)
	a.Low, a.High = &low, &high
	return a
}
