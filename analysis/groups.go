package analysis

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Ungrouped is the name of the [Group] of sites that lack the cohort or label.
const Ungrouped = "(none)"

// Group is the audited sites that share a cohort or label, with the statistics of those that are scored.
type Group struct {
	Name     string `json:"name"`
	Audited  int    `json:"audited"`
	Scored   int    `json:"scored"`
	Excluded int    `json:"excluded"`
	Statistics
}

// What any wave can be grouped by, besides its own labels.
const (
	byCohort   = "cohort"
	byPlatform = "platform"
	byCDN      = "cdn"
)

// validateGrouping refuses a grouping that is neither built in nor one of the wave's labels.
func validateGrouping(by string, labels map[string]bool) error {
	known := []string{byCohort, byPlatform, byCDN}
	known = append(known, slices.Sorted(maps.Keys(labels))...)
	if slices.Contains(known, by) {
		return nil
	}
	return badinput.Errorf("no site has the label %q: choose from %s%s", by, strings.Join(known, ", "), badinput.Hint(by, known))
}

// groupOf returns the name of a site's group, or "" when it is in none.
// A label named platform or cdn takes precedence over what the crawl detected.
func groupOf(site *finding.Site, by string) string {
	switch by {
	case byCohort:
		return site.Cohort
	case byPlatform:
		return cmp.Or(site.Labels[by], site.Platform)
	case byCDN:
		return cmp.Or(site.Labels[by], site.CDN)
	}
	return site.Labels[by]
}

// groups divides the audited sites by name, with those that have none last. It is empty when no site has a name.
func (s *Scores) groups(nameOf func(auditedSite) string) []Group {
	members := map[string][]int{}
	for i, site := range s.sites {
		name := nameOf(site)
		members[name] = append(members[name], i)
	}
	unnamed := members[""]
	delete(members, "")

	groups := []Group{}
	for _, name := range slices.Sorted(maps.Keys(members)) {
		groups = append(groups, s.group(name, members[name]))
	}
	if len(groups) > 0 && len(unnamed) > 0 {
		groups = append(groups, s.group(Ungrouped, unnamed))
	}
	return groups
}

func (s *Scores) group(name string, members []int) Group {
	scored := newSample(len(members))
	for _, i := range members {
		if s.totals[i].Included() {
			scored.add(s.totals[i].Score)
		}
	}
	statistics := scored.statistics()
	return Group{
		Name:       name,
		Audited:    len(members),
		Scored:     statistics.N,
		Excluded:   len(members) - statistics.N,
		Statistics: statistics,
	}
}
