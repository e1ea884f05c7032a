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
func mergedWave(parts []*store.DB) (store.Wave, []string) {
	crawled := slices.DeleteFunc(slices.Clone(parts), func(db *store.DB) bool { return db.Wave().Provenance.FirstScan.IsZero() })
	if len(crawled) == 0 {
		crawled = slices.Clone(parts)
	}
	slices.SortFunc(crawled, func(a, b *store.DB) int {
		return cmp.Or(a.Wave().Provenance.FirstScan.Compare(b.Wave().Provenance.FirstScan), cmp.Compare(a.Dir(), b.Dir()))
	})
	first := crawled[0]
	wave := first.Wave()
	wave.Rubrics = slices.DeleteFunc(slices.Clone(wave.Rubrics), func(r finding.Rubric) bool { return !r.Listed })
	for _, part := range crawled {
		other := part.Wave()
		wave.Collectors, wave.Collected = union(wave.Collectors, other.Collectors), union(wave.Collected, other.Collected)
		wave.Provenance.Proxied = wave.Provenance.Proxied || other.Provenance.Proxied
	}
	warnings := []string{}
	for _, part := range crawled {
		other := part.Wave()
		if missing := union(other.Collectors, wave.Collectors)[len(other.Collectors):]; len(missing) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s was crawled without the collectors %v, so its sites skip checks that other sites were given", part.Dir(), missing))
		}
		if other.Provenance.Limits != wave.Provenance.Limits {
			warnings = append(warnings, fmt.Sprintf("%s was crawled with another delay or timeout than %s, whose limits the merged run states", part.Dir(), first.Dir()))
		}
	}
	return store.Wave{Wave: wave, Collect: first.Collect()}, warnings
}

// union returns a, followed by what only b has.
func union[T comparable](a, b []T) []T {
	all := slices.Clone(a)
	for _, item := range b {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
