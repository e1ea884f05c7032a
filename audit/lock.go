package audit

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

// rubricsFolder holds, within a run, the files of the listed rubrics that are not built in.
const rubricsFolder = "rubrics"

// writeLock writes the run's wave.lock.yaml: its manifest, with every sampled page pinned and without the withheld sites.
func writeLock(ctx context.Context, db *store.DB) error {
	wave := db.Wave()
	settings := waves.Settings{
		ID: wave.ID, Title: wave.Title, Vertical: string(wave.Vertical), Contact: wave.Contact,
		PagesPerSite: wave.PagesPerSite, Seed: wave.Seed, MaxRedirects: wave.MaxRedirects, Collect: db.Collect(),
	}
	for _, rubric := range wave.Rubrics {
		if rubric.Listed {
			name, err := nameInLock(db.Dir(), rubric)
			if err != nil {
				return err
			}
			settings.Rubrics = append(settings.Rubrics, name)
		}
	}
	return waves.WriteLock(filepath.Join(db.Dir(), store.ManifestFile), settings, func(yield func(waves.Site, error) bool) {
		for site, err := range db.Sites(ctx, store.Selection{Query: finding.Query{NoFindings: true}, Entries: true}) {
			if !site.Withheld && !yield(pinned(site), err) {
				return
			}
		}
	})
}

// pinned leaves a site with no sample unpinned: whatever hid its pages may have passed by the next crawl.
func pinned(site store.Site) waves.Site {
	listed := waves.Site(site.Entry)
	switch {
	case site.Duplicate && site.Site.DuplicateOf == "": // its pages would name the withheld site that it leads to
		listed.Pinned, listed.Pages = false, nil
	case !listed.Pinned && len(site.Sampled) > 0:
		listed.Pinned, listed.Pages = true, site.Sampled
	}
	return listed
}

// nameInLock returns a built-in rubric's id@version, and otherwise the path of a copy that it writes into the run.
func nameInLock(dir string, rubric finding.Rubric) (string, error) {
	if slices.ContainsFunc(rubrics.Builtin(), func(r *rubrics.Rubric) bool { return r.SHA256() == rubric.SHA256 }) {
		return rubric.Ref, nil
	}
	name := path.Join(rubricsFolder, filepath.Base(rubric.Ref)+".yaml")
	if err := os.MkdirAll(filepath.Join(dir, rubricsFolder), 0o777); err != nil {
		return "", err
	}
	return name, os.WriteFile(filepath.Join(dir, name), []byte(rubric.Text), 0o666)
}
