//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
)

// postgres is a throwaway server on loopback.
type postgres struct {
	rig      *rig
	bin, dir string
	owner    *syscall.Credential // nil unless we are root, as whom it will not run
	url      string
}

func startPostgres(r *rig) *postgres {
	r.Helper()
	found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb")
	if onPath, err := exec.LookPath("initdb"); err == nil {
		found = append(found, onPath)
	}
	switch {
	case found != nil:
	case os.Getenv("CI") != "":
		r.Fatal("PostgreSQL is not installed")
	default:
		r.Skip("PostgreSQL is not installed")
	}
	dir, err := os.MkdirTemp("", "sitewave-postgres") // TempDir's parent is closed to other users
	r.must(err)
	r.Cleanup(func() { _ = os.RemoveAll(dir) })
	p := &postgres{rig: r, bin: filepath.Dir(found[0]), dir: dir}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		r.must(err)
		uid, _ := strconv.Atoi(nobody.Uid)
		gid, _ := strconv.Atoi(nobody.Gid)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		r.must(os.Chown(dir, uid, gid))
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	port := free.Addr().(*net.TCPAddr).Port
	p.url = fmt.Sprintf("postgres://sitewave:secret@127.0.0.1:%d/postgres", port)
	p.run("initdb", "--username=sitewave", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")
	r.must(free.Close())
	p.run("pg_ctl", "start", "--log=log", fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=''", port))
	r.Cleanup(func() { p.run("pg_ctl", "stop", "--mode=immediate") })
	return p
}

func (p *postgres) run(program string, args ...string) {
	p.rig.Helper()
	command := exec.Command(filepath.Join(p.bin, program), append(args, "--pgdata=data")...)
	command.Dir, command.SysProcAttr = p.dir, &syscall.SysProcAttr{Credential: p.owner}
	if output, err := command.CombinedOutput(); err != nil {
		p.rig.Fatalf("%s: %v\n%s", program, err, output)
	}
}

func TestWorkersOutliveAKillAndADatabaseRestart(t *testing.T) {
	t.Parallel()
	r, draw := newRig(t), seeded(t)
	database := startPostgres(r)
	enqueue := func(saying string, flags ...string) {
		t.Helper()
		said := r.start(append([]string{"crawl", r.wave, "--queue", database.url}, flags...)...).ends(0, "").stdout.String()
		if !strings.Contains(said, saying) {
			t.Errorf("crawl --queue said %q, want %q", said, saying)
		}
	}
	worker := func(run string) *process {
		return r.start(slices.Concat([]string{"worker", "--queue", database.url, "--out", r.path(run)}, r.network("20ms"))...)
	}
	enqueue("0 of 48 sites done")
	enqueue("0 of 48 sites done")
	r.must(os.WriteFile(r.path("stores.yaml"), demoweb.Stores(), 0o644))
	r.start("crawl", r.path("stores.yaml"), "--queue", database.url).ends(2, "48 sites left of another wave")

	doomed := worker("a")
	r.awaitConnections(9 + draw.IntN(4))
	second, third := worker("b"), worker("c")
	r.awaitConnections(4 + draw.IntN(4))
	doomed.kill()
	r.awaitConnections(1 + draw.IntN(4))
	database.run("pg_ctl", "restart", "--mode=immediate", "--log=log")

	enqueue("48 of 48 sites done", "--wait")
	second.ends(0, "")
	third.ends(0, "")
	r.start("merge", r.path("a"), r.path("b"), r.path("c"), "--out", r.path("run")).ends(0, "")
	r.equalsUndisturbed()
}

func TestTheQueuesPasswordIsNeverPrinted(t *testing.T) {
	r := newRig(t)
	r.must(r.listener.Close())
	r.start("crawl", r.wave, "--queue", "postgres://user:secret@"+r.listener.Addr().String()+"/db").ends(1, "cannot be reached")
	r.start("worker", "--out", r.path("run"), "--queue", "postgres://user:secret@[::1/db").ends(2, "PostgreSQL URL")
}
