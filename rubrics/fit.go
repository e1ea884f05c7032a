package rubrics

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// importedPrefix begins the id of a signal that only an imported table can supply.
const importedPrefix = "x."

type catalogue map[string]finding.Check

func catalogueOf(known []finding.Check) catalogue {
	c := catalogue{}
	for _, check := range known {
		c[check.ID] = check
	}
	return c
}

// Validate holds the rubric against a list of the checks that exist, in the given verticals or else in all.
// An unknown check is an error, unless it is an imported signal. The warnings are about entries that cannot work as written.
func (r *Rubric) Validate(known []finding.Check, in ...finding.Vertical) (warnings []string, err error) {
	if len(in) == 0 {
		in = verticals
	}
	checks := catalogueOf(known)
	for _, vertical := range in {
		for _, e := range r.Scorer(vertical).entries {
			check, exists := checks[e.Check]
			if !exists && !strings.HasPrefix(e.Check, importedPrefix) {
				return nil, r.errorAt(e.Check, "unknown check %q%s", e.Check, badinput.Hint(e.Check, slices.Sorted(maps.Keys(checks))))
			}
			if doubt := doubtAbout(e, check); exists && doubt != "" {
				warnings = appendNew(warnings, r.errorAt(e.Check, "%s", doubt).Error())
			}
		}
	}
	return warnings, nil
}

func doubtAbout(e Entry, check finding.Check) string {
	switch {
	case strings.HasPrefix(e.Check, importedPrefix):
	case e.Vertical != "" && check.Vertical != "" && e.Vertical != check.Vertical:
		return fmt.Sprintf("%s counts in %s waves but runs only in %s ones", e.Check, e.Vertical, check.Vertical)
	case e.Pages == finding.RoleHome && check.Scope == finding.SampledPage:
		return fmt.Sprintf("%s never runs on the home page, so a crawl always skips it; give it \"pages: sample\"", e.Check)
	case (e.Steps != nil || e.Scale != nil) && check.Unit == "":
		return fmt.Sprintf("%s saves no value in a crawl, so its status will stand in place of steps or scale", e.Check)
	}
	return ""
}

// Fit says whether a wave can be scored under the rubric. It refuses a check that was never collected, whose skips
// would pass for a measurement, unless the wave lists the rubric or allowMissing is set; then it warns.
func (r *Rubric) Fit(wave finding.Wave, allowMissing bool) (warnings []string, err error) {
	for _, stored := range wave.Rubrics {
		if r.reuses(stored.Ref, stored.SHA256) {
			return nil, badinput.Errorf("%s is stored with this wave with other content; give the rubric a new id or version", r.Ref())
		}
		allowMissing = allowMissing || stored.Listed && stored.Ref == r.Ref()
	}
	if !r.definition.weighsIn(wave.Vertical) {
		return nil, badinput.Errorf("%s has no check that counts in a wave of the %s vertical", r.Ref(), wave.Vertical)
	}
	if warnings, err = r.Validate(wave.Checks, wave.Vertical); err != nil {
		return nil, err
	}
	if len(wave.Collectors) == 0 {
		warnings = nil // they are about crawls, and an imported cell counts for any check
	}
	missing := r.uncollected(wave)
	switch {
	case missing == "":
		return warnings, nil
	case !allowMissing:
		return nil, badinput.Errorf("%s needs checks that were never collected: %s; collect them, or pass --allow-missing to count them as skips", r.Ref(), missing)
	}
	effect := "earn nothing"
	if r.definition.Missing == MissingDrop {
		effect = "are left out"
	}
	return append(warnings, fmt.Sprintf("%s has checks that were never collected, which %s: %s", r.Ref(), effect, missing)), nil
}

// uncollected words the checks that the wave lacks, grouped by what would supply them.
func (r *Rubric) uncollected(wave finding.Wave) string {
	checks, bySupplier := catalogueOf(wave.Checks), map[string][]string{}
	for _, id := range r.Scorer(wave.Vertical).Reads() {
		if slices.Contains(wave.Collected, id) {
			continue
		}
		supplier := fmt.Sprintf("the %s collector", checks[id].Collector)
		switch only := checks[id].Vertical; {
		case strings.HasPrefix(id, importedPrefix):
			supplier = "an imported table" + badinput.Hint(id, slices.DeleteFunc(list(wave.Collected), func(other string) bool {
				return !strings.HasPrefix(other, importedPrefix) || slices.Contains(r.Scorer(wave.Vertical).Reads(), other)
			}))
		case only != "" && only != wave.Vertical:
			supplier = fmt.Sprintf("%s waves only", only)
		}
		bySupplier[supplier] = append(bySupplier[supplier], id)
	}
	var groups []string
	for _, supplier := range slices.Sorted(maps.Keys(bySupplier)) {
		groups = append(groups, fmt.Sprintf("%s (%s)", strings.Join(bySupplier[supplier], ", "), supplier))
	}
	return strings.Join(groups, "; ")
}
