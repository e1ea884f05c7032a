package store

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/badinput"
)

// EvidenceLengths gives, for each WARC file, where the last visit that the database knows ends.
func (db *DB) EvidenceLengths(ctx context.Context) (map[string]int64, error) {
	const query = "SELECT warc_file, max(warc_offset + warc_length) FROM store.attempts WHERE warc_file IS NOT NULL GROUP BY warc_file"
	lengths := map[string]int64{}
	err := db.each(ctx, query, func(r row) error {
		lengths[r.text(0)] = r.int64(1)
		return nil
	})
	return lengths, err
}

// EvidenceTails reads what the WARC files hold beyond the visits that the database knows.
func (db *DB) EvidenceTails(ctx context.Context) ([]evidence.Tail, error) {
	lengths, err := db.EvidenceLengths(ctx)
	if err != nil {
		return nil, err
	}
	return evidence.Tails(db.dir, lengths)
}

// RequireEvidenceFolder refuses a run that has evidence, but was passed on without it.
// That is more likely an oversight than damage, and would otherwise mark every site for a new crawl.
func (db *DB) RequireEvidenceFolder(ctx context.Context) error {
	folder := filepath.Join(db.dir, evidence.Folder)
	if _, err := os.Stat(folder); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	lengths, err := db.EvidenceLengths(ctx)
	if err != nil || len(lengths) == 0 {
		return err
	}
	return badinput.Errorf("the run's evidence is needed, and %s is missing: put it back. If it is lost, make an empty folder "+
		"of that name; every site's findings are then carried over, and --retry fetches the evidence anew", folder)
}
