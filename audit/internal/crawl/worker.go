package crawl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"

	"github.com/sitewave-project/sitewave/audit/internal/store"
)

const (
	// lease is how long a job stays with a worker that has fallen silent. River's own rescue waits
	// out a job's timeout, which would have to be as long as the slowest site's Crawl-delay makes it.
	lease = 20 * time.Second
	// handBackFor keeps a site from coming straight back to the worker that could not store it.
	handBackFor = time.Second
	stopWithin  = 5 * time.Second
)

// worker crawls the sites that River hands it.
type worker struct {
	river.WorkerDefaults[siteJob]
	crawler *Crawler
	ctx     context.Context // the crawl's: a site is not dropped because the database is away
	tally   *tally
	to      *recorder

	open sync.RWMutex // held for reading by each job, so that the recorder outlives them all
	held sync.Map     // the ids of the jobs under way
}

// Watcher is told how a queued wave goes.
type Watcher struct {
	Progress func(done, total int)
	Warn     func(warnings ...string)
}

// Work crawls a queued wave's sites until none is left for any worker, and returns how many it stored.
func (c *Crawler) Work(ctx context.Context, wave *Queued, watcher Watcher) (int, error) {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	t, err := newTally(ctx, c.Run, Selection{}, stop)
	if err != nil {
		return 0, err
	}
	to, err := startRecorder(ctx, c.Run, stop)
	if err != nil {
		return 0, err
	}
	w := &worker{crawler: c, ctx: ctx, tally: t, to: to}
	client, err := w.start(wave)
	if err != nil {
		return 0, errors.Join(withoutUser(err), to.close())
	}
	err = wave.follow(ctx, watcher, func(ctx context.Context, left int) error {
		c.Run.Progress(wave.Listed-left, wave.Listed)
		t.stopIfAllFailed(left)
		return w.keepLeases(ctx, wave)
	})
	stop(nil)
	patience, cancel := context.WithTimeout(context.Background(), stopWithin)
	defer cancel()
	_ = client.Stop(patience) // jobs that it could not hand back are freed when their leases end
	w.open.Lock()
	defer w.open.Unlock()
	return t.done, cmp.Or(to.close(), err)
}

func (w *worker) start(wave *Queued) (interface{ Stop(context.Context) error }, error) {
	workers := river.NewWorkers()
	river.AddWorker(workers, w)
	// Twice the sites at once, since jobs also wait for their address and for their commit.
	jobs := min(2*w.crawler.Client.Options().Concurrency, river.QueueNumWorkersMax)
	client, err := river.NewClient(riverpgxv5.New(wave.queue.pool), &river.Config{
		Schema: queueSchema, Workers: workers, Queues: map[string]river.QueueConfig{wave.name(): {MaxWorkers: jobs}},
		JobTimeout: -1, Logger: slog.New(slog.DiscardHandler),
	})
	if err != nil {
		return nil, err
	}
	return client, client.Start(context.WithoutCancel(w.ctx))
}

// Work finishes a job only once its site is committed to the worker's own run.
func (w *worker) Work(_ context.Context, job *river.Job[siteJob]) error {
	w.open.RLock()
	defer w.open.RUnlock()
	if _, underWay := w.held.LoadOrStore(job.ID, true); underWay {
		return river.JobSnooze(handBackFor) // our lease ran out while the database was out of reach
	}
	defer w.held.Delete(job.ID)

	switch err := w.crawl(store.Task(job.Args)); {
	case err == nil:
		return nil
	case errors.Is(err, errBug):
		return river.JobCancel(err)
	}
	return river.JobSnooze(handBackFor)
}

func (w *worker) crawl(task store.Task) error {
	if err := w.ctx.Err(); err != nil {
		return err
	}
	if !w.tally.wants(task) {
		return nil // stored before a crash kept us from saying so
	}
	j, err := w.crawler.begin(w.ctx, task)
	if err != nil {
		return err
	}
	stored, err := w.crawler.complete(w.ctx, j, w.to)
	if err == nil {
		err = <-stored
	}
	w.tally.count(task, err)
	return err
}

// keepLeases renews the leases of our own jobs, and frees the jobs of workers that have stopped renewing theirs.
func (w *worker) keepLeases(ctx context.Context, wave *Queued) error {
	var ours []int64
	for id := range w.held.Range {
		ours = append(ours, id.(int64))
	}
	pool := wave.queue.pool
	_, err := pool.Exec(ctx, `UPDATE sitewave.river_job SET attempted_at = now() WHERE id IN (
		SELECT id FROM sitewave.river_job WHERE id = ANY($1) AND state = 'running' FOR UPDATE SKIP LOCKED)`, ours)
	if err != nil {
		return err
	}
	// After the database's own restart, everyone gets a whole lease in which to be heard from again.
	_, err = pool.Exec(ctx, `UPDATE sitewave.river_job SET state = 'available' WHERE id IN (
		SELECT id FROM sitewave.river_job WHERE queue = $1 AND state = 'running'
		AND greatest(attempted_at, pg_postmaster_start_time()) < now() - $2::interval FOR UPDATE SKIP LOCKED)`, wave.name(), lease)
	return err
}

// Wait returns when no site of the wave is left.
func (w *Queued) Wait(ctx context.Context, watcher Watcher) error {
	return w.follow(ctx, watcher, func(context.Context, int) error { return nil })
}

// follow calls each about once a second while sites are left. It sits out the database's absences.
func (w *Queued) follow(ctx context.Context, watcher Watcher, each func(ctx context.Context, left int) error) error {
	// Counting a long list costs the database more.
	interval := time.Second + min(time.Duration(w.Listed)*4*time.Microsecond, lease/4)
	for away := false; ; {
		asking, cancel := context.WithTimeout(ctx, lease/2)
		left, err := w.Left(asking)
		if err == nil {
			if watcher.Progress(w.Listed-left, w.Listed); left == 0 {
				cancel()
				return nil
			}
			err = each(asking, left)
		}
		cancel()
		if err != nil && !away && ctx.Err() == nil {
			watcher.Warn(fmt.Sprintf("the queue does not answer; waiting for it: %v", withoutUser(err)))
		}
		away = err != nil
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(interval):
		}
	}
}
