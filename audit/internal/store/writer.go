package store

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"strconv"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// Writer is a run's one writer. It may be read from while it commits.
// After a write has failed it refuses others: the run must be opened again.
type Writer struct {
	*DB
	defaultSet int

	// The session's mutex guards these.
	verdicts map[verdict]int
	attempts []int32 // how many each position has had
	failed   error
}

// OpenWriter opens a run at its default finding set, upgrading an older format.
// The activity, such as "a crawl", is told to those who find the run locked.
func OpenWriter(ctx context.Context, dir, activity string) (*Writer, error) {
	if !Exists(dir) {
		return nil, whyNoRun(dir)
	}
	lock, err := lockForWriting(ctx, dir, activity)
	if err != nil {
		return nil, err
	}
	db, err := open(ctx, dir, lock, 0)
	if err != nil {
		return nil, err
	}
	w := &Writer{DB: db, defaultSet: db.wave.FindingSet, verdicts: map[verdict]int{}, attempts: make([]int32, db.wave.Listed)}
	verdicts, err := db.readVerdicts(ctx)
	for id, v := range verdicts {
		w.verdicts[v] = id
	}
	if err == nil {
		err = db.each(ctx, "SELECT position, attempt FROM memory.derived.latest", func(r row) error {
			w.attempts[r.int(0)] = int32(r.int(1))
			return nil
		})
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return w, nil
}

// Close moves what is committed from DuckDB's log into the run's file, and frees the run.
// If that fails nothing is lost: the log stays, and is read when the run is next opened.
func (w *Writer) Close() error {
	var err error
	if w.failed == nil {
		err = writeError(w.exec(context.Background(), "CHECKPOINT run"))
	}
	return errors.Join(err, w.DB.Close())
}

// Progress keeps the writer's progress for those who find the run locked. It is cheap to call often.
func (w *Writer) Progress(done, total int) { w.lock.report(done, total) }

func writeError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to the run's database: %w", err)
}

func (w *Writer) write(fill func(*batch) error) error {
	err := w.transact(func(b *batch) error {
		if w.failed != nil {
			return w.failed
		}
		return fill(b)
	})
	if err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.failed = err
	}
	return writeError(err)
}

// Commit stores attempts in the default finding set, all or none. Each becomes its site's latest, and is numbered
// after the one before, or by its own Site.Attempt if that is higher, as it may be in a merge.
func (w *Writer) Commit(attempts []Attempt) error {
	return w.write(func(b *batch) error {
		for i := range attempts {
			a := &attempts[i]
			if a.Position < 0 || a.Position >= len(w.attempts) {
				return fmt.Errorf("the list has no position %d", a.Position)
			}
			number := max(int(w.attempts[a.Position])+1, a.Site.Attempt)
			w.attempts[a.Position] = int32(number)
			w.addAttempt(b, w.defaultSet, number, a)
			b.addRequests(a.Position, number, a.Requests)
		}
		return nil
	})
}

// Task is a site to crawl.
type Task struct {
	Position int
	Entry    evidence.Entry
}

// Tasks streams the sites that are pending and, with retry, those whose latest attempt was transient.
// A withheld site is never crawled again.
func (w *Writer) Tasks(ctx context.Context, retry bool) iter.Seq2[Task, error] {
	return func(yield func(Task, error) bool) {
		for site, err := range w.Sites(ctx, Selection{Query: finding.Query{NoFindings: true}, AsStored: true, Entries: true}) {
			if err != nil {
				yield(Task{}, err)
				return
			}
			wanted := !site.Withheld && (site.Site.State == finding.Pending || retry && site.Transient)
			if wanted && !yield(Task{site.Position, site.Entry}, nil) {
				return
			}
		}
	}
}

// EvidenceLengths gives, for each WARC file, where its last committed site ends. Whatever follows is a torn tail.
func (db *DB) EvidenceLengths(ctx context.Context) (map[string]int64, error) {
	lengths := map[string]int64{}
	return lengths, db.each(ctx, "SELECT warc_file, max(warc_offset + warc_length) FROM store.attempts WHERE warc_file IS NOT NULL GROUP BY warc_file", func(r row) error {
		lengths[r.text(0)] = r.int64(1)
		return nil
	})
}

// AnsweredOrigins gives at most so many origins that have answered in this run, the latest first.
// An owner who opted out, or asked to be withheld, is not to be troubled again and is left out.
func (db *DB) AnsweredOrigins(ctx context.Context, most int) (origins []string, err error) {
	err = db.each(ctx, "SELECT origin FROM memory.derived.shown WHERE state = 'audited' AND origin IS NOT NULL ORDER BY scanned_at DESC, position LIMIT "+strconv.Itoa(most), func(r row) error {
		origins = append(origins, r.text(0))
		return nil
	})
	return origins, err
}

// States counts the sites in each state, as they are now.
func (db *DB) States(ctx context.Context) (map[finding.State]int, error) {
	counts := map[finding.State]int{}
	return counts, db.each(ctx, "SELECT state, count(*) FROM memory.sites GROUP BY state", func(r row) error {
		counts[finding.State(r.text(0))] = int(r.int64(1))
		return nil
	})
}

// Withhold marks sites that are not yet withheld.
func (w *Writer) Withhold(sites []Site) error {
	return w.write(func(b *batch) error {
		for _, site := range sites {
			b.add("withheld", site.Position, site.Site.Key)
		}
		return nil
	})
}
