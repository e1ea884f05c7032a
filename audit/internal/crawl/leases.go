package crawl

import (
	"context"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const (
	// leaseLength is how long a worker may be silent before its jobs count as abandoned.
	leaseLength = 10 * time.Second
	renewEvery  = 2 * time.Second
)

const createLeasesTable = `CREATE TABLE IF NOT EXISTS sitewave.leases (
	worker text PRIMARY KEY, jobs bigint[], renewed_at timestamptz NOT NULL)`

// leases tell a slow job from one whose worker has died, which River cannot do, since it has no heartbeat.
// Each worker keeps a row with the ids of its running jobs, and renews it. Leases go by the database's clock,
// so a worker whose clock is wrong may delay a rescue, but never takes a live job.
type leases struct {
	pool     *pgxpool.Pool
	workerID string

	mu   sync.Mutex
	held map[int64]bool // the ids of this worker's running jobs
}

// openLeases registers a new worker.
func openLeases(ctx context.Context, pool *pgxpool.Pool) (*leases, error) {
	l := &leases{pool: pool, workerID: evidence.NewUUID(), held: map[int64]bool{}}
	err := l.renew(ctx)
	if !hasSQLState(err, undefinedTable) {
		return l, err
	}

	// The wave was queued by a release that has no table of leases.
	err = pgx.BeginFunc(ctx, pool, func(tx pgx.Tx) error {
		if err := lockQueue(ctx, tx); err != nil {
			return err
		}
		_, err := tx.Exec(ctx, createLeasesTable)
		return err
	})
	return l, err
}

// acquire adds a job to this worker's lease. It returns false if the worker is running that job already.
func (l *leases) acquire(jobID int64) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.held[jobID] {
		return false
	}
	l.held[jobID] = true
	return true
}

// release takes a job out of this worker's lease.
func (l *leases) release(jobID int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.held, jobID)
}

// keepRenewing renews this worker's lease until the context ends.
func (l *leases) keepRenewing(ctx context.Context, logger *slog.Logger) {
	ticker := time.NewTicker(renewEvery)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		err := l.renew(ctx)
		if err != nil && ctx.Err() == nil {
			logger.Debug("cannot renew the lease", "error", withoutUser(err))
		}
	}
}

func (l *leases) renew(ctx context.Context) error {
	l.mu.Lock()
	jobs := slices.Collect(maps.Keys(l.held))
	l.mu.Unlock()

	// A query that hangs must leave time for another before the lease ends.
	ctx, cancel := context.WithTimeout(ctx, leaseLength/2)
	defer cancel()
	const upsert = `INSERT INTO sitewave.leases (worker, jobs, renewed_at) VALUES ($1, $2, now())
		ON CONFLICT (worker) DO UPDATE SET jobs = excluded.jobs, renewed_at = excluded.renewed_at`
	_, err := l.pool.Exec(ctx, upsert, l.workerID, jobs)
	return err
}

// abandoned reports whether no worker has a current lease on a job. It reports false for the length
// of a lease after the job's start and after the database's own restart, since nobody may have renewed one yet.
func (l *leases) abandoned(ctx context.Context, jobID int64, started time.Time) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, queryTimeout)
	defer cancel()
	const query = `SELECT greatest(pg_postmaster_start_time(), $3) < now() - $2::interval
		AND NOT EXISTS (SELECT FROM sitewave.leases WHERE $1 = ANY (jobs) AND renewed_at >= now() - $2::interval)`
	var abandoned bool
	err := l.pool.QueryRow(ctx, query, jobID, leaseLength, started).Scan(&abandoned)
	return abandoned, err
}
