//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestAKilledImportIsNoRunAndIsMadeAgain(t *testing.T) {
	t.Parallel()
	const sites = 20_000 // enough that the import is still writing when it is killed
	r := &rig{T: t, dir: t.TempDir()}
	var table strings.Builder
	table.WriteString("site,llms.present,x.a\n")
	for i := range sites {
		fmt.Fprintf(&table, "site%d.example,yes,no\n", i)
	}
	r.must(os.WriteFile(r.path("table.csv"), []byte(table.String()), 0o666))
	args := []string{"import", r.path("table.csv"), "--out", r.path("run")}

	killed := r.start(args...)
	r.awaitFile("run/.partial/run.duckdb")
	killed.kill()
	r.start("summary", r.path("run")).ends(exitBadInput, "")

	r.start(args...).ends(exitDone, "")
	if audited := r.count("run", finding.Audited); audited != sites {
		t.Errorf("the run has %d sites, want %d", audited, sites)
	}
	if _, err := os.Stat(r.path("run/.partial")); err == nil {
		t.Error("the killed import's files are still there")
	}
}

// awaitFile returns once the rig's folder has the named file.
func (r *rig) awaitFile(name string) {
	r.Helper()
	deadline := time.Now().Add(time.Minute)
	for {
		_, err := os.Stat(r.path(name))
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			r.Fatal(err)
		}
		time.Sleep(time.Millisecond)
	}
}
