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
	return strings.NewReplacer("{helpers}", "store", "{set}", "(SELECT max(finding_set) FROM store.finding_sets)").Replace(viewsSQL)
}

// useViews makes the views of a finding set in the session's own database, named memory.
// The stored ones are for other clients: they know only the default set, and a run's file should not choose what SQL we run.
func (s *session) useViews(ctx context.Context, set int) error {
	views := strings.NewReplacer("store.", "run.store.", "{helpers}", "memory.derived", "{set}", strconv.Itoa(set)).Replace(viewsSQL)
	return s.exec(ctx, "USE memory; CREATE SCHEMA IF NOT EXISTS derived; "+views+" USE run")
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
	if err := s.exec(ctx, "USE memory; ALTER DATABASE run SET ALIAS TO original; ATTACH ':memory:' AS run; COPY FROM DATABASE original TO run; USE run"); err != nil {
		return err
	}
	return s.migrate(ctx, from, to, steps)
}
