// Package store keeps a run's database: a DuckDB file with the wave's list, every attempt at each
// site, its findings and its scores. Rows are only ever added. Which attempt counts, and which sites
// are duplicates or withheld, is worked out on reading, by ranges of the list so that memory stays flat.
package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// DB reads one finding set of a run. Its methods may be called from several goroutines.
type DB struct {
	*session
	dir    string
	lock   *lock
	format int // as stored
	wave   Wave
	joined []string // the ids of checks that were imported onto the crawl
}

// Wave is what a run knows of its wave, besides the list of sites.
type Wave struct {
	finding.Wave
	Collect []string `json:"collect"` // the manifest's own list; Collectors are those that really run
}

// Open opens a finding set for reading; 0 is the default set. It changes nothing in dir.
func Open(ctx context.Context, dir string, set int) (*DB, error) {
	if !Exists(dir) {
		return nil, whyNoRun(dir)
	}
	lock, err := lockForReading(dir)
	if err != nil {
		return nil, err
	}
	return open(ctx, dir, lock, set)
}

// open takes over the lock, whose kind decides whether the database may be written.
func open(ctx context.Context, dir string, lock *lock, set int) (*DB, error) {
	s, err := newSession(ctx)
	if err != nil {
		return nil, errors.Join(err, lock.release())
	}
	db := &DB{session: s, dir: dir, lock: lock}
	if err := db.prepare(ctx, set); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

func (db *DB) prepare(ctx context.Context, set int) error {
	writable := db.lock.activity != ""
	if err := db.attach(ctx, db.dir, writable); err != nil {
		return err
	}
	format, err := db.storedFormat(ctx)
	switch {
	case err != nil:
	case format < Format && writable:
		err = db.migrate(ctx, format, Format, migrations)
	case format < Format:
		err = db.readAsCurrent(ctx, format, Format, migrations)
	}
	if err != nil {
		return err
	}
	db.format = format
	return db.load(ctx, set)
}

// Each checkpoint rewrites the tables' last, partial groups of rows, so fewer are cheaper.
const checkpointAfter = "48MB"

func (s *session) attach(ctx context.Context, dir string, writable bool) error {
	path, err := filepath.Abs(filepath.Join(dir, DatabaseFile))
	if err != nil {
		return err
	}
	// DuckDB takes the rest for a URL's query, and would look for its log of recent commits elsewhere.
	if strings.Contains(strings.TrimPrefix(path, filepath.VolumeName(path)), "?") {
		return badinput.Errorf("DuckDB cannot keep a database under a path with a question mark; rename the folder: %s", path)
	}
	err = s.exec(ctx, fmt.Sprintf("SET checkpoint_threshold = '%s'; ATTACH %s AS run (TYPE duckdb, READ_ONLY %t); USE run", checkpointAfter, quoted(path), !writable))
	switch {
	case err == nil, ctx.Err() != nil:
		return ctx.Err()
	case strings.Contains(err.Error(), "Could not set lock"):
		return fmt.Errorf("%s is %w: another program, such as a DuckDB client, has it open; close that and try again (%w)", dir, ErrBusy, err)
	case strings.Contains(err.Error(), "not a valid DuckDB database"):
		return badinput.Errorf("%s is not a run: its %s is not a DuckDB database", dir, DatabaseFile)
	}
	return fmt.Errorf("cannot open the database of %s: %w", dir, err)
}

// load reads the wave as a finding set has it, and points the session's views at that set.
func (db *DB) load(ctx context.Context, set int) error {
	var wave Wave
	var sets int
	err := db.each(ctx, "SELECT settings, (SELECT count(*) FROM store.entries), (SELECT max(finding_set) FROM store.finding_sets) FROM store.wave", func(r row) error {
		err := r.decode(0, &wave)
		wave.Listed, sets = int(r.int64(1)), r.int(2)
		return err
	})
	switch {
	case err != nil:
		return err
	case set == 0:
		set = sets
	case sets == 1 && set != 1:
		return badinput.Errorf("%s has no finding set %d, only set 1; recheck adds more", db.dir, set)
	case set < 0 || set > sets:
		return badinput.Errorf("%s has no finding set %d, only sets 1 to %d", db.dir, set, sets)
	}
	wave.FindingSet = set
	err = db.each(ctx, fmt.Sprintf(`SELECT engine, bot_list, checks, collected, first, last
		FROM store.finding_sets, (SELECT min(scanned_at) AS first, max(scanned_at) AS last FROM store.attempts WHERE finding_set = %d)
		WHERE finding_set = %[1]d`, set), func(r row) error {
		p := &wave.Provenance
		p.Engine, p.BotList, p.FirstScan, p.LastScan = r.text(0), r.text(1), r.time(4), r.time(5)
		return errors.Join(r.decode(2, &wave.Checks), r.decode(3, &wave.Collected))
	})
	if err != nil {
		return err
	}
	err = db.each(ctx, "SELECT ref, sha256, listed, text FROM store.rubrics ORDER BY ordinal", func(r row) error {
		wave.Rubrics = append(wave.Rubrics, finding.Rubric{Ref: r.text(0), SHA256: r.text(1), Listed: r.bool(2), Text: r.text(3)})
		return nil
	})
	if err != nil {
		return err
	}
	db.wave = wave
	if err := db.loadJoined(ctx); err != nil {
		return err
	}
	return db.useViews(ctx, set)
}

func (db *DB) loadJoined(ctx context.Context) error {
	wave := &db.wave
	db.joined = nil
	return db.each(ctx, "SELECT description, source FROM store.joined_checks", func(r row) error {
		var check finding.Check
		if err := r.decode(0, &check); err != nil {
			return err
		}
		db.joined = append(db.joined, check.ID)
		if !slices.ContainsFunc(wave.Checks, func(c finding.Check) bool { return c.ID == check.ID }) {
			wave.Checks = append(wave.Checks, check)
		}
		if !slices.Contains(wave.Collected, check.ID) {
			wave.Collected = append(wave.Collected, check.ID)
		}
		if !slices.Contains(wave.Provenance.ImportedFrom, r.text(1)) {
			wave.Provenance.ImportedFrom = append(wave.Provenance.ImportedFrom, r.text(1))
		}
		return nil
	})
}

// Dir is the run's folder, as it was given.
func (db *DB) Dir() string { return db.dir }

// Wave describes the run's wave as it was when the run was opened.
func (db *DB) Wave() finding.Wave { return db.wave.Wave }

// Collect is the manifest's own list of collectors, if it had one.
func (db *DB) Collect() []string { return db.wave.Collect }

// LimitMemory makes the run do with a small cache, so that many can be open at once.
func (db *DB) LimitMemory(ctx context.Context) error {
	return db.exec(ctx, "SET threads = 1; SET memory_limit = '64MB'")
}

// Close frees the run for a writer.
func (db *DB) Close() error {
	return errors.Join(db.close(), db.lock.release())
}
