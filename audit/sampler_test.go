package audit_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

const (
	currentSampler = collect.SamplerRevision
	laterSampler   = currentSampler + 1
)

func expectSamplers(t *testing.T, dir string, want ...int) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	if got := run.Wave().Provenance.SamplerRevisions; !slices.Equal(got, want) {
		t.Errorf("the sampler's revisions are %v, want %v", got, want)
	}
}

// retryWithLaterSampler stores what a later program's retry of a site would.
func retryWithLaterSampler(t *testing.T, dir string, position int) {
	t.Helper()
	storeAgain(t, dir, position, func(attempt *store.Attempt) { attempt.SamplerRevision = laterSampler })
}

func TestACrawlStoresItsSamplersRevision(t *testing.T) {
	t.Parallel()
	dir := crawledRun(t, waveWith(t, nil, serveSite(t).Site))
	expectSamplers(t, dir, currentSampler)
	// An attempt that had none stored would read as revision 1.
	expectRows(t, dir, "SELECT revision FROM run.store.sampler_revisions", strconv.Itoa(currentSampler))
}

func TestTheSamplersRevisionsAreThoseOfTheAttemptsThatCount(t *testing.T) {
	t.Parallel()
	dir := unpackRun(t, "testdata/format-1")
	expectSamplers(t, dir, 1)
	retryWithLaterSampler(t, dir, 0)
	expectSamplers(t, dir, 1, laterSampler)

	_, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	expectSamplers(t, dir, 1, laterSampler)

	merged := newFolder(t)
	_, err = audit.Merge(t.Context(), []string{dir, dir}, merged, audit.MergeOptions{})
	succeed(t, err)
	expectSamplers(t, merged, 1, laterSampler)

	table := "site,x.a\n" + recordsOf(t, dir)[0].Site.Key + ",yes\n"
	run := openRun(t, dir)
	for _, source := range []finding.Source{run, struct{ finding.Source }{run}} {
		copied, err := importOnto(t, source, table)
		succeed(t, err)
		expectSamplers(t, copied, 1, laterSampler)
	}
	succeed(t, run.Close())

	retryWithLaterSampler(t, dir, 1)
	expectSamplers(t, dir, laterSampler)
}

func TestAnImportedTableHasNoSampler(t *testing.T) {
	t.Parallel()
	dir := newFolder(t)
	_, err := audit.Import(t.Context(), "testdata/findings.csv", dir, audit.ImportOptions{})
	succeed(t, err)
	expectSamplers(t, dir)
}

func TestAnotherSamplerStopsAMergeAndWarnsAResume(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site)
	current, later := crawledRun(t, wave), crawledRun(t, wave)
	retryWithLaterSampler(t, later, 0)
	naming := fmt.Sprintf("revision %d of the sampler", laterSampler)

	_, err := audit.Merge(t.Context(), []string{current, later}, newFolder(t), audit.MergeOptions{})
	expectRefusal(t, err, naming)

	for dir, warned := range map[string]bool{current: false, later: true} {
		var warnings strings.Builder
		options := onLoopback()
		options.Warn = func(warning string) { warnings.WriteString(warning) }
		_, err := audit.Crawl(t.Context(), wave, dir, options)
		succeed(t, err)
		if strings.Contains(warnings.String(), "of the sampler") != warned {
			t.Errorf("resuming should warn: %t; got %q", warned, &warnings)
		}
	}
}
