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

// tracker knows which sites a crawl still has to store, and stops the crawl when the trouble is ours.
type tracker struct {
	total    int // the selected sites
	stop     context.CancelCauseFunc
	progress func(done, total int)

	mu            sync.Mutex
	wanted        []bool // by position: selected, and not yet stored
	done          int
	discardStreak int   // visits that were discarded since a site was last stored
	offlineStreak int   // those of them that failed while our network was down
	lastDiscard   error // why a visit was last discarded, worded for the user
}

func newTracker(ctx context.Context, run *store.Writer, selection Selection, stop context.CancelCauseFunc) (*tracker, error) {
	t := &tracker{wanted: make([]bool, run.Wave().Listed), stop: stop, progress: func(int, int) {}}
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

// wants reports whether a site is selected and not yet stored.
func (t *tracker) wants(task store.Task) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.wanted[task.Position]
}

// record notes that a site was stored or, given an error, that its visit was discarded.
func (t *tracker) record(task store.Task, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()

	if err == nil {
		t.wanted[task.Position] = false
		t.discardStreak = 0
		t.offlineStreak = 0
		t.done++
		t.progress(t.done, t.total)
		return
	}

	t.discardStreak++
	switch {
	case errors.Is(err, fetch.ErrOffline):
		t.lastDiscard = fmt.Errorf("our own network seems to be down: sites stopped answering, and %w", err)
		t.offlineStreak++
		if t.offlineStreak >= outageStreak {
			t.stop(t.lastDiscard)
		}
	case errors.Is(err, fetch.ErrNoReferenceHost):
		t.lastDiscard = fmt.Errorf("our own network may be down: every site was tried, and %w", err)
	case errors.Is(err, errBug):
		t.lastDiscard = err
	default:
		t.stop(err)
	}
}

// stopIfAllFailed ends a worker's crawl once it has discarded, in a row, two visits for each site that is left.
// Otherwise the queue would hand it the same sites for ever.
func (t *tracker) stopIfAllFailed(left int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lastDiscard != nil && t.discardStreak >= 2*left {
		t.stop(t.lastDiscard)
	}
}
