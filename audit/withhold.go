package audit

import (
	"context"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

// Withhold honours a removal request for sites, each given as a domain or a URL. They stay in the run's totals, but
// lose their findings and scores on reading, leave its lock file, and are never crawled again. What is stored of them
// stays stored. It returns the sites as they were before, and withholds none if one is not listed.
func Withhold(ctx context.Context, dir string, sites ...string) (before []finding.Site, err error) {
	keys := []string{} // not nil, which would select every site
	for _, site := range sites {
		key, err := waves.Key(site)
		if err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	err = store.Update(ctx, dir, "a withhold", func(run *store.Writer) (err error) {
		before, err = withhold(ctx, run, keys)
		return err
	})
	if err != nil {
		return nil, err
	}
	return before, nil
}

// withhold marks the sites with the given keys, and returns them as they were before.
func withhold(ctx context.Context, run *store.Writer, keys []string) ([]finding.Site, error) {
	var before []finding.Site
	var unmarked []store.Site
	isListed := map[string]bool{}
	for site, err := range run.Sites(ctx, store.Selection{Query: finding.Query{Sites: keys, NoFindings: true}}) {
		if err != nil {
			return nil, err
		}
		before = append(before, site.Site)
		isListed[site.Site.Key] = true
		if !site.Withheld {
			unmarked = append(unmarked, site)
		}
	}
	for _, key := range keys {
		if !isListed[key] {
			return nil, notListed(ctx, run.DB, key)
		}
	}

	if err := run.Withhold(unmarked); err != nil {
		return nil, err
	}
	// Once the mark is stored, an interrupt must not leave the site's name in the lock file.
	return before, writeLockFile(context.WithoutCancel(ctx), run.DB)
}

// notListed returns the error for a key that the run does not list. It suggests the entry that was meant,
// since a removal request often names the host that a listed site redirects to.
func notListed(ctx context.Context, db *store.DB, key string) error {
	var listed []string
	for site, err := range db.Sites(ctx, store.Selection{Query: finding.Query{NoFindings: true}, Entries: true}) {
		if err != nil {
			return err
		}
		if site.Host == key && !site.Duplicate {
			return badinput.Errorf("%s does not list %s, so nothing was withheld; but it lists %s, which leads there",
				db.Dir(), key, site.Site.Key)
		}
		listed = append(listed, site.Site.Key)
	}
	return badinput.Errorf("%s does not list %s, so nothing was withheld%s", db.Dir(), key, badinput.Hint(key, listed))
}
