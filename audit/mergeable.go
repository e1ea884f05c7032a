package audit

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"reflect"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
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
		difference, err := manifestDifference(ctx, first, part)
		if err != nil {
			return err
		}
		return badinput.Errorf("%s is a run of another manifest than %s: %s", part.Dir(), first.Dir(), difference)
	}
	if difference := otherChecks(wave, want.Checks, want.Provenance.BotList); difference != "" {
		return badinput.Errorf("%s was judged by other checks than %s (%s); run \"sitewave recheck\" on both first", part.Dir(), first.Dir(), difference)
	}
	return nil
}

func manifestDifference(ctx context.Context, first, part *store.DB) (string, error) {
	want, wave := first.Wave(), part.Wave()
	for _, setting := range []struct {
		name      string
		is, other any
	}{
		{"id", wave.ID, want.ID}, {"title", wave.Title, want.Title}, {"vertical", wave.Vertical, want.Vertical},
		{"contact", wave.Contact, want.Contact}, {"pages_per_site", wave.PagesPerSite, want.PagesPerSite}, {"seed", wave.Seed, want.Seed},
		{"max_redirects", wave.MaxRedirects, want.MaxRedirects}, {"collect", part.Collect(), first.Collect()},
		{"list of rubrics", hashedRubrics(wave), hashedRubrics(want)}, {"number of sites", wave.Listed, want.Listed},
	} {
		if is, other := fmt.Sprint(setting.is), fmt.Sprint(setting.other); is != other {
			return fmt.Sprintf("its %s is %s, not %s", setting.name, cmp.Or(is, "empty"), cmp.Or(other, "empty")), nil
		}
	}
	next, stop := iter.Pull2(first.Entries(ctx))
	defer stop()
	for entry, err := range part.Entries(ctx) {
		other, otherErr, _ := next()
		switch {
		case err != nil || otherErr != nil:
			return "", cmp.Or(err, otherErr)
		case entry.Key != other.Key:
			return fmt.Sprintf("it lists %s where the other has %s", entry.Key, other.Key), nil
		case !reflect.DeepEqual(entry, other):
			return fmt.Sprintf("its entry for %s differs", entry.Key), nil
		}
	}
	return "its hash differs", nil
}

func hashedRubrics(wave finding.Wave) (names []string) {
	for _, rubric := range wave.Rubrics {
		if rubric.Listed {
			names = append(names, fmt.Sprintf("%s (%.8s)", rubric.Ref, rubric.SHA256))
		}
	}
	return names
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
