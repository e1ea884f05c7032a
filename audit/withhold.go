package audit

import (
	"context"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

// Withhold honours a removal request for sites, each given as a domain or a URL. They stay in the run's totals, but
// lose their findings and scores on reading, leave its lock file, and are never crawled again. What is stored of them
// stays stored. It returns the sites as they were before, and withholds none if one is not listed.
func Withhold(ctx context.Context, dir string, sites ...string) (before []finding.Site, err error) {
	keys := []string{}
	for _, site := range sites {
		key, err := waves.Key(site)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	err = writing(ctx, dir, "a withhold", func(w *store.Writer) error {
		var marks []store.Site
		for site, err := range w.Sites(ctx, store.Selection{Query: finding.Query{Sites: keys, NoFindings: true}}) {
			if err != nil {
				return err
			}
			before = append(before, site.Site)
			if !site.Withheld {
				marks = append(marks, site)
			}
		}
		for _, key := range keys {
			if !slices.ContainsFunc(before, func(s finding.Site) bool { return s.Key == key }) {
				return notListed(ctx, w.DB, key)
			}
		}
		if err := w.Withhold(marks); err != nil {
			return err
		}
		// Once the mark is stored, an interrupt must not leave the site's name in the lock file.
		return writeLock(context.WithoutCancel(ctx), w.DB)
	})
	if err != nil {
		return nil, err
	}
	return before, nil
}

// notListed helps to find the entry: a removal request often names the host that a listed site redirects to.
func notListed(ctx context.Context, db *store.DB, key string) error {
	var listed []string
	for site, err := range db.Sites(ctx, store.Selection{Query: finding.Query{NoFindings: true}, Entries: true}) {
		if err != nil {
			return err
		}
		if site.Host == key && !site.Duplicate {
			return badinput.Errorf("%s does not list %s, so nothing was withheld; but it lists %s, which leads there", db.Dir(), key, site.Site.Key)
		}
		listed = append(listed, site.Site.Key)
	}
	return badinput.Errorf("%s does not list %s, so nothing was withheld%s", db.Dir(), key, badinput.Hint(key, listed))
}
