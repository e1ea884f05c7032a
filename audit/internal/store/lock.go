package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy marks the error of a run that another reader or writer holds.
var ErrBusy = errors.New("in use")

const (
	waitForReaders   = 2 * time.Second // most commands that read are done by then
	retryInterval    = 50 * time.Millisecond
	progressInterval = 500 * time.Millisecond
)

// lock is held by a run's one writer, or shared by its readers. The system frees it when the process dies.
// DuckDB locks its file too, but not against the same process, and not before the file exists.
type lock struct {
	file     *flock.Flock
	dir      string
	activity string // empty for a reader

	mu       sync.Mutex
	reported time.Time
}

// exclusive reports whether the lock is a writer's.
func (l *lock) exclusive() bool { return l.activity != "" }

// lockForReading fails at once if the run has a writer.
func lockForReading(dir string) (*lock, error) {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	locked, err := file.TryRLock()
	// A copied run may lack the file, and a reader makes none. DuckDB's own lock still holds then.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if err == nil && !locked {
		progress, _ := os.ReadFile(filepath.Join(dir, progressFile)) // it only improves the message
		if len(progress) == 0 {
			progress = []byte("another process is writing to it")
		}
		return nil, fmt.Errorf("%s is %w: %s; try again when that has ended", dir, ErrBusy, progress)
	}
	return &lock{file: file, dir: dir}, nil
}

// errIfBeingWritten returns an error that describes the run's writer, if it has one.
func errIfBeingWritten(dir string) error {
	l, err := lockForReading(dir)
	if err != nil {
		return err
	}
	return l.release()
}

// lockForWriting fails at once if the run has a writer, but waits a little for readers to finish.
func lockForWriting(ctx context.Context, dir, activity string) (*lock, error) {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	deadline := time.Now().Add(waitForReaders)
	for ctx.Err() == nil {
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
		}
		if locked {
			l := &lock{file: file, dir: dir, activity: activity}
			l.writeStatus("")
			return l, nil
		}
		if err := errIfBeingWritten(dir); err != nil {
			return nil, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%s is %w: another process is reading it; try again when that has ended", dir, ErrBusy)
		}
		time.Sleep(retryInterval)
	}
	return nil, ctx.Err()
}

// report updates the writer's status, unless it has just done so.
func (l *lock) report(done, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.reported) >= progressInterval {
		l.reported = time.Now()
		l.writeStatus(fmt.Sprintf(", with %d of %d sites done", done, total))
	}
}

// writeStatus describes the writer in a file, for those who find the run locked. A failure, as on a full disk, is ignored.
func (l *lock) writeStatus(progress string) {
	status := fmt.Sprintf("%s is running there (process %d)%s", l.activity, os.Getpid(), progress)
	_ = os.WriteFile(filepath.Join(l.dir, progressFile), []byte(status), 0o666)
}

func (l *lock) release() error {
	if l.exclusive() {
		_ = os.Remove(filepath.Join(l.dir, progressFile)) // it is read only while the lock is held
	}
	return l.file.Close()
}
