//go:build unix

package main

import (
	"cmp"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"
)

// seeded draws the moments of the disturbances. SEED=n tries others.
func seeded(t *testing.T) *rand.Rand {
	t.Helper()
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("SEED"), "1"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return rand.New(rand.NewPCG(seed, 0))
}

func (r *rig) count(run, state string) int {
	sites := rowsOf[siteRow](r, "sites", r.path(run))
	return len(slices.DeleteFunc(sites, func(s siteRow) bool { return s.State != state }))
}

func TestKilledCrawlsResume(t *testing.T) {
	t.Parallel()
	r, draw := newRig(t), seeded(t)
	for range 4 { // while it starts and makes the run
		crawl := r.start(r.crawl("run", "20ms")...)
		time.Sleep(time.Duration(draw.IntN(400)) * time.Millisecond)
		crawl.kill()
	}
	for stored := 0; stored < 12; stored = 48 - r.count("run", "pending") {
		crawl := r.start(r.crawl("run", "20ms")...)
		r.awaitConnections(8 + draw.IntN(8))
		time.Sleep(time.Duration(draw.IntN(1000)) * time.Millisecond)
		crawl.kill()
	}
	r.start(r.crawl("run", "0s")...).ends(0, "")
	r.equalsUndisturbed()
}

func TestAnInterruptedCrawlSaysHowToGoOn(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	crawl := r.start(r.crawl("run", "50ms")...)
	r.awaitConnections(6)
	r.start(r.crawl("run", "0s")...).ends(1, "a crawl is running")
	r.start("summary", r.path("run")).ends(1, "of 48 sites done")

	r.must(crawl.Process.Signal(os.Interrupt))
	asked := time.Now()
	crawl.ends(1, "the same command again")
	if took := time.Since(asked); took > 5*time.Second {
		t.Errorf("it took %v to stop", took)
	}
	r.start(r.crawl("run", "0s")...).ends(0, "")
	r.equalsUndisturbed()
}

func TestAnOutageBlamesNoSite(t *testing.T) {
	t.Parallel()
	r, draw := newRig(t), seeded(t)
	r.setDown(true)
	r.start(r.crawl("run", "0s")...).ends(1, "--assume-online")
	if pending := r.count("run", "pending"); pending != 48 {
		t.Errorf("%d of 48 sites are pending", pending)
	}

	r.setDown(false)
	crawl := r.start(r.crawl("run", "10ms")...)
	r.awaitConnections(8 + draw.IntN(8))
	r.setDown(true)
	crawl.ends(1, "our own network")

	r.setDown(false)
	r.start(r.crawl("run", "0s")...).ends(0, "")
	r.equalsUndisturbed()
}

func TestABriefOutageIsRiddenOut(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	crawl := r.start(r.crawl("run", "10ms", "--concurrency", "2")...)
	r.awaitConnections(4 + seeded(t).IntN(8))
	r.setDown(true)
	time.Sleep(500 * time.Millisecond)
	r.setDown(false)
	if err := crawl.Wait(); err != nil {
		r.start(r.crawl("run", "0s")...).ends(0, "")
	}
	r.equalsUndisturbed()
}

func TestASuspendedCrawlBlamesNoSite(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	crawl := r.start(r.crawl("run", "0s", "--timeout", "4s")...)
	r.awaitConnections(8 + seeded(t).IntN(8))
	r.must(crawl.Process.Signal(syscall.SIGSTOP))
	time.Sleep(6 * time.Second)
	r.must(crawl.Process.Signal(syscall.SIGCONT))
	crawl.ends(0, "")
	r.equalsUndisturbed()
}

func TestAFullDiskEndsTheCrawl(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	// Writes past the limit fail, as those to a full disk do. The shell counts in blocks of 512 bytes.
	limited := slices.Concat([]string{"-c", `trap "" XFSZ; ulimit -f 3600; exec sitewave "$@"`, "sh"}, r.crawl("run", "0s"))
	r.startProgram("sh", limited...).ends(1, "cannot write")
	r.start(r.crawl("run", "0s")...).ends(0, "")
	r.equalsUndisturbed()
}

func TestShardsMergeIntoTheWholeWave(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	stored := 0
	for _, i := range []string{"1", "2", "3"} {
		r.start(r.crawl(i, "0s", "--shard", i+"/3")...).ends(0, "")
		stored += 48 - r.count(i, "pending")
	}
	if stored != 48 {
		t.Errorf("the shards crawled %d sites of 48", stored)
	}
	r.start("merge", r.path("3"), r.path("1"), r.path("2"), "--out", r.path("run")).ends(0, "")
	r.equalsUndisturbed()
}
