package datasets

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func (p *publisher) writeRows(ctx context.Context) (err error) {
	sites, err := sitesTable.create(p.draft.Dataset)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, sites.close()) }()
	findings, err := findingsTable.create(p.draft.Dataset)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, findings.close()) }()
	bots, err := botsTable.create(p.draft.Dataset)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bots.close()) }()

	for record, err := range p.source.Records(ctx, finding.Query{Bots: true}) {
		if err != nil {
			return err
		}
		sites.add(&record.Site)
		if p.Progress != nil {
			p.Progress("writing", sites.rows, p.draft.Wave().Listed)
		}
		for _, f := range record.Findings {
			f.Site = record.Site.Key
			findings.add(&f)
		}
		for _, policy := range record.Bots {
			bots.add(&botRow{record.Site.Key, policy})
		}
	}
	p.draft.contents.Wave.Listed = sites.rows
	return nil
}

func (p *publisher) writeScores(all []*analysis.Scores) error {
	scores, err := scoresTable.create(p.draft.Dataset)
	if err != nil {
		return err
	}
	for row := range scoreRows(all) {
		scores.add(&row)
	}
	return scores.close()
}

// writeRubrics adds the built-in rubrics that others extend, so that the release can be checked without Sitewave.
func (p *publisher) writeRubrics(all []*analysis.Scores) error {
	for _, scores := range all {
		for r := scores.Rubric(); r != nil; r = builtin(r.Extends()) {
			if p.hidden.Text(r.Text()) != r.Text() && builtin(r.Ref()) == nil {
				return badinput.Errorf("the file of rubric %s names a withheld site, and cannot be changed without changing its hash", r.Ref())
			}
			if err := p.draft.write(rubricFile(r.Ref()), []byte(r.Text())); err != nil {
				return err
			}
		}
	}
	return nil
}

func builtin(ref string) *rubrics.Rubric {
	all := rubrics.Builtin()
	if i := slices.IndexFunc(all, func(r *rubrics.Rubric) bool { return r.Ref() == ref }); i >= 0 {
		return all[i]
	}
	return nil
}

// writeLock lists the release's named sites, each as the run's own lock file has it.
func (p *publisher) writeLock(ctx context.Context) error {
	wave := p.draft.Wave()
	settings, positions := waves.Defaults(wave.ID, string(wave.Vertical)), map[string]int{}
	if p.Manifest != nil {
		settings = p.Manifest.Settings
		for i := range p.Manifest.Len() {
			positions[p.Manifest.Site(i).Key] = i
		}
	}
	settings.ID, settings.Title, settings.Contact, settings.Rubrics = wave.ID, wave.Title, wave.Contact, nil
	for _, stored := range wave.Rubrics {
		if stored.Listed && builtin(stored.Ref) != nil {
			settings.Rubrics = append(settings.Rubrics, stored.Ref)
		} else if stored.Listed {
			settings.Rubrics = append(settings.Rubrics, rubricFile(stored.Ref))
		}
	}
	if settings.Rubrics == nil {
		settings.Rubrics = []string{rubricFile(wave.Rubrics[0].Ref)}
	}
	return waves.WriteLock(p.draft.path(lockFile), settings, func(yield func(waves.Site, error) bool) {
		for site, err := range sitesOf(ctx, p.draft) {
			entry := waves.Site{Key: site.Key, Cohort: site.Cohort, Labels: site.Labels}
			if i, listed := positions[site.Key]; listed {
				entry = p.Manifest.Site(i)
				entry.Cohort, entry.Labels = p.hidden.Text(entry.Cohort), p.hidden.Labels(entry.Labels)
				entry.Pages = slices.DeleteFunc(slices.Clone(entry.Pages), func(page string) bool { return p.hidden.Text(page) != page })
			}
			if site.State != finding.Withheld && !yield(entry, err) {
				return
			}
		}
	})
}

func (p *publisher) writeParquet(ctx context.Context) error {
	if p.Parquet == nil {
		return nil
	}
	for _, table := range p.draft.Tables() {
		if err := p.Parquet(ctx, table, p.draft.path(table.Name+".parquet")); err != nil {
			return err
		}
	}
	return nil
}

func (p *publisher) writeTexts(ctx context.Context) error {
	if p.old != nil {
		if err := p.draft.supersede(ctx, p.old, p.hidden); err != nil {
			return err
		}
	}
	texts, err := p.draft.texts(ctx)
	for name, text := range texts {
		err = cmp.Or(err, p.draft.write(name, []byte(text)))
	}
	return cmp.Or(err, p.draft.write(licenceFile, []byte(p.draft.licence())))
}
