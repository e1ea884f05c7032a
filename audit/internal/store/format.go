package store

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Format is the version of the tables that this release writes.
const Format = 1

var (
	//go:embed tables.sql
	tablesSQL string
	//go:embed views.sql
	viewsSQL string
)

// migrations[n] holds the statements that turn format n into format n+1, stored views included.
// To change tables.sql, raise Format, add the step here, and keep a run of the old format in testdata.
var migrations = map[int]string{}

// storedViews read the default finding set, whichever that is when they are queried.
func storedViews() string {
	return strings.NewReplacer("{scope}", "", "{helpers}", "store", "{set}", "(SELECT max(finding_set) FROM store.finding_sets)").Replace(viewsSQL)
}

// sessionViews hide the stored ones for one connection, so that a run's file never decides what SQL we run.
func sessionViews(set int) string {
	return strings.NewReplacer("{scope}", "OR REPLACE TEMP", "{helpers}", "temp.main", "{set}", strconv.Itoa(set)).Replace(viewsSQL)
}

// storedFormat reads the attached run's format, refusing one that this release cannot know.
func (db *DB) storedFormat(ctx context.Context) (format int, err error) {
	err = db.each(ctx, "SELECT version FROM store.format", func(r row) error {
		format = r.int(0)
		return nil
	})
	var failure *duckdb.Error
	switch {
	case errors.As(err, &failure) && failure.Type == duckdb.ErrorTypeCatalog, err == nil && format < 1:
		return 0, badinput.Errorf("%s is not a run: its %s was not made by Sitewave", db.dir, DatabaseFile)
	case err == nil && format > Format:
		return 0, badinput.Errorf("%s is a run of format %d, and this Sitewave reads formats up to %d: install a newer release", db.dir, format, Format)
	}
	return format, err
}

// migrate brings the attached database from one format to another, wholly or not at all.
func (s *session) migrate(ctx context.Context, from, to int, steps map[int]string) error {
	return s.transact(func(b *batch) error {
		for format := from; format < to; format++ {
			b.exec(ctx, fmt.Sprintf("%s; UPDATE store.format SET version = %d", steps[format], format+1))
		}
		return nil
	})
}

// readAsCurrent migrates a copy in temporary storage, since reading must leave the run as it is.
func (s *session) readAsCurrent(ctx context.Context, from, to int, steps map[int]string) error {
	if err := s.exec(ctx, "ATTACH ':memory:' AS upgraded; COPY FROM DATABASE run TO upgraded; USE upgraded"); err != nil {
		return err
	}
	return s.migrate(ctx, from, to, steps)
}
