package crawl

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

const (
	commitEvery = 900 * time.Millisecond
	// backlog is how many finished sites may wait while a batch is committed.
	backlog = 32
)

// ErrWrite marks a failure to write to the run.
var ErrWrite = errors.New("cannot write to the run")

// recorder is the one goroutine that writes. It appends each site's evidence as it comes; then,
// for a batch, it syncs the evidence and commits the rows, so that no row points at lost evidence.
type recorder struct {
	run      *store.Writer
	archive  *evidence.Archive
	stop     context.CancelCauseFunc
	incoming chan finished
	ended    chan struct{}

	batch   []store.Attempt
	waiting []chan<- error
	err     error
}

type finished struct {
	attempt store.Attempt
	encoded []byte
	stored  chan<- error
}

// startRecorder cuts off any torn evidence. The recorder calls stop at the first write error.
func startRecorder(ctx context.Context, run *store.Writer, stop context.CancelCauseFunc) (*recorder, error) {
	committed, err := run.EvidenceLengths(ctx)
	if err != nil {
		return nil, err
	}
	archive, err := evidence.OpenArchive(run.Dir(), committed)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrWrite, err)
	}
	r := &recorder{run: run, archive: archive, stop: stop, incoming: make(chan finished, backlog), ended: make(chan struct{})}
	go r.loop()
	return r, nil
}

// add returns a channel that gets nil once the site is committed, or the error that kept it out.
func (r *recorder) add(attempt store.Attempt, encoded []byte) <-chan error {
	stored := make(chan error, 1)
	r.incoming <- finished{attempt, encoded, stored}
	return stored
}

// close commits what is left. Nothing may be added any more.
func (r *recorder) close() error {
	close(r.incoming)
	<-r.ended
	r.fail(r.archive.Close())
	return r.err
}

func (r *recorder) loop() {
	defer close(r.ended)
	tick := time.NewTicker(commitEvery)
	defer tick.Stop()
	for {
		select {
		case <-tick.C:
			r.commit()
		case site, more := <-r.incoming:
			if !more {
				r.commit()
				return
			}
			r.append(site)
		}
	}
}

func (r *recorder) append(site finished) {
	if r.err == nil {
		var err error
		if site.attempt.Evidence, err = r.archive.Append(site.encoded); err == nil {
			r.batch, r.waiting = append(r.batch, site.attempt), append(r.waiting, site.stored)
			return
		}
		r.fail(err)
	}
	site.stored <- r.err
}

// commit is tried after a failed append too: the sites before it are whole, and may still fit.
func (r *recorder) commit() {
	if len(r.batch) == 0 {
		return
	}
	err := r.archive.Sync()
	if err == nil {
		err = r.run.Commit(r.batch)
	}
	r.fail(err)
	for _, stored := range r.waiting {
		stored <- err
	}
	r.batch, r.waiting = nil, nil
}

func (r *recorder) fail(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("%w (is the disk full?): %w", ErrWrite, err)
		r.stop(r.err)
	}
}
