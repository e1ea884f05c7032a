package audit_test

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

func expectSlowdown(t *testing.T, dir string, want finding.Slowdown) {
	t.Helper()
	run := openRun(t, dir)
	defer run.Close()
	if got := run.Wave().Provenance.Slowdown; got != want {
		t.Errorf("the slowdown is %+v, want %+v", got, want)
	}
}

func TestASlowdownIsThatOfTheAttemptsThatCount(t *testing.T) {
	t.Parallel()
	wave := waveWith(t, nil, serveSite(t).Site, serveSite(t).Site, serveSite(t).Site)
	dir := crawledRun(t, wave)
	expectSlowdown(t, dir, finding.Slowdown{})

	storeAgain(t, dir, 0, func(a *store.Attempt) { a.SlowedTo = 4 })
	storeAgain(t, dir, 0, func(a *store.Attempt) { a.SlowedTo = 16 })
	storeAgain(t, dir, 1, func(a *store.Attempt) { a.SlowedTo = 8 })
	want := finding.Slowdown{Sites: 2, FewestAtOnce: 8}
	expectSlowdown(t, dir, want)

	_, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	expectSlowdown(t, dir, want)

	run := openRun(t, dir)
	defer run.Close()
	asDataset := struct{ finding.Source }{run}
	for _, source := range []finding.Source{run, asDataset} {
		copied, err := importOnto(t, source, "site,x.a\n"+wave.Site(0).Key+",yes\n")
		succeed(t, err)
		expectSlowdown(t, copied, want)
	}
}
