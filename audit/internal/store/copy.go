package store

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// CopyTo copies the run's database and evidence into the folder that [Build] gives.
func (db *DB) CopyTo(ctx context.Context, stage string) error {
	if err := copyFile(filepath.Join(db.dir, DatabaseFile), filepath.Join(stage, DatabaseFile)); err != nil {
		return err
	}
	// After a crash the latest commits are only in DuckDB's log.
	const log = DatabaseFile + ".wal"
	if err := copyFile(filepath.Join(db.dir, log), filepath.Join(stage, log)); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lengths, err := db.EvidenceLengths(ctx)
	if err != nil {
		return err
	}
	for name := range lengths {
		name = filepath.Join(evidence.Folder, filepath.Base(name))
		from, to := filepath.Join(db.dir, name), filepath.Join(stage, name)
		if err := errors.Join(ctx.Err(), os.MkdirAll(filepath.Dir(to), 0o777)); err != nil {
			return err
		}
		// No crawl adds to the file of an earlier one, so two runs can share it.
		if os.Link(from, to) == nil {
			continue
		}
		// A run may have been passed on without its evidence, which only recheck and merge need.
		if err := copyFile(from, to); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Sync(), target.Close())
}
