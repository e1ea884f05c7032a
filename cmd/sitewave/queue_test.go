//go:build unix

package main

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
)

// postgres is a throwaway server on loopback.
type postgres struct {
	rig      *rig
	bin, dir string
	owner    *syscall.Credential // nil unless the test runs as root, which PostgreSQL refuses to
	url      string
}

// findPostgres returns the folder of PostgreSQL's programs. Without them the test is skipped, or fails in CI.
func findPostgres(r *rig) string {
	r.Helper()
	if found, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb"); found != nil {
		return filepath.Dir(found[0])
	}
	if onPath, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(onPath)
	}
	if os.Getenv("CI") != "" {
		r.Fatal("PostgreSQL is not installed")
	}
	r.Skip("PostgreSQL is not installed")
	return ""
}

// startPostgres starts a server that lasts until the test ends.
func startPostgres(r *rig) *postgres {
	r.Helper()
	bin := findPostgres(r)
	dir, err := os.MkdirTemp("", "sitewave-postgres") // TempDir's parent is closed to other users
	r.must(err)
	r.Cleanup(func() { _ = os.RemoveAll(dir) })

	p := &postgres{rig: r, bin: bin, dir: dir}
	if os.Geteuid() == 0 {
		nobody, err := user.Lookup("nobody")
		r.must(err)
		uid, err := strconv.Atoi(nobody.Uid)
		r.must(err)
		gid, err := strconv.Atoi(nobody.Gid)
		r.must(err)
		p.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		r.must(os.Chown(dir, uid, gid))
	}
	p.run("initdb", "--username=sitewave", "--auth=trust", "--no-sync", "--encoding=UTF8", "--locale=C")

	free, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	port := free.Addr().(*net.TCPAddr).Port
	r.must(free.Close())
	p.url = fmt.Sprintf("postgres://sitewave:secret@127.0.0.1:%d/postgres", port)

	options := fmt.Sprintf("--options=-p %d -c listen_addresses=127.0.0.1 -c unix_socket_directories=''", port)
	p.run("pg_ctl", "start", "--log=log", options)
	r.Cleanup(func() { p.run("pg_ctl", "stop", "--mode=immediate") })
	return p
}

// run runs one of PostgreSQL's programs on the server's data.
func (p *postgres) run(program string, args ...string) {
	p.rig.Helper()
	command := exec.Command(filepath.Join(p.bin, program), append(args, "--pgdata=data")...)
	command.Dir = p.dir
	command.SysProcAttr = &syscall.SysProcAttr{Credential: p.owner}
	if output, err := command.CombinedOutput(); err != nil {
		p.rig.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// exec runs a statement of SQL.
func (p *postgres) exec(statement string) {
	p.rig.Helper()
	conn, err := pgx.Connect(p.rig.Context(), p.url)
	p.rig.must(err)
	defer conn.Close(p.rig.Context())
	_, err = conn.Exec(p.rig.Context(), statement)
	p.rig.must(err)
}

// enqueue puts the rig's wave on the queue unless it is there, and returns how many of its sites are said to be done.
func (p *postgres) enqueue(flags ...string) (done int) {
	r := p.rig
	r.Helper()
	args := slices.Concat([]string{"crawl", r.wave, "--queue", p.url}, flags)
	said := r.start(args...).ends(0, "").stdout.String()
	match := regexp.MustCompile(`(\d+) of 48 sites done`).FindStringSubmatch(said)
	if match == nil {
		r.Fatalf("crawl --queue said %q", said)
	}
	done, err := strconv.Atoi(match[1])
	r.must(err)
	return done
}

// awaitDone returns once at least so many sites are done.
func (p *postgres) awaitDone(sites int) {
	p.rig.Helper()
	deadline := time.Now().Add(3 * time.Minute)
	for p.enqueue() < sites {
		if time.Now().After(deadline) {
			p.rig.Fatalf("fewer than %d sites are done, and the workers have stalled", sites)
		}
		time.Sleep(time.Second)
	}
}

// startWorker starts a worker with a run of the given name. Its flags override the rig's own.
func (p *postgres) startWorker(run string, flags ...string) *process {
	r := p.rig
	return r.start(slices.Concat([]string{"worker", "--queue", p.url, "--out", r.path(run)}, r.network("20ms"), flags)...)
}

// stalledProxy leads to the invented web, but holds every connection until it is resumed.
type stalledProxy struct {
	url     string
	dialled chan struct{} // closed at the first connection
	resume  func()
}

func startStalledProxy(r *rig) stalledProxy {
	r.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	r.must(err)
	r.Cleanup(func() { _ = listener.Close() })

	stalled, resume := context.WithCancel(r.Context())
	proxy := stalledProxy{url: "http://" + listener.Addr().String(), dialled: make(chan struct{}), resume: resume}
	noteDial := sync.OnceFunc(func() { close(proxy.dialled) })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			noteDial()
			<-stalled.Done()
			go r.relay(conn)
		}
	}()
	return proxy
}

// storedSites returns the keys of the sites that a run has an attempt at.
func storedSites(r *rig, run string) (keys []string) {
	r.Helper()
	for _, row := range rowsOf[struct{ Site, State string }](r, "sites", r.path(run)) {
		if row.State != "pending" {
			keys = append(keys, row.Site)
		}
	}
	return keys
}

