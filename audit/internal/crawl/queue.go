package crawl

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// The queue keeps to a schema of its own, River's tables included. Workers need the whole
// list, since each makes a run of the whole wave, and River deletes jobs once they are done.
const (
	queueSchema = "sitewave"
	queueTables = `CREATE SCHEMA IF NOT EXISTS sitewave;
		CREATE TABLE IF NOT EXISTS sitewave.wave (id serial PRIMARY KEY, wave json NOT NULL);
		CREATE TABLE IF NOT EXISTS sitewave.entries (
			wave integer NOT NULL, position integer NOT NULL, entry json NOT NULL, PRIMARY KEY (wave, position))`
	enqueueLock = 0x73697465 // an advisory lock, so that two who enqueue at once take turns
)

// Queue is a PostgreSQL database that hands out the sites of one wave at a time.
type Queue struct {
	pool *pgxpool.Pool
}

// Queued is a wave on a queue.
type Queued struct {
	Listing
	queue *Queue
	id    int
}

// queuedWave is a wave as the queue stores it.
type queuedWave struct {
	Wave        finding.Wave `json:"wave"`
	Collect     []string     `json:"collect"`
	RubricTexts []string     `json:"rubric_texts"`
}

// siteJob is River's job for one site.
type siteJob struct {
	Position int            `json:"position"`
	Entry    evidence.Entry `json:"entry"`
}

func (siteJob) Kind() string { return "site" }

// Connect opens the queue at a PostgreSQL URL, which no error repeats.
func Connect(ctx context.Context, url string) (*Queue, error) {
	pool, err := pgxpool.New(ctx, url)
	if err != nil {
		return nil, badinput.Errorf("--queue must be a PostgreSQL URL such as postgres://user:password@host/database")
	}
	if err := pool.Ping(ctx); err != nil {
		pool.Close()
		return nil, fmt.Errorf("the queue cannot be reached: %w", withoutUser(err))
	}
	return &Queue{pool}, nil
}

func withoutUser(err error) error {
	var connect *pgconn.ConnectError
	if errors.As(err, &connect) {
		return connect.Unwrap()
	}
	return err
}

// Close closes the queue's connections.
func (q *Queue) Close() { q.pool.Close() }

// Wave returns the wave on the queue, or nil if none has been put there.
func (q *Queue) Wave(ctx context.Context) (*Queued, error) {
	const undefinedTable = "42P01"
	w := &Queued{queue: q}
	var stored queuedWave
	var refusal *pgconn.PgError
	switch err := q.pool.QueryRow(ctx, "SELECT id, wave FROM sitewave.wave").Scan(&w.id, &stored); {
	case errors.Is(err, pgx.ErrNoRows), errors.As(err, &refusal) && refusal.Code == undefinedTable:
		return nil, nil
	case err != nil:
		return nil, withoutUser(err)
	}
	for i, text := range stored.RubricTexts {
		stored.Wave.Rubrics[i].Text = text
	}
	w.Listing = Listing{Wave: stored.Wave, Collect: stored.Collect, Entries: func(yield func(evidence.Entry, error) bool) {
		rows, _ := q.pool.Query(ctx, "SELECT entry FROM sitewave.entries WHERE wave = $1 ORDER BY position", w.id) // rows.Err repeats the error
		defer rows.Close()
		for rows.Next() {
			if !yield(pgx.RowTo[evidence.Entry](rows)) {
				return
			}
		}
		if err := rows.Err(); err != nil {
			yield(evidence.Entry{}, withoutUser(err))
		}
	}}
	return w, nil
}

// Enqueue puts a wave on the queue, whole or not at all, unless it is there already.
// It takes the place of another wave only when that one is done.
func (q *Queue) Enqueue(ctx context.Context, planned Listing) (*Queued, error) {
	turn, err := q.pool.Begin(ctx)
	if err != nil {
		return nil, withoutUser(err)
	}
	defer turn.Rollback(context.WithoutCancel(ctx)) //nolint:errcheck // does nothing after Commit
	if _, err := turn.Exec(ctx, "SELECT pg_advisory_xact_lock($1)", enqueueLock); err != nil {
		return nil, err
	}
	if err := q.migrate(ctx); err != nil {
		return nil, fmt.Errorf("cannot make the queue's tables: %w", err)
	}
	if same, err := q.holding(ctx, planned); same != nil || err != nil {
		return same, err
	}
	if err := q.insert(ctx, turn, planned); err != nil {
		return nil, fmt.Errorf("cannot enqueue the wave: %w", err)
	}
	if err := turn.Commit(ctx); err != nil {
		return nil, err
	}
	return q.Wave(ctx)
}

func (q *Queue) migrate(ctx context.Context) error {
	if _, err := q.pool.Exec(ctx, queueTables); err != nil {
		return err
	}
	migrator, err := rivermigrate.New(riverpgxv5.New(q.pool), &rivermigrate.Config{Schema: queueSchema, Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	return err
}

// holding returns the queue's wave if it is the planned one, and an error if another is unfinished.
func (q *Queue) holding(ctx context.Context, planned Listing) (*Queued, error) {
	current, err := q.Wave(ctx)
	if current == nil {
		return nil, err
	}
	difference, err := Difference(planned, current.Listing)
	if err != nil {
		return nil, err
	}
	if difference == "" {
		return current, nil
	}
	left, err := current.Left(ctx)
	if err == nil && left > 0 {
		err = badinput.Errorf("the queue has %d sites left of another wave: %s. Let it finish, or use another database", left, difference)
	}
	return nil, err
}

func (q *Queue) insert(ctx context.Context, tx pgx.Tx, planned Listing) error {
	stored, w := queuedWave{Wave: planned.Wave, Collect: planned.Collect}, Queued{}
	for _, rubric := range planned.Rubrics {
		stored.RubricTexts = append(stored.RubricTexts, rubric.Text)
	}
	if _, err := tx.Exec(ctx, "DELETE FROM sitewave.wave; DELETE FROM sitewave.entries"); err != nil {
		return err
	}
	if err := tx.QueryRow(ctx, "INSERT INTO sitewave.wave (wave) VALUES ($1) RETURNING id", stored).Scan(&w.id); err != nil {
		return err
	}
	client, err := river.NewClient(riverpgxv5.New(q.pool), &river.Config{Schema: queueSchema, Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	const batchSize = 10_000
	var batch []river.InsertManyParams
	position, options := 0, &river.InsertOpts{Queue: w.name()}
	for entry, err := range planned.Entries {
		if err != nil {
			return err
		}
		batch = append(batch, river.InsertManyParams{Args: siteJob{position, entry}, InsertOpts: options})
		if position++; len(batch) == batchSize || position == planned.Listed {
			if _, err := client.InsertManyFastTx(ctx, tx, batch); err != nil {
				return err
			}
			batch = batch[:0]
		}
	}
	_, err = tx.Exec(ctx, `INSERT INTO sitewave.entries
		SELECT $1, (args->>'position')::integer, args->'entry' FROM sitewave.river_job WHERE queue = $2`, w.id, w.name())
	return err
}

// name is the wave's queue in River, so that a worker never takes a later wave's jobs.
func (w *Queued) name() string { return fmt.Sprintf("wave_%d", w.id) }

// Left counts the sites that no worker has finished.
func (w *Queued) Left(ctx context.Context) (left int, err error) {
	err = w.queue.pool.QueryRow(ctx, `SELECT count(*) FROM sitewave.river_job
		WHERE queue = $1 AND state IN ('available', 'running', 'retryable', 'scheduled')`, w.name()).Scan(&left)
	return left, withoutUser(err)
}
