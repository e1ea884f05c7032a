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
				if warning := r.errorAt(e.Check, "%s", doubt).Error(); !slices.Contains(warnings, warning) {
					warnings = append(warnings, warning)
				}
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

// ClassShares is how the weight is shared among the classes of checks.
type ClassShares struct {
	Deterministic float64 `json:"deterministic"`
	Heuristic     float64 `json:"heuristic"`
	Model         float64 `json:"model"`
	Unclassed     float64 `json:"unclassed"` // imported signals
	// Breaches words each limit of the rubric's class policy that is not kept.
	Breaches []string `json:"breaches"`
}

// ClassShares sums checks' shares by class, and holds them against the rubric's policy.
// Pass [Scorer.Checks] for the nominal shares, or the same with each Share as it was realised.
func (r *Rubric) ClassShares(weights []CheckWeight, known []finding.Check) ClassShares {
	var policy ClassPolicy
	if r.definition.ClassPolicy != nil {
		policy = *r.definition.ClassPolicy
	}
	checks, c := catalogueOf(known), ClassShares{Breaches: []string{}}
	for _, w := range weights {
		switch checks[w.Check].Class {
		case finding.Deterministic:
			c.Deterministic += w.Share
		case finding.Heuristic:
			c.Heuristic += w.Share
		case finding.ModelAssisted:
			c.Model += w.Share
			if limit := policy.ModelCheckMax; limit != nil && w.Weight > *limit {
				c.Breaches = append(c.Breaches, fmt.Sprintf("%s has weight %v, above the limit of %v for a model-assisted check", w.Check, w.Weight, *limit))
			}
		default:
			c.Unclassed += w.Share
		}
	}
	hold := func(class string, share float64, limit *float64, side string, sign float64) {
		if limit != nil && sign*Quantise(share) > sign**limit {
			c.Breaches = append(c.Breaches, fmt.Sprintf("%s checks carry %.1f%% of the weight, %s of %v%%", class, Round(100*share, 1), side, Quantise(100**limit)))
		}
	}
	hold("deterministic", c.Deterministic, policy.DeterministicMin, "below the minimum", -1)
	hold("heuristic", c.Heuristic, policy.HeuristicMax, "above the maximum", 1)
	hold("model-assisted", c.Model, policy.ModelMax, "above the maximum", 1)
	return c
}