// One round of River's rescue must take the killed worker's sites and leave those of the slow one, which have run for longer.
func TestWorkersOutliveAKillASlowSiteAndADatabaseRestart(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	draw := seeded(t)
	database := startPostgres(r)

	for range 2 {
		if done := database.enqueue(); done != 0 {
			t.Fatalf("%d sites are done before any worker has started", done)
		}
	}
	r.must(os.WriteFile(r.path("stores.yaml"), demoweb.Stores(), 0o644))
	r.start("crawl", r.path("stores.yaml"), "--queue", database.url).ends(2, "48 sites left of another wave")
	database.exec("DROP TABLE sitewave.leases") // leaves the queue as the first release makes it

	const slowSites = 2 // the jobs that a worker with --concurrency 1 takes at once
	proxy := startStalledProxy(r)
	slow := database.startWorker("slow", "--proxy", proxy.url, "--concurrency", "1", "--timeout", "5m")
	select {
	case <-proxy.dialled:
	case <-time.After(time.Minute):
		t.Fatal("the first worker has taken no site")
	}

	killed := database.startWorker("killed")
	r.awaitConnections(9 + draw.IntN(4))
	steady := database.startWorker("steady")
	r.awaitConnections(4 + draw.IntN(4))
	killed.kill()
	r.awaitConnections(1 + draw.IntN(4))
	database.run("pg_ctl", "restart", "--mode=immediate", "--log=log")

	database.awaitDone(48 - slowSites)
	proxy.resume()
	if done := database.enqueue("--wait"); done != 48 {
		t.Errorf("the wait ended with %d sites done", done)
	}
	slow.ends(0, "")
	steady.ends(0, "")

	bySlow := storedSites(r, "slow")
	if len(bySlow) != slowSites {
		t.Errorf("the slow worker stored %q, want %d sites", bySlow, slowSites)
	}
	for _, key := range slices.Concat(storedSites(r, "killed"), storedSites(r, "steady")) {
		if slices.Contains(bySlow, key) {
			t.Errorf("%s was taken from the slow worker, and stored twice", key)
		}
	}
	r.start("merge", r.path("slow"), r.path("killed"), r.path("steady"), "--out", r.path("run")).ends(0, "")
	r.equalsUndisturbed()
}

func TestTheQueueNeedsOnlyItsSchemaAndTheSmallestPool(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	admin := startPostgres(r)
	admin.exec(`CREATE ROLE crawler LOGIN CONNECTION LIMIT 4;
		REVOKE ALL ON SCHEMA public FROM PUBLIC;
		REVOKE TEMPORARY ON DATABASE postgres FROM PUBLIC`)
	limited := *admin
	limited.url = strings.Replace(admin.url, "//sitewave:", "//crawler:", 1) + "?pool_max_conns=1"

	r.start("crawl", r.wave, "--queue", limited.url).ends(exitUnfinished, "CREATE SCHEMA sitewave AUTHORIZATION")
	admin.exec("CREATE SCHEMA sitewave AUTHORIZATION crawler")
	limited.enqueue()
	limited.startWorker("run", "--delay", "0s").ends(exitDone, "")
	if done := limited.enqueue(); done != listedPublishers {
		t.Errorf("%d sites are done", done)
	}
	r.equalsUndisturbed()
}

func TestAWorkerSignsAndKeepsItsKeyOutOfItsRunAndTheQueue(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	database := startPostgres(r)
	database.enqueue()
	_, key, err := ed25519.GenerateKey(nil)
	r.must(err)
	r.must(writeNewKey(r.path("bot.pem"), key))
	flags := []string{"--sign-key", r.path("bot.pem"), "--sign-agent", "https://bot.example", "--vantage", "Leeds", "--delay", "0s"}
	worker := database.startWorker("run", append(flags, "--verbose")...).ends(exitDone, "")
	r.equalsUndisturbed()

	run, err := audit.Open(t.Context(), r.path("run"), audit.OpenOptions{})
	r.must(err)
	defer run.Close()
	identities := run.Wave().Provenance.Identities
	if len(identities) != 1 || !identities[0].Signed || identities[0].Vantage != "Leeds" || identities[0].Sites != listedPublishers {
		t.Errorf("the run's identities are %+v", identities)
	}

	evidence, err := os.Open(r.path("run/evidence/000001.warc.gz"))
	r.must(err)
	defer evidence.Close()
	unpacked, err := gzip.NewReader(evidence)
	r.must(err)
	records, err := io.ReadAll(unpacked)
	r.must(err)
	if !bytes.Contains(records, []byte(`Signature-Agent: "https://bot.example"`)) {
		t.Error("no request in the evidence was signed")
	}

	dump, err := exec.Command(filepath.Join(database.bin, "pg_dump"), database.url).Output()
	r.must(err)
	pemFile, err := os.ReadFile(r.path("bot.pem"))
	r.must(err)
	spellings := [][]byte{key.Seed(), bytes.Split(pemFile, []byte("\n"))[1], base64.RawStdEncoding.AppendEncode(nil, key[:30])}
	for place, text := range map[string][]byte{"evidence": records, "queue": dump, "log": worker.stderr.Bytes()} {
		if slices.ContainsFunc(spellings, func(spelling []byte) bool { return bytes.Contains(text, spelling) }) {
			t.Errorf("the %s holds the key", place)
		}
	}
}

func TestTheQueuesPasswordIsNeverPrinted(t *testing.T) {
	r := newRig(t)
	r.must(r.listener.Close())
	// The password is "secret", which ends refuses to find in any output.
	r.start("crawl", r.wave, "--queue", "postgres://user:secret@"+r.listener.Addr().String()+"/db").ends(1, "cannot be reached")
	r.start("worker", "--out", r.path("run"), "--queue", "postgres://user:secret@[::1/db").ends(2, "PostgreSQL URL")
}
