package rubrics

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/quantum"
)

// Effect is what a change to a rubric can move.
type Effect string

// The effects.
const (
	MovesScores    Effect = "scores"
	MovesInclusion Effect = "inclusion" // which sites count in statistics and ranks
	MovesGrades    Effect = "grades"
	MovesNothing   Effect = "nothing"
)

// Change is one setting in which two rubrics differ. Before or After is empty where a rubric lacks it.
type Change struct {
	What   string `json:"what"`
	Before string `json:"before"`
	After  string `json:"after"`
	Moves  Effect `json:"moves"`
}

// Difference is how one rubric differs from another.
type Difference struct {
	Before string `json:"before"` // id@version
	After  string `json:"after"`
	// CanMoveScores is false only when every site is sure to score the same, as when all weights are doubled.
	CanMoveScores bool     `json:"can_move_scores"`
	Changes       []Change `json:"changes"`
	Warnings      []string `json:"warnings"` // about versions that promise less change than there is
}

// calendarVersion is rYYYY.MM.PATCH, in which a new patch may not change any score.
var calendarVersion = regexp.MustCompile(`^(r\d{4}\.\d{2})\.\d+$`)

// Diff compares two rubrics.
func Diff(before, after *Rubric) Difference {
	diff := Difference{Before: before.Ref(), After: after.Ref(), Warnings: []string{}}
	diff.CanMoveScores = !slices.Equal(before.arithmetic(), after.arithmetic())
	diff.Changes = changes(before.definition.settings(), after.definition.settings())
	for i, c := range diff.Changes {
		if c.Moves == MovesScores && !diff.CanMoveScores {
			diff.Changes[i].Moves = MovesNothing
		}
	}
	old, now := before.definition, after.definition
	if old.ID != now.ID {
		return diff
	}
	month, next := calendarVersion.FindStringSubmatch(old.Version), calendarVersion.FindStringSubmatch(now.Version)
	if diff.CanMoveScores && month != nil && next != nil && month[1] == next[1] {
		diff.Warnings = append(diff.Warnings, fmt.Sprintf("%s is a patch of %s, and a patch may not change any score: give it a new month", now.Version, old.Version))
	}
	if old.Bands != nil && now.Bands != nil && old.Bands.Version == now.Bands.Version && !slices.Equal(old.Bands.Levels, now.Bands.Levels) {
		diff.Warnings = append(diff.Warnings, fmt.Sprintf("the bands have changed but are still version %d: give them a new one", now.Bands.Version))
	}
	return diff
}

type setting struct {
	what, value string
	moves       Effect
}

func changes(before, after []setting) []Change {
	old, now := map[string]string{}, map[string]bool{}
	for _, s := range before {
		old[s.what] = s.value
	}
	all := []Change{}
	for _, s := range after {
		if now[s.what] = true; old[s.what] != s.value {
			all = append(all, Change{s.what, old[s.what], s.value, s.moves})
		}
	}
	for _, s := range before {
		if !now[s.what] && s.value != "" {
			all = append(all, Change{s.what, s.value, "", s.moves})
		}
	}
	return all
}

