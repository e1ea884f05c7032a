package browser

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func TestChromiumDiesWithUs(t *testing.T) {
	t.Parallel()
	path := chromium(t)
	if os.Getenv("BROWSER_TEST_CHILD") != "" {
		b, err := Start(path, testAgent, &inventedWeb{}, nil)
		if err != nil {
			t.Fatal(err)
		}
		defer b.Close()
		fmt.Println(chromedp.FromContext(b.current.ctx).Browser.Process().Pid)
		time.Sleep(time.Minute)
		return
	}
	child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), "BROWSER_TEST_CHILD=1", "TMPDIR="+shortTempDir(t))
	out, err := child.StdoutPipe()
	if err == nil {
		err = child.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	pid, _ := bufio.NewReader(out).ReadString('\n')
	commandLine := func() string {
		text, _ := os.ReadFile("/proc/" + strings.TrimSpace(pid) + "/cmdline") // empty once it has ended
		return string(text)
	}
	if before := commandLine(); before == "" || strings.Contains(before, "--no-sandbox") != (os.Getuid() == 0) {
		t.Errorf("as user %d, process %q runs %q", os.Getuid(), pid, before)
	}
	if err := child.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	_ = child.Wait() // it was killed
	for deadline := time.Now().Add(30 * time.Second); commandLine() != ""; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Chromium outlived the process that started it")
		}
	}
}

// shortTempDir leaves room for Chromium's socket, whose path may have only 108 bytes.
func shortTempDir(t *testing.T) string {
	dir, err := os.MkdirTemp("", "b")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	return dir
}
