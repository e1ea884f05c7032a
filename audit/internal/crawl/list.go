package crawl

import (
	"cmp"
	"context"
	"sync"
)

// Selection chooses the sites of a run's list to crawl.
type Selection struct {
	Retry   bool              // those that met transient trouble, besides the pending ones
	Include func(string) bool // by key; nil includes all
}

// List crawls the selected sites of the run's own list, and returns how many it stored.
// A site whose failure may have been ours is tried again after the others.
func (c *Crawler) List(ctx context.Context, selection Selection, progress func(done, total int)) (int, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t, err := newTally(ctx, c.Run, selection, stop)
	if err != nil {
		return 0, err
	}
	t.progress = func(done, total int) {
		c.Run.Progress(done, total)
		progress(done, total)
	}
	to, err := startRecorder(ctx, c.Run, stop)
	if err != nil {
		return 0, err
	}
	t.progress(0, t.total)
	for again := true; again && t.done < t.total && ctx.Err() == nil; {
		before, hadWitness := t.done, c.Client.HasReferenceHost()
		c.pass(ctx, selection.Retry, t, to)
		// The first reply may come from a site's second door, too late to vouch for the silence at its first.
		again = t.done > before || !hadWitness && c.Client.HasReferenceHost()
	}
	if err := cmp.Or(to.close(), context.Cause(ctx)); err != nil || t.done == t.total {
		return t.done, err
	}
	return t.done, t.setAside
}

// pass goes through the list once, and returns when every site that it began has ended.
func (c *Crawler) pass(ctx context.Context, retry bool, t *tally, to *recorder) {
	var sites sync.WaitGroup
	defer sites.Wait()
	for task, err := range c.Run.Tasks(ctx, retry) {
		if err != nil {
			t.stop(err)
			return
		}
		if !t.wants(task) {
			continue
		}
		j, err := c.begin(ctx, task)
		if err != nil {
			return
		}
		sites.Go(func() {
			_, err := c.complete(ctx, j, to) // a write error stops the whole crawl
			t.count(task, err)
		})
	}
}
