package store

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strconv"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// Site is a listed site with its latest attempt. The attempt of a pending site is empty but for Position and Site.
type Site struct {
	Attempt
	Entry     evidence.Entry
	Withheld  bool
	Duplicate bool
}

// Selection says what [DB.Sites] reads.
type Selection struct {
	finding.Query
	AsStored bool // leave duplicate and withheld sites as they were crawled, and leave out the findings that were imported onto the crawl
	Entries  bool // read each Entry, with the attempt's Sampled, Transient, Host and Evidence
	Requests bool
}

// Records makes the run a [finding.Source].
func (db *DB) Records(ctx context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		for site, err := range db.Sites(ctx, Selection{Query: q}) {
			if !yield(site.Record, err) {
				return
			}
		}
	}
}

// Entries streams the wave's list as it was given, withheld sites included.
func (db *DB) Entries(ctx context.Context) iter.Seq2[evidence.Entry, error] {
	return func(yield func(evidence.Entry, error) bool) {
		for site, err := range db.Sites(ctx, Selection{Query: finding.Query{NoFindings: true}, AsStored: true, Entries: true}) {
			if !yield(site.Entry, err) {
				return
			}
		}
	}
}

// Sites streams the selected sites in the order of the list, and ends after the first error.
func (db *DB) Sites(ctx context.Context, selection Selection) iter.Seq2[Site, error] {
	return func(yield func(Site, error) bool) {
		for sites, err := range db.Ranges(ctx, selection) {
			if err != nil {
				yield(Site{}, err)
				return
			}
			for i := range sites {
				if !yield(sites[i], nil) {
					return
				}
			}
		}
	}
}

// Ranges is [DB.Sites], as many at a time as are read together. The slice is reused, but not what its sites refer to.
func (db *DB) Ranges(ctx context.Context, selection Selection) iter.Seq2[[]Site, error] {
	return func(yield func([]Site, error) bool) {
		r := &reader{DB: db, Selection: selection}
		clauses, err := r.start(ctx)
		for i := 0; err == nil && i < len(clauses); i++ {
			if err = r.read(ctx, clauses[i]); err == nil && !yield(r.sites, nil) {
				return
			}
		}
		if err != nil {
			yield(nil, fmt.Errorf("reading %s: %w", db.dir, err))
		}
	}
}

// A range is large enough that its queries' fixed cost is small, and small enough to take a few tens of megabytes.
const (
	rowsPerRange  = 1 << 16
	sitesPerRange = 1 << 12
)

func (r *reader) rangeSize() int {
	const findingsPerCheck, botsPerSite, requestsPerSite = 2, 45, 32 // roughly
	rows := 1
	switch {
	case r.NoFindings:
	case r.Brief && r.Checks != nil: // the rows are small, and scoring reads nothing else
		rows += len(r.Checks) / 2
	case r.Checks != nil:
		rows += findingsPerCheck * len(r.Checks)
	default:
		rows += findingsPerCheck * len(r.wave.Checks)
	}
	if r.Bots {
		rows += botsPerSite
	}
	if r.Requests {
		rows += requestsPerSite
	}
	return min(max(rowsPerRange/rows, 1), sitesPerRange)
}

// start reads what holds for all ranges, and returns a condition on position for each range.
func (r *reader) start(ctx context.Context) (clauses []string, err error) {
	r.withheld, r.duplicates = map[int]bool{}, map[int]string{}
	err = r.each(ctx, "SELECT position FROM store.withheld", func(row row) error {
		r.withheld[row.int(0)] = true
		return nil
	})
	if err == nil {
		err = r.each(ctx, "SELECT position, duplicate_of FROM memory.derived.duplicates", func(row row) error {
			r.duplicates[row.int(0)] = row.text(1)
			return nil
		})
	}
	if err != nil {
		return nil, err
	}
	size := r.rangeSize()
	if r.Selection.Sites == nil {
		for first := 0; first < r.wave.Listed; first += size {
			clauses = append(clauses, between(first, first+size-1))
		}
		return clauses, nil
	}
	var positions []int
	err = r.each(ctx, "SELECT position FROM store.entries WHERE site IN "+listOf(r.Selection.Sites, quoted)+" ORDER BY position", func(row row) error {
		positions = append(positions, row.int(0))
		return nil
	})
	for some := range slices.Chunk(positions, size) {
		clauses = append(clauses, between(some[0], some[len(some)-1])+" AND position IN "+listOf(some, strconv.Itoa))
	}
	return clauses, err
}

func between(first, last int) string { return fmt.Sprintf("position BETWEEN %d AND %d", first, last) }

func (db *DB) readVerdicts(ctx context.Context) (verdicts []verdict, err error) {
	err = db.each(ctx, `SELECT "check", revision, role, status, reason, confidence FROM store.verdicts ORDER BY verdict`, func(r row) error {
		verdicts = append(verdicts, verdict{
			r.text(0), r.int(1), finding.Role(r.text(2)), finding.Status(r.text(3)), finding.Reason(r.text(4)), finding.Confidence(r.text(5)),
		})
		return nil
	})
	return verdicts, err
}
