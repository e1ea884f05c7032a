//go:build unix

package main

import (
	"os"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestACorruptLogGetsAdviceThatWorks(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	for stored := 0; stored == 0; {
		crawl := r.start(r.crawl("run", "20ms")...)
		r.awaitConnections(10)
		time.Sleep(time.Second) // for a commit
		crawl.kill()
		stored = listedPublishers - r.count("run", finding.Pending)
	}

	log := r.path("run/run.duckdb.wal")
	data, err := os.ReadFile(log)
	r.must(err)
	clear(data[len(data)/2 : len(data)/2+4096])
	r.must(os.WriteFile(log, data, 0o666))
	r.start("summary", r.path("run")).ends(exitUnfinished, "move it out of the folder")
	r.start(r.crawl("run", "0s")...).ends(exitUnfinished, "move it out of the folder")

	r.must(os.Rename(log, r.path("damaged.wal")))
	r.start(r.crawl("run", "0s")...).ends(exitDone, "recovered")
	r.equalsUndisturbed()
}
