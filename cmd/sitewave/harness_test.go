package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
)

// rig is the invented web behind a line that a test can cut, for real processes to crawl.
type rig struct {
	*testing.T
	dir, wave string
	web       *demoweb.Web
	listener  net.Listener

	mu      sync.Mutex
	down    bool
	conns   []net.Conn
	dialled int
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{T: t, dir: t.TempDir()}
	var err error
	r.web, err = demoweb.Start()
	r.must(err)
	r.listener, err = net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	t.Cleanup(func() {
		_ = r.listener.Close()
		_ = r.web.Close()
		r.setDown(true)
	})
	r.wave = r.path("wave.yaml")
	r.must(os.WriteFile(r.wave, demoweb.Publishers(), 0o644))
	r.must(os.WriteFile(r.path("authority.pem"), r.web.AuthorityPEM(), 0o644))
	go func() {
		for conn, err := r.listener.Accept(); err == nil; conn, err = r.listener.Accept() {
			go r.relay(conn)
		}
	}()
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// relay stands for a proxy that stays up: while the line behind it is down, it hangs up on everyone.
func (r *rig) relay(conn net.Conn) {
	defer conn.Close()
	r.mu.Lock()
	down := r.down
	r.conns, r.dialled = append(r.conns, conn), r.dialled+1
	r.mu.Unlock()
	web, err := net.Dial("tcp", strings.TrimPrefix(r.web.Proxy, "http://"))
	if err != nil {
		return
	}
	defer web.Close()
	if !down {
		go func() { _, _ = io.Copy(web, conn); _ = web.Close() }()
		_, _ = io.Copy(conn, web)
	}
}

func (r *rig) setDown(down bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.down = down
	for _, conn := range r.conns {
		_ = conn.Close()
	}
	r.conns = nil
}

// awaitConnections returns once so many more connections have been made: about one for each site.
func (r *rig) awaitConnections(more int) {
	r.Helper()
	count := func() int {
		r.mu.Lock()
		defer r.mu.Unlock()
		return r.dialled
	}
	for want, deadline := count()+more, time.Now().Add(time.Minute); count() < want; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatal("the crawl has stalled")
		}
	}
}

// network is the flags that reach the invented web. The delay makes a crawl last long enough to be disturbed.
func (r *rig) network(delay string) []string {
	return []string{"--proxy", "http://user:secret@" + r.listener.Addr().String(), "--allow-private", "--concurrency", "4", "--delay", delay}
}

func (r *rig) crawl(run, delay string, flags ...string) []string {
	return slices.Concat([]string{"crawl", r.wave, "--out", r.path(run)}, r.network(delay), flags)
}

// process is the real program, running.
type process struct {
	*exec.Cmd
	rig            *rig
	stdout, stderr bytes.Buffer
}

func (r *rig) start(args ...string) *process { return r.startProgram("sitewave", args...) }

func (r *rig) startProgram(name string, args ...string) *process {
	r.Helper()
	p := &process{Cmd: exec.CommandContext(r.Context(), name, args...), rig: r}
	p.Env = append(os.Environ(), "SSL_CERT_FILE="+r.path("authority.pem"))
	p.Stdout, p.Stderr = &p.stdout, &p.stderr
	r.must(p.Start())
	return p
}

// ends waits for the process, and demands an exit status and something that it said on stderr.
func (p *process) ends(status int, saying string) *process {
	p.rig.Helper()
	if err := p.Wait(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		p.rig.Fatal(err)
	}
	said := p.stderr.String()
	if p.ProcessState.ExitCode() != status || !strings.Contains(said, saying) || strings.Contains(said, "secret") {
		p.rig.Fatalf("%v ended with status %d, want %d and %q:\n%s", p.Args[1:2], p.ProcessState.ExitCode(), status, saying, said)
	}
	return p
}

func (p *process) kill() {
	p.rig.must(p.Process.Kill())
	_ = p.Wait()
}

func rowsOf[T any](r *rig, args ...string) (rows []T) {
	r.Helper()
	r.must(json.Unmarshal(r.start(append(args, "--format", "json")...).ends(0, "").stdout.Bytes(), &rows))
	return rows
}

type siteRow struct {
	Site, State, Reason, Origin, Confidence string
	Pages                                   int
}

// outcome is all of a run that does not depend on when it was crawled.
func (r *rig) outcome(run string) (lines []string) {
	r.Helper()
	for _, site := range rowsOf[siteRow](r, "sites", r.path(run)) {
		lines = append(lines, fmt.Sprint(site))
	}
	for _, f := range rowsOf[struct{ Site, Check, Role, Page, Status, Reason string }](r, "findings", r.path(run)) {
		if !strings.HasPrefix(f.Check, "perf.") {
			lines = append(lines, fmt.Sprint(f))
		}
	}
	for _, score := range rowsOf[struct{ Site, Score, Rank any }](r, "sql", r.path(run), "select site, score, rank from scores order by site, rubric") {
		lines = append(lines, fmt.Sprint(score))
	}
	lock, err := os.ReadFile(filepath.Join(r.path(run), "wave.lock.yaml"))
	r.must(err)
	return append(lines, string(lock))
}

var undisturbed struct {
	sync.Mutex
	outcome []string
}

// equalsUndisturbed demands that the run named "run", and a recheck of its evidence, equal a crawl to which nothing happened.
func (r *rig) equalsUndisturbed() {
	r.Helper()
	const run = "run"
	undisturbed.Lock()
	defer undisturbed.Unlock()
	if undisturbed.outcome == nil {
		r.start(r.crawl("undisturbed", "0s")...).ends(0, "")
		undisturbed.outcome = r.outcome("undisturbed")
	}
	if diff := cmp.Diff(undisturbed.outcome, r.outcome(run)); diff != "" {
		r.Fatalf("the run differs from an undisturbed one:\n%s", diff)
	}
	r.start("recheck", r.path(run)).ends(0, "")
	if diff := cmp.Diff(undisturbed.outcome, r.outcome(run)); diff != "" {
		r.Fatalf("its evidence gives other findings:\n%s", diff)
	}
}