// settings words all that a definition says, but for its name.
func (d *Definition) settings() []setting {
	all := []setting{
		{"title", d.Title, MovesNothing},
		{"source", d.Source, MovesNothing},
		{"deviations", strings.Join(d.Deviations, " "), MovesNothing},
		{"missing", string(d.Missing), MovesScores},
		{"warn", fmt.Sprint(d.Warn), MovesScores},
		{"min_confidence", string(d.MinConfidence), MovesInclusion},
		{"min_coverage", fmt.Sprint(d.MinCoverage), MovesInclusion},
		{"pages", string(d.Pages), MovesScores},
		{"curve", inline(d.Curve), MovesScores},
		{"round", inline(d.Round), MovesScores},
		{"display", inline(d.Display), MovesNothing},
		{"bands", inline(d.Bands), MovesGrades},
		{"class_policy", inline(d.ClassPolicy), MovesNothing},
		{"probe", inline(d.Probe), MovesScores},
	}
	var published []string
	for _, c := range d.Categories {
		var weights []string
		for _, vertical := range verticals {
			weights = append(weights, fmt.Sprint(quantum.Round(d.weightOf(c, vertical))))
		}
		all = append(all, setting{"category " + c.ID, strings.Join(slices.Compact(weights), " or "), MovesScores})
		if c.Published {
			published = append(published, c.ID)
		}
		for _, e := range c.Checks {
			what := strings.TrimSuffix(fmt.Sprintf("%s (%s)", e.Check, e.Vertical), " ()")
			all = append(all, setting{what, strings.Join(append([]string{fmt.Sprintf("%v in %s", e.Weight, c.ID)}, d.Terms(e)...), ", "), MovesScores})
			if e.Published {
				published = append(published, e.Check)
			}
		}
	}
	for _, g := range d.Gates {
		all = append(all,
			setting{"gate " + g.ID, fmt.Sprintf("cap %v without %s", g.Cap, strings.Join(g.AllZero, ", ")), MovesScores},
			setting{"reason of gate " + g.ID, g.Reason, MovesNothing})
	}
	return append(all, setting{"published weights", strings.Join(published, ", "), MovesNothing})
}

// Terms words how an entry is judged, where that is not simply by its status.
func (d Definition) Terms(e Entry) []string {
	var terms []string
	if d.Deprecated(e) {
		terms = append(terms, "unscored since "+e.DeprecatedIn)
	} else if e.DeprecatedIn != "" {
		terms = append(terms, "unscored from "+e.DeprecatedIn)
	}
	if e.Optional {
		terms = append(terms, "optional")
	}
	if e.Pages != "" {
		terms = append(terms, "pages: "+string(e.Pages))
	}
	if s := e.Steps; s != nil && s.Pass < s.Warn {
		terms = append(terms, fmt.Sprintf("pass up to %s, warn up to %s", plain(s.Pass), plain(s.Warn)))
	} else if s != nil {
		terms = append(terms, fmt.Sprintf("pass from %s, warn from %s", plain(s.Pass), plain(s.Warn)))
	}
	if s := e.Scale; s != nil {
		terms = append(terms, fmt.Sprintf("linear from %s to %s", plain(s.Zero), plain(s.Full)))
	}
	return terms
}

// arithmetic lists all that a score depends on, free of names, order and the scale of the weights.
func (r *Rubric) arithmetic() []string {
	var facts []string
	for _, vertical := range verticals {
		s := r.Scorer(vertical)
		note := func(format string, args ...any) { facts = append(facts, string(vertical)+fmt.Sprintf(format, args...)) }
		judged := func(e Entry) string {
			return fmt.Sprint(e.Check, e.Optional, e.Pages, inline(e.Steps), inline(e.Scale))
		}
		note("%v %v %v %v %s", s.method.Missing, s.method.Warn, s.method.Exponent, s.method.Round, inline(r.definition.Probe))
		for _, g := range s.groups {
			var members []string
			// Where nothing can drop out, categories do not matter: each check keeps its share.
			renormalised := s.method.Missing == MissingDrop
			for _, c := range s.checks[g.from:g.to] {
				if c.Share > 0 {
					members = append(members, fmt.Sprintf("%s %.11g", judged(c.Entry), c.Share))
					renormalised = renormalised || c.Optional
				}
			}
			slices.Sort(members)
			for _, member := range members {
				note("check %s", member)
			}
			if renormalised && members != nil {
				note("category %q", members)
			}
		}
		for _, g := range s.gates {
			var members []string
			for _, entry := range g.entries {
				members = append(members, judged(s.entries[entry]))
			}
			if slices.Sort(members); members != nil && g.Cap < 100 {
				note("gate %v %q", g.Cap, members)
			}
		}
	}
	slices.Sort(facts)
	return facts
}
