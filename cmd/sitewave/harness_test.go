package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
)

// The size of the demo's wave of publishers.
const (
	listedPublishers  = 48
	auditedPublishers = 44
)

// password is in every proxy and queue URL of these tests. No process may print it.
const password = "secret"

// rig runs real processes of the program in a temporary folder, against the demo's invented web behind a [testNetwork].
type rig struct {
	*testing.T
	*testNetwork
	dir  string
	wave string // the path of the publishers' manifest
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{T: t, dir: t.TempDir()}

	web, err := demoweb.Start()
	r.must(err)
	t.Cleanup(func() { _ = web.Close() })

	r.testNetwork, err = startTestNetwork(strings.TrimPrefix(web.Proxy, "http://"))
	r.must(err)
	t.Cleanup(r.close)

	r.wave = r.path("wave.yaml")
	r.must(os.WriteFile(r.wave, demoweb.Publishers(), 0o644))
	r.must(os.WriteFile(r.path("authority.pem"), web.AuthorityPEM(), 0o644))
	return r
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// path returns the path of a file in the rig's folder.
func (r *rig) path(name string) string { return filepath.Join(r.dir, name) }

// awaitConnections returns once so many more connections have been made, which is about one for each site.
func (r *rig) awaitConnections(more int) {
	r.Helper()
	want := r.connections() + more
	deadline := time.Now().Add(time.Minute)
	for r.connections() < want {
		if time.Now().After(deadline) {
			r.Fatal("the crawl has stalled")
		}
		time.Sleep(2 * time.Millisecond)
	}
}

// network returns the flags that reach the invented web. A delay makes a crawl last long enough to be disturbed.
func (r *rig) network(delay string) []string {
	proxy := "http://user:" + password + "@" + r.listener.Addr().String()
	return []string{"--proxy", proxy, "--allow-private", "--concurrency", "4", "--delay", delay}
}

// crawl returns the arguments that crawl the publishers into the named run.
func (r *rig) crawl(run, delay string, flags ...string) []string {
	return slices.Concat([]string{"crawl", r.wave, "--out", r.path(run)}, r.network(delay), flags)
}

// process is a running program. Its output may be read once it has ended.
type process struct {
	*exec.Cmd
	rig    *rig
	stdout bytes.Buffer
	stderr bytes.Buffer
}

// start starts sitewave.
func (r *rig) start(args ...string) *process {
	r.Helper()
	return r.startProgram("sitewave", args...)
}

// startProgram starts a program that trusts the invented web's certificates.
func (r *rig) startProgram(name string, args ...string) *process {
	r.Helper()
	p := &process{Cmd: exec.CommandContext(r.Context(), name, args...), rig: r}
	p.Env = append(os.Environ(), "SSL_CERT_FILE="+r.path("authority.pem"))
	p.Stdout = &p.stdout
	p.Stderr = &p.stderr
	r.must(p.Start())
	return p
}

// ends waits for the process. It fails the test unless the process exits with the status, and has the message on stderr.
func (p *process) ends(status int, message string) *process {
	p.rig.Helper()
	err := p.Wait()
	var exited *exec.ExitError
	if err != nil && !errors.As(err, &exited) {
		p.rig.Fatal(err)
	}

	command := p.Args[1]
	stderr := p.stderr.String()
	if p.ProcessState.ExitCode() != status || !strings.Contains(stderr, message) {
		p.rig.Fatalf("%s ended with status %d, want %d and %q:\n%s", command, p.ProcessState.ExitCode(), status, message, stderr)
	}
	if output := p.stdout.String() + stderr; strings.Contains(output, password) {
		p.rig.Fatalf("%s printed a password:\n%s", command, output)
	}
	return p
}

// kill ends the process as kill -9 does. It fails the test if the process had ended by itself, and so was not disturbed.
func (p *process) kill() {
	p.rig.Helper()
	p.rig.must(p.Process.Kill())
	_ = p.Wait()
	if p.ProcessState.Exited() {
		p.rig.Fatalf("%s had ended with status %d before it was killed:\n%s", p.Args[1], p.ProcessState.ExitCode(), &p.stderr)
	}
}

// rowsOf runs a command that lists rows, and decodes its JSON.
func rowsOf[Row any](r *rig, args ...string) []Row {
	r.Helper()
	listing := r.start(append(args, "--format", "json")...).ends(exitDone, "")
	var rows []Row
	r.must(json.Unmarshal(listing.stdout.Bytes(), &rows))
	return rows
}
