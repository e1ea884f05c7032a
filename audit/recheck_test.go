package audit_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

// misjudge changes an attempt as checks with faults might have: one finding is wrong, one is missing, and one is of a retired check.
func misjudge(attempt *store.Attempt) {
	attempt.Findings = slices.DeleteFunc(attempt.Findings, func(f finding.Finding) bool {
		return f.Check == "llms.present" || f.Check == "robots.present"
	})
	attempt.Findings = append(attempt.Findings,
		finding.Finding{Check: "llms.present", Role: finding.RoleSite, Status: finding.Fail},
		finding.Finding{Check: "zz.retired", Role: finding.RoleSite, Status: finding.Pass})
}

func TestRecheckReportsWhatChangedOnceItIsComplete(t *testing.T) {
	t.Parallel()
	dir := crawledRun(t, waveWith(t, nil, serveSite(t).Site, serveSite(t).Site))
	want := recordsOf(t, dir)
	storeAgain(t, dir, 0, misjudge)
	misjudged := recordsOf(t, dir)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := audit.Recheck(ctx, dir, audit.RecheckOptions{Progress: func(done, total int) {
		if done == total {
			interrupt()
		}
	}})
	if diff := cmp.Diff(misjudged, recordsOf(t, dir)); !errors.Is(err, context.Canceled) || diff != "" {
		t.Fatalf("an interrupted recheck gave %v: %s", err, diff)
	}

	rechecked, err := audit.Recheck(t.Context(), dir, audit.RecheckOptions{})
	succeed(t, err)
	if rechecked.FindingSet != 2 || rechecked.ChangedSites != 1 {
		t.Errorf("set %d changed %d sites", rechecked.FindingSet, rechecked.ChangedSites)
	}
	transitions := []audit.Transition{
		{Check: "llms.present", Before: finding.Fail, After: finding.Pass, Count: 1},
		{Check: "robots.present", After: finding.Fail, Count: 1},
		{Check: "zz.retired", Before: finding.Pass, Count: 1},
	}
	if diff := cmp.Diff(transitions, rechecked.Transitions); diff != "" {
		t.Error(diff)
	}
	want[0].Site.Attempt = 2
	if diff := cmp.Diff(want, recordsOf(t, dir)); diff != "" {
		t.Error(diff)
	}
	expectRows(t, dir, "SELECT finding_set, count(*) FROM scores GROUP BY ALL", "2 2")
}
