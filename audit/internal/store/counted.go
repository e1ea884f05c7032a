package store

import (
	"cmp"
	"context"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// This file is the one place that says which of a site's attempts counts: within a run, and among several runs.

// countedViewSQL selects each site's latest attempt in a finding set. The other views, and the reader, all follow it.
// The condition that a later attempt is above 1 is implied, but lets DuckDB skip nearly every row.
const countedViewSQL = `CREATE OR REPLACE VIEW {helpers}.counted AS
SELECT * FROM store.attempts a
WHERE a.finding_set = {set} AND NOT EXISTS (
    SELECT 1 FROM store.attempts later
    WHERE later.attempt > 1 AND later.finding_set = {set} AND later.position = a.position AND later.attempt > a.attempt);
`

// countedAttempts gives, by a site's position, the number of the attempt that counts. It leaves out the many where that is 1.
type countedAttempts map[int]int

func (db *DB) readCountedAttempts(ctx context.Context) (countedAttempts, error) {
	counted := countedAttempts{}
	err := db.each(ctx, "SELECT position, attempt FROM memory.derived.counted WHERE attempt > 1", func(r row) error {
		counted[r.int(0)] = r.int(1)
		return nil
	})
	return counted, err
}

func (c countedAttempts) includes(position, attempt int) bool {
	return attempt == max(c[position], 1)
}

// CompareAttempts orders the attempts that several runs offer at one site, and the greatest is the one to keep.
// It prefers the attempt that saw more, then one with evidence, then one whose findings are not outdated, and then the later.
// It never looks at what they found, and it breaks ties by scan id so that the order of the runs does not matter.
func CompareAttempts(a, b *Attempt) int {
	return cmp.Or(
		cmp.Compare(completenessOf(a), completenessOf(b)),
		preferTrue(a.Evidence.File != "", b.Evidence.File != ""),
		preferTrue(!a.Outdated, !b.Outdated),
		a.Site.ScannedAt.Compare(b.Site.ScannedAt),
		cmp.Compare(a.Site.ScanID, b.Site.ScanID),
	)
}

// preferTrue orders false before true.
func preferTrue(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// completeness ranks how much of a site an attempt saw.
type completeness int

const (
	notTried completeness = iota
	noAnswer
	answeredInPart // it met transient trouble
	answeredInFull
)

func completenessOf(a *Attempt) completeness {
	switch {
	case a.Site.State == finding.Pending:
		return notTried
	case a.Site.State == finding.Unreachable, a.Site.State == finding.Rejected:
		return noAnswer
	case a.Transient:
		return answeredInPart
	default:
		return answeredInFull
	}
}
