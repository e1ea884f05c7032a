package store

import (
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestTheAttemptThatSawMoreIsPreferredAndThenTheLater(t *testing.T) {
	attempt := func(state finding.State, transient bool, hour int, scanID string) Attempt {
		site := finding.Site{State: state, ScannedAt: noon.Add(time.Duration(hour) * time.Hour), ScanID: scanID}
		return Attempt{Record: finding.Record{Site: site}, Transient: transient}
	}
	worstToBest := []Attempt{
		attempt(finding.Pending, false, 9, "z"),
		attempt(finding.Rejected, false, 7, "y"),
		attempt(finding.Unreachable, true, 8, "x"),
		attempt(finding.Audited, true, 6, "w"),
		attempt(finding.Audited, false, 1, "v"),
		attempt(finding.OptedOut, false, 2, "a"),
		attempt(finding.Audited, false, 2, "b"),
	}
	for i := range worstToBest {
		for j := range i {
			better, worse := &worstToBest[i], &worstToBest[j]
			if CompareAttempts(better, worse) <= 0 || CompareAttempts(worse, better) >= 0 {
				t.Errorf("attempt %d is not preferred to attempt %d", i, j)
			}
		}
	}
}

func TestAnAttemptWithTodaysFindingsIsPreferredToALaterOutdatedOne(t *testing.T) {
	current := Attempt{Record: finding.Record{Site: finding.Site{State: finding.Audited, ScannedAt: noon}}, Transient: true}
	outdated := current
	outdated.Outdated = true
	outdated.Site.ScannedAt = noon.Add(time.Hour)
	if CompareAttempts(&current, &outdated) <= 0 {
		t.Error("the outdated attempt is preferred")
	}
}
