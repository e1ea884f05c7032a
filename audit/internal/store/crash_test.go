//go:build unix

package store

import (
	"bufio"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// TestMain lets a test start the test binary as a writer that it can kill.
func TestMain(m *testing.M) {
	dir := os.Getenv("STORE_TEST_WRITE")
	if dir == "" {
		os.Exit(m.Run())
	}
	if err := writeEverySite(dir, os.Getenv("STORE_TEST_SMALL_FILES") != ""); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// writeEverySite prints a line after each commit.
func writeEverySite(dir string, smallFiles bool) error {
	if smallFiles {
		signal.Ignore(syscall.SIGXFSZ)
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: 1 << 20}); err != nil {
			return err
		}
	}
	w, err := OpenWriter(context.Background(), dir, "a test")
	if err != nil {
		return err
	}
	defer w.Close()
	for task, err := range w.Tasks(context.Background(), false) {
		if err != nil {
			return err
		}
		if err := w.Commit([]Attempt{fullSized(task.Position)}); err != nil {
			return err
		}
		fmt.Println(task.Position)
	}
	return nil
}

// wholeSites counts the stored sites of a run that was not closed, each of which must be whole.
func wholeSites(t *testing.T, dir string) (stored int) {
	t.Helper()
	before := snapshot(t, dir)
	db, err := Open(t.Context(), dir, 0)
	succeed(t, err)
	whole := fullSized(0)
	for _, s := range collect(t, db.Sites(t.Context(), Selection{Query: finding.Query{Bots: true}, Requests: true})) {
		if s.Site.State == finding.Pending {
			continue
		}
		stored++
		if len(s.Findings) != len(whole.Findings) || len(s.Bots) != len(whole.Bots) || len(s.Requests) != len(whole.Requests) {
			t.Errorf("%s is not whole", s.Site.Key)
		}
	}
	succeed(t, db.Close())
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Errorf("reading changed the run: %s", diff)
	}
	return stored
}

func writerProcess(t *testing.T, dir string, env ...string) *exec.Cmd {
	command := exec.CommandContext(t.Context(), os.Args[0])
	command.Env = slices.Concat(os.Environ(), []string{"STORE_TEST_WRITE=" + dir}, env)
	return command
}

func TestEveryCommitSurvivesAKill(t *testing.T) {
	t.Parallel()
	w := newRun(t, 1000)
	random := rand.New(rand.NewPCG(1, 2))
	succeed(t, w.Close())
	acknowledged := 0
	for range 3 {
		writer := writerProcess(t, w.dir)
		out, err := writer.StdoutPipe()
		succeed(t, err)
		succeed(t, writer.Start())
		commits := bufio.NewScanner(out)
		for n := 0; commits.Scan(); n++ {
			acknowledged++
			if n == 3 {
				time.Sleep(time.Duration(random.IntN(5000)) * time.Microsecond)
				succeed(t, writer.Process.Kill())
			}
		}
		if writer.Wait() == nil {
			t.Fatal("the writer ended before it was killed")
		}
		if stored := wholeSites(t, w.dir); stored < acknowledged || stored == 0 {
			t.Fatalf("%d sites are stored, of %d that were acknowledged", stored, acknowledged)
		}
	}
}

func TestAFullDiskIsAnErrorAndTheRunGoesOn(t *testing.T) {
	t.Parallel()
	const sites = 60
	w := newRun(t, sites)
	succeed(t, w.Close())
	writer := writerProcess(t, w.dir, "STORE_TEST_SMALL_FILES=1")
	output, _ := writer.CombinedOutput()
	if stored := wholeSites(t, w.dir); writer.ProcessState.ExitCode() != 1 || stored == 0 || stored == sites {
		t.Fatalf("%v with %d sites stored: %s", writer.ProcessState, stored, output)
	}
	succeed(t, writerProcess(t, w.dir).Run())
	if stored := wholeSites(t, w.dir); stored != sites {
		t.Errorf("%d sites are stored", stored)
	}
}
