package audit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

// mostChanges bounds the changes that are listed one by one; a new check changes every site.
const mostChanges = 1000

// Rechecked says how a new finding set differs from the one before, over the sites that are neither duplicates nor withheld.
// A finding has changed when its status, reason or value has, or when only one set has it.
type Rechecked struct {
	FindingSet   int          `json:"finding_set"`
	PreviousSet  int          `json:"previous_set"`
	Sites        int          `json:"sites"`
	Findings     int          `json:"findings"`
	Changed      int          `json:"changed"`
	ChangedSites int          `json:"changed_sites"` // those with a changed finding, or another count of pages read
	Transitions  []Transition `json:"transitions"`
	Changes      []Change     `json:"changes"` // the first 1,000, in the order of the list
}

// Transition counts a check's changed findings by their statuses. A status is empty where a set has no such finding.
type Transition struct {
	Check  string         `json:"check"`
	Before finding.Status `json:"before,omitempty"`
	After  finding.Status `json:"after,omitempty"`
	Count  int            `json:"count"`
}

// Change is one finding in two sets. It is nil in a set that lacks it.
type Change struct {
	Before *finding.Finding `json:"before"`
	After  *finding.Finding `json:"after"`
}

type comparison struct {
	Rechecked
	counts map[Transition]int // by transitions without their Count
	seen   map[string]bool    // the checks that could look somewhere in the new set
}

func newComparison(previous, next int) *comparison {
	return &comparison{Rechecked{FindingSet: next, PreviousSet: previous, Changes: []Change{}}, map[Transition]int{}, map[string]bool{}}
}

// add walks a site's two lists of findings, which are in the same order.
func (c *comparison) add(was, is finding.Record) {
	c.Sites++
	c.Findings += len(is.Findings)
	for _, f := range is.Findings {
		if f.Status.Seen() {
			c.seen[f.Check] = true
		}
	}
	changed := c.Changed
	for before, after := was.Findings, is.Findings; len(before)+len(after) > 0; {
		var pair Change
		order := cmp.Compare(len(after), len(before)) // decides when a list has run out
		if len(before) > 0 && len(after) > 0 {
			order = store.CompareFindings(before[0], after[0])
		}
		if order <= 0 {
			pair.Before, before = &before[0], before[1:]
		}
		if order >= 0 {
			pair.After, after = &after[0], after[1:]
		}
		if order != 0 || !sameVerdict(pair.Before, pair.After) {
			c.note(pair)
		}
	}
	if c.Changed > changed || was.Site.Pages != is.Site.Pages {
		c.ChangedSites++
	}
}

func sameVerdict(a, b *finding.Finding) bool {
	sameValue := a.Value == b.Value || a.Value != nil && b.Value != nil && *a.Value == *b.Value
	return sameValue && a.Status == b.Status && a.Reason == b.Reason
}

func (c *comparison) note(change Change) {
	c.Changed++
	var transition Transition
	// The copies let the rest of the site's findings be freed.
	if f := change.Before; f != nil {
		transition.Check, transition.Before, change.Before = f.Check, f.Status, new(*f)
	}
	if f := change.After; f != nil {
		transition.Check, transition.After, change.After = f.Check, f.Status, new(*f)
	}
	c.counts[transition]++
	if len(c.Changes) < mostChanges {
		c.Changes = append(c.Changes, change)
	}
}

func (c *comparison) result() *Rechecked {
	c.Transitions = slices.AppendSeq([]Transition{}, maps.Keys(c.counts))
	slices.SortFunc(c.Transitions, func(a, b Transition) int {
		return cmp.Or(cmp.Compare(a.Check, b.Check), cmp.Compare(a.Before, b.Before), cmp.Compare(a.After, b.After))
	})
	for i, transition := range c.Transitions {
		c.Transitions[i].Count = c.counts[transition]
	}
	return &c.Rechecked
}
