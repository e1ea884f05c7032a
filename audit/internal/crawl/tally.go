package crawl

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

// outageStreak is how many sites in a row must fail while our network is down before the crawl ends.
const outageStreak = 5

// tally follows a crawl, and stops it when the trouble is ours.
type tally struct {
	total    int
	stop     context.CancelCauseFunc
	progress func(done, total int)

	mu       sync.Mutex
	wanted   []bool // by position: selected, and not yet stored
	done     int
	unstored int   // sites in a row that were left pending
	offline  int   // those of them that failed while our network was down
	setAside error // why the last of them was left
}

func newTally(ctx context.Context, run *store.Writer, selection Selection, stop context.CancelCauseFunc) (*tally, error) {
	t := &tally{wanted: make([]bool, run.Wave().Listed), stop: stop, progress: func(int, int) {}}
	for task, err := range run.Tasks(ctx, selection.Retry) {
		if err != nil {
			return nil, err
		}
		if selection.Include == nil || selection.Include(task.Entry.Key) {
			t.wanted[task.Position] = true
			t.total++
		}
	}
	return t, nil
}

func (t *tally) wants(task store.Task) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.wanted[task.Position]
}

func (t *tally) count(task store.Task, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.unstored++
	switch {
	case err == nil:
		t.wanted[task.Position], t.unstored, t.offline = false, 0, 0
		t.done++
		t.progress(t.done, t.total)
	case errors.Is(err, fetch.ErrOffline):
		t.setAside = fmt.Errorf("our own network seems to be down: sites stopped answering, and %w", err)
		if t.offline++; t.offline >= outageStreak {
			t.stop(t.setAside)
		}
	case errors.Is(err, fetch.ErrNoReferenceHost):
		t.setAside = fmt.Errorf("our own network may be down: every site was tried, and %w", err)
	case errors.Is(err, errBug):
		t.setAside = err
	default:
		t.stop(err)
	}
}

// stopIfAllFailed ends the crawl once as many sites in a row were set aside as are left, twice over.
func (t *tally) stopIfAllFailed(left int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.setAside != nil && t.unstored >= 2*left {
		t.stop(t.setAside)
	}
}
