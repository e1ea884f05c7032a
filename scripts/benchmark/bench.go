//go:build linux

package main

import (
	"bufio"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// bench runs the built program against the generated web, and keeps its files in one folder.
type bench struct {
	dir     string
	program string
	web     *web
}

// newBench builds the program in dir, and starts the web.
func newBench(dir string) *bench {
	program := filepath.Join(dir, "sitewave")
	runToEnd(exec.Command("go", "build", "-o", program, "./cmd/sitewave"))
	return &bench{dir: dir, program: program, web: serveWeb(filepath.Join(dir, "authority.pem"))}
}

const manifest = `id: benchmark
vertical: publisher
contact: https://lab.example/
sites_file: table.csv
`

// failUnlessReadWhole is a query that fails unless some sites were crawled, and each gave its three pages.
// A crawl that read less would look cheaper.
const failUnlessReadWhole = `
	select case when count(*) = 0 or bool_or(pages is distinct from 3) then error('a site was not read whole') end
	from sites where state <> 'pending'`

// crawl crawls a new list of so many sites, and returns what that used and the run's folder.
func (b *bench) crawl(sites int, flags ...string) (used usage, run string) {
	list := b.writeTable("domain,cohort", sites, func(i int) string {
		return fmt.Sprintf("%s,cohort-%d", host(i), i%7)
	})
	wave := filepath.Join(filepath.Dir(list), "wave.yaml")
	check(os.WriteFile(wave, []byte(manifest), 0o644))

	run = filepath.Join(filepath.Dir(list), "run")
	args := []string{"crawl", wave, "--out", run, "--proxy", b.web.proxy, "--delay", "0s", "--timeout", "60s"}
	used = b.measure(b.program, append(args, flags...)...)

	runToEnd(exec.Command(b.program, "sql", run, failUnlessReadWhole))
	return used, run
}

func (b *bench) rescore(run string) usage {
	return b.measure(b.program, "rescore", run, "--rubric", "sari@v0.3")
}

// sariChecks are the checks that a rescore under SARI reads.
var sariChecks = []string{
	"llms.present", "sitemap.present", "robots.ai_directives", "mcp.discovery",
	"article.schema", "article.headline", "article.date_published", "article.date_modified",
	"article.author", "article.publisher", "article.author_profile",
	"page.canonical", "page.heading_anchors", "page.main_block",
	"robots.differentiated", "robots.training_named", "robots.citation_named",
}

// importRandomFindings makes a run of so many sites without a crawl, and returns its folder.
func (b *bench) importRandomFindings(sites int) string {
	statuses := []string{"pass", "warn", "fail"}
	random := rand.New(rand.NewPCG(1, 1))
	table := b.writeTable("site,"+strings.Join(sariChecks, ","), sites, func(i int) string {
		row := host(i)
		for range sariChecks {
			row += "," + statuses[random.IntN(len(statuses))]
		}
		return row
	})

	run := filepath.Join(filepath.Dir(table), "run")
	runToEnd(exec.Command(b.program, "import", table, "--out", run))
	return run
}

// writeTable writes table.csv in a new folder, and returns its path. It holds only one row in memory,
// because Linux counts a parent's peak memory as that of each child that it starts.
func (b *bench) writeTable(header string, rows int, row func(int) string) string {
	path := filepath.Join(must(os.MkdirTemp(b.dir, "")), "table.csv")
	file := must(os.Create(path))
	defer file.Close()

	out := bufio.NewWriter(file)
	fmt.Fprintln(out, header)
	for i := range rows {
		fmt.Fprintln(out, row(i))
	}
	check(out.Flush())
	return path
}

// usage is what a process used.
type usage struct {
	cpu           time.Duration
	wall          time.Duration
	peakMegabytes int64
}

// measure runs a program whose requests go to the generated web.
func (b *bench) measure(program string, args ...string) usage {
	command := exec.Command(program, args...)
	command.Env = append(os.Environ(), "SSL_CERT_FILE="+b.web.authority, "HTTPS_PROXY="+b.web.proxy, "NO_PROXY=", "no_proxy=")

	began := time.Now()
	runToEnd(command)
	state := command.ProcessState
	peakKilobytes := state.SysUsage().(*syscall.Rusage).Maxrss
	return usage{cpu: state.UserTime() + state.SystemTime(), wall: time.Since(began), peakMegabytes: peakKilobytes / 1024}
}

// runToEnd runs a command. If it fails, the benchmark ends with its output.
func runToEnd(command *exec.Cmd) {
	output, err := command.CombinedOutput()
	if err != nil {
		log.Panicf("%v: %v\n%s", command, err, output)
	}
}
