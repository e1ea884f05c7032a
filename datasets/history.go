package datasets

import (
	"cmp"
	"context"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/withheld"
	"github.com/sitewave-project/sitewave/rubrics"
)

// maxChangedSites is the most sites that a changelog names for one release.
const maxChangedSites = 1000

// release is an entry of the changelog. It is kept as data, so that a site which is withheld later can be taken out of it.
type release struct {
	Meta
	Note     string   `json:"note,omitempty"`
	Headline headline `json:"headline"`
	Changes  *changes `json:"changes,omitempty"` // from the release before
}

// headline has the names of summary.json.
type headline struct {
	Rubric   string   `json:"rubric"`
	Listed   int      `json:"listed"`
	Withheld int      `json:"withheld"`
	Audited  int      `json:"audited"`
	Scored   int      `json:"scored"`
	Excluded int      `json:"excluded"`
	Mean     *float64 `json:"mean"`
	Median   *float64 `json:"median"`
	Min      *float64 `json:"min"`
	Max      *float64 `json:"max"`
}

func headlineOf(s analysis.Summary) headline {
	return headline{s.Rubric, s.Listed, s.States[finding.Withheld], s.Audited, s.Scored, s.Excluded, s.Mean, s.Median, s.Min, s.Max}
}

// changes never names a site that is gone: it may have asked to be.
type changes struct {
	Added   int          `json:"added"`
	Gone    int          `json:"gone"` // withheld, or no longer listed
	Changed int          `json:"changed"`
	Sites   []siteChange `json:"sites"` // the first of the added and changed
}

type siteChange struct {
	Site   string `json:"site"`
	Before string `json:"before"`
	After  string `json:"after"`
	What   string `json:"what"`
}

// standing is what is compared of a site from one release to the next.
type standing struct {
	state              finding.State
	score              *float64
	included           bool
	listing, judgments uint64 // hashes
}

func (s standing) String() string {
	switch {
	case s.state != finding.Audited:
		return strings.ReplaceAll(string(cmp.Or(s.state, "not listed")), "_", " ")
	case s.score == nil:
		return "no score"
	case !s.included:
		return score(*s.score).String() + ", excluded"
	}
	return score(*s.score).String()
}

func (s standing) changesFrom(old standing) (what []string) {
	for _, aspect := range []struct {
		name    string
		changed bool
	}{
		{"state", s.state != old.state},
		{"score", (s.score == nil) != (old.score == nil) || s.score != nil && *s.score != *old.score},
		{"inclusion", s.included != old.included},
		{"findings", s.judgments != old.judgments},
		{"cohort or labels", s.listing != old.listing},
	} {
		if aspect.changed {
			what = append(what, aspect.name)
		}
	}
	return what
}

// standings gives each named site's standing under the wave's own rubric, and the sites' order.
func (d *Dataset) standings(ctx context.Context) (keys []string, all map[string]standing, err error) {
	all = map[string]standing{}
	for record, err := range d.Records(ctx, finding.Query{}) {
		if err != nil {
			return nil, nil, err
		}
		listing, judgments := fnv.New64a(), fnv.New64a()
		fmt.Fprintln(listing, record.Site.Cohort, record.Site.Labels)
		for _, f := range record.Findings {
			fmt.Fprintln(judgments, f.Check, f.Role, f.Status, f.Reason)
		}
		if key := strings.Clone(record.Site.Key); key != "" {
			keys, all[key] = append(keys, key), standing{state: record.Site.State, listing: listing.Sum64(), judgments: judgments.Sum64()}
		}
	}
	for row, err := range scoresTable.rows(d) {
		if err != nil {
			return nil, nil, err
		}
		if s, listed := all[row.Site]; listed && row.rubric == d.Wave().Rubrics[0].Ref {
			s.score, s.included = row.Score, row.Included
			all[strings.Clone(row.Site)] = s
		}
	}
	return keys, all, nil
}

// supersede notes how the release differs from an older one, and takes over that one's changelog.
func (d *Dataset) supersede(ctx context.Context, old *Dataset, hidden *withheld.Names) error {
	_, before, err := old.standings(ctx)
	if err != nil {
		return err
	}
	keys, after, err := d.standings(ctx)
	if err != nil {
		return err
	}
	c := &changes{Sites: []siteChange{}, Gone: len(before)}
	for _, key := range keys {
		was, listed := before[key]
		what := after[key].changesFrom(was)
		if !listed {
			c.Added, what = c.Added+1, []string{"added"}
		} else if c.Gone--; what != nil {
			c.Changed++
		}
		if what != nil && len(c.Sites) < maxChangedSites {
			c.Sites = append(c.Sites, siteChange{key, was.String(), after[key].String(), strings.Join(what, ", ")})
		}
	}
	d.contents.Releases[0].Changes = c
	for _, earlier := range old.contents.Releases {
		if earlier.Changes != nil {
			earlier.Changes = new(*earlier.Changes)
			earlier.Changes.Sites = slices.DeleteFunc(slices.Clone(earlier.Changes.Sites), func(s siteChange) bool {
				_, named := after[s.Site]
				return !named
			})
		}
		d.contents.Releases = append(d.contents.Releases, earlier.without(hidden))
	}
	return nil
}

func (r release) without(hidden *withheld.Names) release {
	r.Title, r.Description, r.Note = hidden.Text(r.Title), hidden.Text(r.Description), hidden.Text(r.Note)
	return r
}

func score(v float64) document.Cell { return document.Score(rubrics.Round(v, 1)) }

// changelog words every release, newest first, under headings of a level. The sites that changed are named only if asked.
func (d *Dataset) changelog(level int, withSites bool) document.Document {
	var text document.Document
	for i, r := range d.contents.Releases {
		text.Add(document.Heading{Level: level, Text: strings.TrimSuffix(fmt.Sprintf("Version %s, %s", r.Version, r.Date), ", ")})
		shown := d.contents.Releases[i:min(i+2, len(d.contents.Releases))]
		if len(shown) == 1 {
			text.Say("The first release.")
		} else {
			text.Say("Supersedes version %s.", shown[1].Version)
		}
		if r.Note != "" {
			text.Say("%s", r.Note)
		}
		headlines := document.Table{Columns: []string{"version", "rubric", "listed", "withheld", "audited", "scored", "excluded", "mean", "median", "min", "max"}}
		for _, r := range shown {
			h := r.Headline
			headlines.Add(document.Text(r.Version), document.Text(h.Rubric), document.Int(h.Listed), document.Int(h.Withheld), document.Int(h.Audited),
				document.Int(h.Scored), document.Int(h.Excluded),
				document.Optional(h.Mean, score), document.Optional(h.Median, score), document.Optional(h.Min, score), document.Optional(h.Max, score))
		}
		text.Add(headlines)
		if r.Changes != nil {
			text.Add(r.Changes.describe(withSites)...)
		}
	}
	return text
}

func (c *changes) describe(withSites bool) (text document.Document) {
	text.Say("Sites added: %d. Changed: %d. Withheld or no longer listed, and so not named: %d.", c.Added, c.Changed, c.Gone)
	if !withSites || len(c.Sites) == 0 {
		return text
	}
	if len(c.Sites) < c.Added+c.Changed {
		text.Say("This table names %d of them: it holds the first %d at most, and none that has gone since.", len(c.Sites), maxChangedSites)
	}
	sites := document.Table{Columns: []string{"site", "before", "after", "what changed"}}
	for _, s := range c.Sites {
		sites.Add(document.Text(s.Site), document.Text(s.Before), document.Text(s.After), document.Text(s.What))
	}
	return append(text, sites)
}
