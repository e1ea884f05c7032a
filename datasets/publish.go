package datasets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/internal/withheld"
	"github.com/sitewave-project/sitewave/waves"
)

// Progress is told how far a stage of long work has come. It may be nil.
type Progress func(stage string, done, total int)

// Options say how a wave is published. Only Meta is needed.
type Options struct {
	Meta Meta
	// Manifest is the run's lock file, which pins the sampled pages. Without it the release's lock file pins none.
	Manifest   *waves.Wave
	Supersedes string // the folder of the release that this one replaces
	Note       string // what changed and why; needed with Supersedes
	// Parquet, if set, writes a copy of a table to a file. Package audit has one.
	Parquet  func(ctx context.Context, table Table, path string) error
	Progress Progress
}

// Published describes a release that has been written.
type Published struct {
	Dir      string           `json:"dir"`
	Title    string           `json:"title"`
	Version  string           `json:"version"`
	Files    []string         `json:"files"`
	Summary  analysis.Summary `json:"summary"`
	Warnings []string         `json:"warnings"`
}

// Publish writes a wave as a release, in a folder that is new or empty. It writes the whole
// release or nothing, and the same source and options always give the same bytes.
func Publish(ctx context.Context, source finding.Source, dir string, options Options) (_ Published, err error) {
	if fault := options.Meta.normalise(); fault != nil {
		return Published{}, badinput.Errorf("%w", fault)
	}
	if len(source.Wave().Rubrics) == 0 {
		return Published{}, badinput.Errorf("wave %s has no rubric to be scored under", source.Wave().ID)
	}
	p := &publisher{source: source, Options: options}
	if err := vacant(dir); err != nil {
		return Published{}, err
	}
	if options.Supersedes != "" {
		if p.old, err = Open(options.Supersedes); err != nil {
			return Published{}, err
		}
		defer p.old.Close()
		if err := p.checkSuperseded(ctx); err != nil {
			return Published{}, err
		}
	}
	if err := p.survey(ctx); err != nil {
		return Published{}, err
	}
	if p.draft, err = newDraft(dir); err != nil {
		return Published{}, err
	}
	defer func() { err = errors.Join(err, p.draft.discard()) }()
	published, err := p.write(ctx)
	if err == nil {
		err = p.draft.commit(published.Files, dir)
	}
	if err != nil {
		return Published{}, fmt.Errorf("nothing was published: %w", err)
	}
	published.Dir = dir
	return published, nil
}

func vacant(dir string) error {
	entries, err := os.ReadDir(dir)
	switch {
	case dir == "":
		return badinput.Errorf("a release needs a folder to be written to")
	case errors.Is(err, fs.ErrNotExist), err == nil && len(entries) == 0:
		return nil
	}
	return badinput.Errorf("%s already exists, and a release is never overwritten: give a new folder, and a new version with --supersedes", dir)
}

type publisher struct {
	Options
	source finding.Source
	old    *Dataset
	draft  draft

	hidden  *withheld.Names
	aliases []string // the sites that lead to a withheld one
}

func (p *publisher) checkSuperseded(ctx context.Context) error {
	if strings.TrimSpace(p.Note) == "" {
		return badinput.Errorf("a release that supersedes another needs a --note that says what changed")
	}
	if slices.ContainsFunc(p.old.contents.Releases, func(r release) bool { return r.Version == p.Meta.Version }) {
		return badinput.Errorf("version %s has been released already, as the changelog of %s shows: give the meta file a new one", p.Meta.Version, p.Supersedes)
	}
	v := newVerification()
	if _, err := p.old.checkSums(ctx, v); err != nil || v.Total == 0 {
		return err
	}
	return badinput.Errorf("%s fails its checksums, so its figures cannot go into a changelog: see \"sitewave verify %[1]s\"", p.Supersedes)
}

// survey refuses an unfinished wave, and hides the withheld names in the source.
func (p *publisher) survey(ctx context.Context) (err error) {
	var pending, nameless int
	for site, err := range sitesOf(ctx, p.source) {
		switch {
		case err != nil:
			return err
		case site.State == finding.Pending:
			pending++
		case site.Key == "":
			nameless++
		case site.State == finding.Duplicate && site.DuplicateOf == "":
			p.aliases = append(p.aliases, site.Key)
		}
	}
	if pending > 0 {
		return badinput.Errorf("the wave has %s, and a release has none: run the crawl again to finish it", document.Count(pending, "pending site"))
	}
	var gone []string
	if nameless > 0 && p.old != nil {
		// A dataset does not say whom it withholds, so it may be any site that has gone since.
		if gone, err = p.goneSince(ctx); err != nil {
			return err
		}
	}
	if p.hidden, err = withheld.Find(ctx, p.source, gone...); err != nil {
		return err
	}
	p.source = p.hidden.Hide(p.source)
	return nil
}

