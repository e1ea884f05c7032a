package store

import (
	"context"
	"crypto/rand"
	"database/sql/driver"
	"encoding/json"
	"errors"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/duckdb/duckdb-go/v2"

	"github.com/sitewave-project/sitewave/internal/safetext"
)

// DuckDB would take 80% of the machine's memory. It keeps that much of the file cached whether or not it is read again,
// and each thread needs buffers of its own.
const (
	memoryLimit = "256MB"
	mostThreads = 2
)

// session is one connection to a DuckDB instance of its own. It goes past database/sql, whose
// conversions would double the cost of a row, and it runs one statement or transaction at a time.
type session struct {
	mu        sync.Mutex
	connector *duckdb.Connector
	conn      *duckdb.Conn
}

// newSession starts with no file. Files are attached, because a data source name cannot hold every path.
func newSession(ctx context.Context) (*session, error) {
	options := url.Values{
		"memory_limit":                 {memoryLimit},
		"threads":                      {strconv.Itoa(min(runtime.GOMAXPROCS(0), mostThreads))},
		"temp_directory":               {filepath.Join(os.TempDir(), "sitewave-"+rand.Text())}, // made only when needed, and never in the run
		"autoinstall_known_extensions": {"false"},
		"autoload_known_extensions":    {"false"},
	}
	connector, err := duckdb.NewConnector("?"+options.Encode(), nil)
	if err != nil {
		return nil, err
	}
	conn, err := connector.Connect(ctx)
	if err != nil {
		return nil, errors.Join(err, connector.Close())
	}
	return &session{connector: connector, conn: conn.(*duckdb.Conn)}, nil
}

func (s *session) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.conn.Close(), s.connector.Close())
}

func (s *session) exec(ctx context.Context, statements string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	_, err := s.conn.ExecContext(ctx, statements, nil)
	return err
}

// each calls use for every row of a query. DuckDB holds the whole result, so a query must be of bounded size.
// The row is reused, and use must not call the session.
func (s *session) each(ctx context.Context, query string, use func(row) error) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := ctx.Err(); err != nil {
		return err
	}
	rows, err := s.conn.QueryContext(ctx, query, nil)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, rows.Close()) }()
	values := make(row, len(rows.Columns()))
	for {
		if err := rows.Next(values); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := use(values); err != nil {
			return err
		}
	}
}

// batch appends rows to tables within one transaction. It keeps its first error for the commit.
type batch struct {
	conn      *duckdb.Conn
	appenders map[string]*duckdb.Appender
	err       error
}

// transact stores all that fill appends, or none of it. It takes no context: a commit is short, and is better finished.
func (s *session) transact(fill func(*batch) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	tx, err := s.conn.BeginTx(context.Background(), driver.TxOptions{})
	if err != nil {
		return err
	}
	b := &batch{conn: s.conn, appenders: map[string]*duckdb.Appender{}}
	b.fail(fill(b))
	// An appender reports errors only when it closes, and would write its rows even after a rollback.
	for _, appender := range b.appenders {
		b.fail(appender.Close())
	}
	if b.err != nil {
		_ = tx.Rollback() // the first error is the cause, and DuckDB may have rolled back already
		return b.err
	}
	return tx.Commit()
}

func (b *batch) fail(err error) {
	if b.err == nil {
		b.err = err
	}
}

func (b *batch) exec(ctx context.Context, statements string) {
	if b.err == nil {
		_, b.err = b.conn.ExecContext(ctx, statements, nil)
	}
}

func (b *batch) add(table string, values ...driver.Value) {
	if b.err != nil {
		return
	}
	appender := b.appenders[table]
	if appender == nil {
		if appender, b.err = duckdb.NewAppender(b.conn, "run", "store", table); b.err != nil {
			return
		}
		b.appenders[table] = appender
	}
	b.err = appender.AppendRow(values...)
}

// text is the value of a VARCHAR, null when empty. DuckDB would silently store invalid UTF-8 as null, and cut at a NUL.
func text[T ~string](s T) driver.Value {
	switch {
	case s == "":
		return nil
	case !utf8.ValidString(string(s)) || strings.IndexByte(string(s), 0) >= 0:
		return safetext.Line(string(s))
	}
	return string(s)
}

func optional[T any](v *T) driver.Value {
	if v == nil {
		return nil
	}
	return *v
}

func unlessZero[T comparable](v T) driver.Value {
	var zero T
	if v == zero {
		return nil
	}
	return v
}

// encoded is a value as JSON, or null when it has no items.
func (b *batch) encoded(v any, items int) driver.Value {
	if items == 0 {
		return nil
	}
	data, err := json.Marshal(v)
	b.fail(err)
	return string(data)
}

// quoted is s as an SQL string.
func quoted(s string) string { return "'" + strings.ReplaceAll(s, "'", "''") + "'" }

// listOf joins values for an IN clause. An empty list matches nothing.
func listOf[T any](values []T, literal func(T) string) string {
	if len(values) == 0 {
		return "(NULL)"
	}
	literals := make([]string, len(values))
	for i, v := range values {
		literals[i] = literal(v)
	}
	return "(" + strings.Join(literals, ",") + ")"
}

// row is a result's row. Its methods read null as the zero value.
type row []driver.Value

func cell[T any](r row, i int) T {
	v, _ := r[i].(T)
	return v
}

func nullable[T any](r row, i int) *T {
	if r[i] == nil {
		return nil
	}
	return new(cell[T](r, i))
}

func (r row) text(i int) string    { return cell[string](r, i) }
func (r row) int(i int) int        { return int(cell[int32](r, i)) }
func (r row) int64(i int) int64    { return cell[int64](r, i) }
func (r row) bool(i int) bool      { return cell[bool](r, i) }
func (r row) time(i int) time.Time { return cell[time.Time](r, i) }

func (r row) decode(i int, into any) error {
	if r[i] == nil {
		return nil
	}
	return json.Unmarshal([]byte(r.text(i)), into)
}
