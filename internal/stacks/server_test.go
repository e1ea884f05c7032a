//go:build unix

package stacks

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"text/template"
	"time"
)

// workspace is a folder with a copy of testdata, in which a test sets up and runs servers.
type workspace struct {
	t   *testing.T
	dir string
}

func newWorkspace(t *testing.T) workspace {
	t.Helper()
	// The path of a Unix socket may have only about 100 bytes, which t.TempDir can pass.
	dir, err := os.MkdirTemp("", "stacks")
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	must(t, os.CopyFS(dir, os.DirFS("testdata")))
	return workspace{t: t, dir: dir}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

// lacks ends the test for want of a package.
func (w workspace) lacks(what string) {
	w.t.Helper()
	if os.Getenv("CI") != "" {
		w.t.Fatalf("%s is not installed", what)
	}
	w.t.Skipf("%s is not installed; .ci/run lists the packages", what)
}

// find returns a program's path. Debian keeps servers in /usr/sbin, which is not on a user's PATH, and some with a version in their name.
func (w workspace) find(program string) string {
	w.t.Helper()
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	paths, err := filepath.Glob("/usr/sbin/" + program + "*")
	must(w.t, err)
	if len(paths) == 0 {
		w.lacks(program)
	}
	return paths[0]
}

// configuration is what the templates in testdata are filled with.
type configuration struct {
	Dir       string
	IsRoot    bool              // the servers must then be told to stay root, or they could not read Dir
	Addresses map[string]string // where each site listens, by the test's name for it
}

// fill replaces a template in the workspace by its result, and returns its path.
func (w workspace) fill(name string, addresses map[string]string) string {
	w.t.Helper()
	path := w.path(name)
	parsed, err := template.ParseFiles(path)
	must(w.t, err)
	var filled strings.Builder
	values := configuration{Dir: w.dir, IsRoot: os.Geteuid() == 0, Addresses: addresses}
	must(w.t, parsed.Option("missingkey=error").Execute(&filled, values))
	must(w.t, os.WriteFile(path, []byte(filled.String()), 0o644))
	return path
}

func (w workspace) command(program string, args ...string) *exec.Cmd {
	w.t.Helper()
	command := exec.Command(w.find(program), args...)
	command.Dir = w.dir
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + w.dir, "TMPDIR=" + w.dir}
	return command
}

func (w workspace) run(program string, args ...string) {
	w.t.Helper()
	if output, err := w.command(program, args...).CombinedOutput(); err != nil {
		w.t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// serve starts a server that lasts until the test ends, and waits until it listens at a TCP address or a Unix socket's path.
func (w workspace) serve(address, program string, args ...string) {
	w.t.Helper()
	log, err := os.Create(w.path(program + ".log"))
	must(w.t, err)
	defer log.Close()

	server := w.command(program, args...)
	server.Stdout = log
	server.Stderr = log
	server.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // so that its workers end with it
	must(w.t, server.Start())
	w.t.Cleanup(func() {
		_ = syscall.Kill(-server.Process.Pid, syscall.SIGKILL)
		_ = server.Wait()
	})

	if err := awaitListener(address); err != nil {
		said, _ := os.ReadFile(log.Name())
		w.t.Fatalf("%s: %v\n%s", program, err, said)
	}
}

func awaitListener(address string) error {
	network := "tcp"
	if filepath.IsAbs(address) {
		network = "unix"
	}
	deadline := time.Now().Add(time.Minute)
	for {
		conn, err := net.Dial(network, address)
		if err == nil {
			return conn.Close()
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("it does not listen: %w", err)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// freeAddresses gives each name a port of its own on loopback.
func freeAddresses(t *testing.T, names ...string) map[string]string {
	t.Helper()
	addresses := map[string]string{}
	for _, name := range names {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(t, err)
		defer listener.Close() // only at the end, so that no port is given twice
		addresses[name] = listener.Addr().String()
	}
	return addresses
}