// goneSince returns the sites that the old release names and the source does not.
func (p *publisher) goneSince(ctx context.Context) (gone []string, err error) {
	named := map[string]bool{"": true}
	for site, err := range sitesOf(ctx, p.source) {
		if err != nil {
			return nil, err
		}
		named[strings.Clone(site.Key)] = true
	}
	for site, err := range sitesOf(ctx, p.old) {
		if err != nil {
			return nil, err
		}
		if !named[site.Key] {
			gone = append(gone, site.Key)
		}
	}
	return gone, nil
}

func sitesOf(ctx context.Context, source finding.Source) iter.Seq2[finding.Site, error] {
	return func(yield func(finding.Site, error) bool) {
		for record, err := range source.Records(ctx, finding.Query{NoFindings: true}) {
			if !yield(record.Site, err) {
				return
			}
		}
	}
}

// write takes the rows from the source, and every figure from the rows as they were written.
func (p *publisher) write(ctx context.Context) (Published, error) {
	d, stated := p.draft.Dataset, release{Meta: p.Meta, Note: strings.TrimSpace(p.Note)}
	d.contents = contents{version.Engine, map[string]int{}, []release{stated.without(p.hidden)}, p.source.Wave()}
	if err := p.writeRows(ctx); err != nil {
		return Published{}, err
	}
	all, err := d.score(ctx, p.Progress)
	if err != nil {
		return Published{}, err
	}
	published := Published{Title: d.Meta().Title, Version: p.Meta.Version, Summary: all[0].Summary()}
	d.contents.Releases[0].Headline = headlineOf(published.Summary)
	for _, step := range []func() error{
		func() error { return p.writeScores(all) },
		func() error { return p.writeRubrics(all) },
		func() error { return p.writeLock(ctx) },
		func() error { return p.writeParquet(ctx) },
		func() error { return p.writeTexts(ctx) },
		func() error { return p.draft.writeJSON(summaryFile, published.Summary) },
		func() error { return p.draft.writeJSON(releaseFile, d.contents) },
		func() (err error) { published.Files, err = p.draft.describe(ctx); return err },
	} {
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return Published{}, err
		}
	}
	published.Warnings = p.warnings(stated, all)
	return published, nil
}

func (p *publisher) warnings(stated release, all []*analysis.Scores) []string {
	warnings := []string{}
	for _, scores := range all {
		warnings = append(warnings, scores.Warnings()...)
	}
	if kept := p.draft.contents.Releases[0]; kept.Title != stated.Title || kept.Description != stated.Description || kept.Note != stated.Note {
		warnings = append(warnings, "the title, description or note names a withheld site; the release says "+withheld.Placeholder+" instead")
	}
	for _, alias := range p.aliases {
		warnings = append(warnings, alias+" leads to a withheld site and is still named; withhold it too if the request covers it")
	}
	if p.old != nil && p.old.Wave().ID != p.draft.Wave().ID {
		warnings = append(warnings, fmt.Sprintf("%s is of wave %s, not %s; \"sitewave panel\" is for comparing waves", p.Supersedes, p.old.Wave().ID, p.draft.Wave().ID))
	}
	// A new run of the same list knows nothing of the old one's removals.
	if r := p.draft.contents.Releases; len(r) > 1 && r[0].Changes.Added > 0 && r[0].Headline.Withheld < r[1].Headline.Withheld {
		warnings = append(warnings, fmt.Sprintf("this release withholds fewer sites than %s and adds %s; before you share it, see in %s that none of them asked to be removed",
			p.Supersedes, document.Count(r[0].Changes.Added, "site"), changelogFile))
	}
	if p.Meta.URL+p.Meta.DOI == "" || p.Meta.Date == "" {
		warnings = append(warnings, "without a date and a url or doi in the meta file, the citation is incomplete and "+croissantFile+" lacks fields that Croissant requires")
	}
	return warnings
}
