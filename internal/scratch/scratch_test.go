package scratch

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyAbandonedFoldersAreCleared(t *testing.T) {
	parent := t.TempDir()
	live, err := Draft.New(parent)
	must(t, err)
	killed, err := Draft.New(parent)
	must(t, err)
	must(t, os.WriteFile(filepath.Join(killed.Path, "sites.csv"), nil, 0o600))
	must(t, killed.lock.Unlock()) // as the system does when a process ends
	withoutLock := filepath.Join(parent, Draft.Prefix+rand.Text())
	users := filepath.Join(parent, Draft.Prefix+"notes")
	must(t, os.Mkdir(withoutLock, 0o700))
	must(t, os.Mkdir(users, 0o700))

	next, err := Draft.New(parent)
	must(t, err)
	must(t, next.Remove())

	left, err := filepath.Glob(filepath.Join(parent, "*"))
	must(t, err)
	if want := []string{live.Path, live.Path + lockSuffix, users}; !slices.Equal(left, want) {
		t.Errorf("got %q, want %q", left, want)
	}
	must(t, live.Remove())
}

func TestFoldersThatAreMadeAtOnceKeepTheirFiles(t *testing.T) {
	parent := t.TempDir()
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for range 25 {
				folder, err := Draft.New(parent)
				if err != nil {
					t.Error(err)
					return
				}
				Draft.Clear(parent)
				if err := os.WriteFile(filepath.Join(folder.Path, "file"), nil, 0o600); err != nil {
					t.Error(err)
				}
				if err := folder.Remove(); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}
