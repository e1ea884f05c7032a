//go:build linux

// Benchmark measures the built program as whole processes, on a loopback web of generated
// pages, beside two baselines. Run it from the repository's root, on a quiet Linux machine:
//
//	go run ./scripts/benchmark [-sites N] cost|growth
package main

import (
	"bufio"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

const sitesAtOnce = 64

func main() {
	log.SetFlags(0)
	sites := flag.Int("sites", 500, "sites in a crawl")
	flag.Parse()
	if visit, ok := baselines[flag.Arg(0)]; ok {
		runBaseline(*sites, visit)
		return
	}
	measure, ok := map[string]func(*bench, int){"cost": (*bench).cost, "growth": (*bench).growth}[flag.Arg(0)]
	if !ok {
		log.Fatal("usage: go run ./scripts/benchmark [-sites N] cost|growth")
	}
	dir := must(os.MkdirTemp("", "sitewave-benchmark"))
	defer os.RemoveAll(dir)
	b := &bench{dir: dir, program: filepath.Join(dir, "sitewave"), web: serveWeb(filepath.Join(dir, "authority.pem"))}
	b.run("go", "build", "-o", b.program, "./cmd/sitewave")
	measure(b, *sites)
}

// must ends the benchmark at the first error, by a panic so that its files are removed.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type bench struct {
	dir, program string
	web          *web
}

func (b *bench) cost(sites int) {
	self := must(os.Executable())
	cpu := map[string][]time.Duration{}
	var run string
	for range 3 {
		var used usage
		used, run = b.crawl(sites)
		cpu["sitewave"] = append(cpu["sitewave"], used.cpu)
		for name := range baselines {
			cpu[name] = append(cpu[name], b.run(self, "-sites", fmt.Sprint(sites), name).cpu)
		}
	}
	for _, name := range []string{"bare", "script", "sitewave"} {
		slices.Sort(cpu[name])
		fmt.Printf("%-9s %5.1f CPU ms a site (median of 3)\n", name, perSite(cpu[name][1], sites))
	}
	fmt.Printf("recheck   %5.1f CPU ms a site\n", perSite(b.run(b.program, "recheck", run).cpu, sites))

	const latency = 300 * time.Millisecond
	b.web.latency.Store(int64(latency))
	before := b.web.requests.Load()
	used, _ := b.crawl(4 * sitesAtOnce)
	requests := b.web.requests.Load() - before
	fmt.Printf("at %v latency: %.2f times pure waiting, with %d requests a site\n",
		latency, used.wall.Seconds()/(float64(requests)*latency.Seconds()/sitesAtOnce), requests/(4*sitesAtOnce))
}

func (b *bench) growth(sites int) {
	const million = 1_000_000
	for _, count := range []int{sites, 10 * sites} {
		used, run := b.crawl(count)
		fmt.Printf("crawl of %d: %.1f CPU ms a site, %d MB at most; on disk, %d KB of evidence and %d KB of database a site\n",
			count, perSite(used.cpu, count), used.megabytes, sizeOf(run, "evidence/*")/count>>10, sizeOf(run, "run.duckdb")/count>>10)
		fmt.Printf("its rescore: %.2f%% of the crawl's CPU\n", 100*b.rescore(run).cpu.Seconds()/used.cpu.Seconds())
	}
	used, _ := b.crawl(million, "--shard", fmt.Sprintf("1/%d", million/(10*sites)))
	fmt.Printf("crawl of about %d from a list of %d: %d MB at most\n", 10*sites, million, used.megabytes)
	for _, count := range []int{million / 10, million} {
		used := b.rescore(b.imported(count))
		fmt.Printf("rescore of %d imported sites: %.1f CPU s, %d MB at most\n", count, used.cpu.Seconds(), used.megabytes)
	}
}

func perSite(cpu time.Duration, sites int) float64 { return 1000 * cpu.Seconds() / float64(sites) }

func sizeOf(run, pattern string) (bytes int) {
	for _, path := range must(filepath.Glob(filepath.Join(run, pattern))) {
		bytes += int(must(os.Stat(path)).Size())
	}
	return bytes
}

func (b *bench) crawl(sites int, flags ...string) (used usage, run string) {
	list := b.writeTable("domain,cohort", sites, func(i int) string { return fmt.Sprintf("%s,cohort-%d", host(i), i%7) })
	wave, run := filepath.Join(filepath.Dir(list), "wave.yaml"), filepath.Join(filepath.Dir(list), "run")
	must(0, os.WriteFile(wave, []byte("id: benchmark\nvertical: publisher\ncontact: https://lab.example/\nsites_file: table.csv\n"), 0o644))
	used = b.run(b.program, append([]string{"crawl", wave, "--out", run, "--proxy", b.web.proxy, "--delay", "0s", "--timeout", "60s"}, flags...)...)
	// A crawl that read less would look cheaper.
	b.run(b.program, "sql", run, "select error('a site was not read whole') from sites where state <> 'pending' and pages <> 3")
	return used, run
}

func (b *bench) rescore(run string) usage {
	return b.run(b.program, "rescore", run, "--rubric", "sari@v0.3")
}

func (b *bench) imported(sites int) (run string) {
	checks := strings.Fields(`llms.present sitemap.present robots.ai_directives mcp.discovery article.schema article.headline
		article.date_published article.date_modified article.author article.publisher article.author_profile page.canonical
		page.heading_anchors page.main_block robots.differentiated robots.training_named robots.citation_named`)
	draw := rand.New(rand.NewPCG(1, 1))
	table := b.writeTable("site,"+strings.Join(checks, ","), sites, func(i int) string {
		row := host(i)
		for range checks {
			row += []string{",pass", ",warn", ",fail"}[draw.IntN(3)]
		}
		return row
	})
	run = filepath.Join(filepath.Dir(table), "run")
	b.run(b.program, "import", table, "--out", run)
	return run
}

// writeTable writes row by row, because a child's peak memory starts from ours.
func (b *bench) writeTable(header string, rows int, row func(int) string) string {
	file := must(os.Create(filepath.Join(must(os.MkdirTemp(b.dir, "")), "table.csv")))
	defer file.Close()
	out := bufio.NewWriter(file)
	fmt.Fprintln(out, header)
	for i := range rows {
		fmt.Fprintln(out, row(i))
	}
	return must(file.Name(), out.Flush())
}

type usage struct {
	cpu, wall time.Duration
	megabytes int64
}

func (b *bench) run(program string, args ...string) usage {
	command := exec.Command(program, args...)
	if program != "go" {
		command.Env = append(os.Environ(), "SSL_CERT_FILE="+b.web.authority, "HTTPS_PROXY="+b.web.proxy, "NO_PROXY=", "no_proxy=")
	}
	began := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		log.Panicf("%s %v: %v\n%s", program, args, err, output)
	}
	state := command.ProcessState
	return usage{cpu: state.UserTime() + state.SystemTime(), wall: time.Since(began), megabytes: state.SysUsage().(*syscall.Rusage).Maxrss >> 10}
}
