package audit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// mergeable refuses a part that is not a crawl of the first one's manifest, judged by the same checks.
func mergeable(ctx context.Context, first, part *store.DB) error {
	want, wave := first.Wave(), part.Wave()
	if tables := wave.Provenance.ImportedFrom; len(tables) > 0 {
		return badinput.Errorf("%s holds findings imported from %s, and only crawls can be merged; merge first, then import onto the result", part.Dir(), tables[0])
	}
	if wave.Provenance.ManifestSHA256 != want.Provenance.ManifestSHA256 {
		difference, err := crawl.Difference(listingOf(ctx, part), listingOf(ctx, first))
		if err != nil {
			return err
		}
		return badinput.Errorf("%s is a run of another manifest than %s: %s", part.Dir(), first.Dir(), cmp.Or(difference, "their hashes differ"))
	}
	if difference := otherChecks(wave, want.Checks, want.Provenance.BotList); difference != "" {
		return badinput.Errorf("%s was judged by other checks than %s (%s); run \"sitewave recheck\" on both first", part.Dir(), first.Dir(), difference)
	}
	return nil
}

func listingOf(ctx context.Context, db *store.DB) crawl.Listing {
	return crawl.Listing{Wave: db.Wave(), Collect: db.Collect(), Entries: db.Entries(ctx)}
}

// mergedWave describes the whole by the part that was crawled first, and warns where the machines differed.
// It refuses parts whose collectors differ: a rubric would take the checks that one lacks for its sites' own skips.
func mergedWave(parts []*store.DB) (store.Wave, []string, error) {
	parts = slices.SortedFunc(slices.Values(parts), func(a, b *store.DB) int {
		return cmp.Or(a.Wave().Provenance.FirstScan.Compare(b.Wave().Provenance.FirstScan), cmp.Compare(a.Dir(), b.Dir()))
	})
	crawled := slices.DeleteFunc(slices.Clone(parts), func(db *store.DB) bool { return db.Wave().Provenance.FirstScan.IsZero() })
	if len(crawled) == 0 {
		crawled = parts
	}
	first := crawled[0]
	wave := first.Wave()
	var warnings []string
	wave.Rubrics, warnings = mergedRubrics(parts)
	for _, part := range crawled {
		other := part.Wave()
		if !slices.Equal(other.Collectors, wave.Collectors) {
			return store.Wave{}, nil, badinput.Errorf("%s was crawled with the collectors %v and %s with %v, so their sites were not measured alike; "+
				"crawl one of them again on a machine that has the same browser and model key as the other", first.Dir(), wave.Collectors, part.Dir(), other.Collectors)
		}
		if other.Provenance.Limits != wave.Provenance.Limits {
			warnings = append(warnings, fmt.Sprintf("%s was crawled with another delay or timeout than %s, whose limits the merged run states", part.Dir(), first.Dir()))
		}
		wave.Provenance.Proxied = wave.Provenance.Proxied || other.Provenance.Proxied
		wave.Collected = slices.DeleteFunc(slices.Clone(wave.Collected), func(id string) bool { return !slices.Contains(other.Collected, id) })
	}
	return store.Wave{Wave: wave, Collect: first.Collect()}, warnings, nil
}

// mergedRubrics are the manifest's, and then all that any part has saved scores under.
func mergedRubrics(parts []*store.DB) (all []finding.Rubric, warnings []string) {
	for _, part := range parts {
		for _, rubric := range part.Wave().Rubrics {
			switch known := slices.IndexFunc(all, func(r finding.Rubric) bool { return r.Ref == rubric.Ref }); {
			case known < 0:
				all = append(all, rubric)
			case all[known].SHA256 != rubric.SHA256:
				warnings = append(warnings, fmt.Sprintf("%s saved another %s than an earlier run did, and the earlier one is kept", part.Dir(), rubric.Ref))
			}
		}
	}
	return all, warnings
}
