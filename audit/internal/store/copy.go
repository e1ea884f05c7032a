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
	if err := copyIfPresent(filepath.Join(db.dir, LogFile), filepath.Join(stage, LogFile)); err != nil {
		return err
	}
	lengths, err := db.EvidenceLengths(ctx)
	if err != nil {
		return err
	}
	for name := range lengths {
		if err := ctx.Err(); err != nil {
			return err
		}
		path := filepath.Join(evidence.Folder, filepath.Base(name))
		if err := shareEvidence(filepath.Join(db.dir, path), filepath.Join(stage, path)); err != nil {
			return err
		}
	}
	return nil
}

// shareEvidence links a WARC file into another run, or copies it if the file system cannot link it.
// A link is safe because no crawl adds to the file of an earlier one.
func shareEvidence(from, to string) error {
	if err := os.MkdirAll(filepath.Dir(to), 0o777); err != nil {
		return err
	}
	if err := os.Link(from, to); err == nil {
		return nil
	}
	// A run may have been passed on without its evidence, which only recheck and merge need.
	return copyIfPresent(from, to)
}

func copyIfPresent(from, to string) error {
	err := copyFile(from, to)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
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
