package audit

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// openForCrawl opens the run in dir if it is one of the planned wave, and makes it if there is none.
func (s crawlSetup) openForCrawl(ctx context.Context, dir string, planned crawl.Listing) (*store.Writer, error) {
	resuming := store.Exists(dir)
	if !resuming {
		wave := store.Wave{Wave: planned.Wave, Collect: planned.Collect}
		if err := store.Create(ctx, dir, wave, planned.Entries); err != nil {
			return nil, err
		}
	}
	run, err := store.OpenWriter(ctx, dir, "a crawl")
	if err != nil {
		return nil, err
	}

	if resuming {
		err = s.requireResumable(ctx, run.DB, planned)
	} else {
		err = writeLockFile(ctx, run.DB)
	}
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

// requireResumable refuses a run of another wave, and one whose findings other checks made, since adding to it would mix two methods.
func (s crawlSetup) requireResumable(ctx context.Context, run *store.DB, planned crawl.Listing) error {
	if run.Wave().Imported() {
		return badinput.Errorf("%s holds an imported table, not a crawl; choose another --out", run.Dir())
	}
	difference, err := crawl.Difference(planned, listingOf(ctx, run))
	if err != nil {
		return err
	}
	if difference != "" {
		return badinput.Errorf("the wave is not the one that %s began with: %s. Undo the change to resume, or choose another --out",
			run.Dir(), difference)
	}
	if difference := methodOf(run.Wave()).differenceFrom(currentMethod(s.catalogue)); difference != "" {
		return badinput.Errorf(`the run's findings were made by other checks than this release has (%s); `+
			`run "sitewave recheck" on it first`, difference)
	}
	return nil
}

// resumeWarnings lists the ways in which a crawl goes on otherwise than its run began, or than it was planned.
func (s crawlSetup) resumeWarnings(began, planned finding.Wave) []string {
	var warnings []string
	for _, collector := range planned.Collectors {
		if !slices.Contains(began.Collectors, collector) {
			warnings = append(warnings, fmt.Sprintf(
				"the run began without the %s collector and goes on without it, so that all its sites are measured alike", collector))
		}
	}

	was := began.Provenance
	now := s.provenance(began)
	if was.Limits != now.Limits {
		warnings = append(warnings, fmt.Sprintf(
			"the run began with --delay %gs and --timeout %gs, and its reports will say so; each site's evidence keeps its own limits",
			was.Limits.DelaySeconds, was.Limits.TimeoutSeconds))
	}
	if samplersDiffer(was.SamplerRevisions, now.SamplerRevisions) {
		warnings = append(warnings, fmt.Sprintf(
			"the run's pages were drawn by %s and any more will be drawn by %s, so its sites may not be sampled alike",
			describeSampler(was.SamplerRevisions), describeSampler(now.SamplerRevisions)))
	}
	return warnings
}
