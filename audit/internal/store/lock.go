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
	waitForReaders  = 2 * time.Second // most commands that read are done by then
	betweenTries    = 50 * time.Millisecond
	betweenProgress = 500 * time.Millisecond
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

func lockForReading(dir string) (*lock, error) {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	locked, err := file.TryRLock()
	// A copied run may lack the file, and a reader makes none. DuckDB's own lock still holds then.
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("locking %s: %w", dir, err)
	}
	if err == nil && !locked {
		progress, _ := os.ReadFile(filepath.Join(dir, progressFile)) // a courtesy
		if len(progress) == 0 {
			progress = []byte("another process is writing to it")
		}
		return nil, fmt.Errorf("%s is %w: %s; try again when that has ended", dir, ErrBusy, progress)
	}
	return &lock{file: file, dir: dir}, nil
}

// writerAt returns an error that describes the run's writer, if it has one.
func writerAt(dir string) error {
	l, err := lockForReading(dir)
	if err != nil {
		return err
	}
	return l.release()
}

func lockForWriting(ctx context.Context, dir, activity string) (*lock, error) {
	file := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_CREATE|os.O_RDWR), flock.SetPermissions(0o666))
	for deadline := time.Now().Add(waitForReaders); ctx.Err() == nil; time.Sleep(betweenTries) {
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("cannot write to %s: %w", dir, err)
		}
		if locked {
			l := &lock{file: file, dir: dir, activity: activity}
			l.say("")
			return l, nil
		}
		if err := writerAt(dir); err != nil {
			return nil, err
		}
		if time.Now().After(deadline) {
			return nil, fmt.Errorf("%s is %w: another process is reading it; try again when that has ended", dir, ErrBusy)
		}
	}
	return nil, ctx.Err()
}

func (l *lock) report(done, total int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.reported) >= betweenProgress {
		l.reported = time.Now()
		l.say(fmt.Sprintf(", with %d of %d sites done", done, total))
	}
}

// say keeps the words for those who find the run locked. Failing to, as on a full disk, stops nothing.
func (l *lock) say(progress string) {
	words := fmt.Sprintf("%s is running there (process %d)%s", l.activity, os.Getpid(), progress)
	_ = os.WriteFile(filepath.Join(l.dir, progressFile), []byte(words), 0o666)
}

func (l *lock) release() error {
	if l.activity != "" {
		_ = os.Remove(filepath.Join(l.dir, progressFile)) // it is read only while the lock is held
	}
	return l.file.Close()
}
