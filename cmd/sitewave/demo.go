package main

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/cmd/sitewave/internal/demoweb"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) demoCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "demo",
		Short: "Crawl, score and report on a built-in web of invented sites",
		Long: `Demo serves invented publishers and stores on loopback, and crawls them with the real crawler
into DIR/run and DIR/stores. It scores both waves under their rubrics, and writes a report to DIR/report.
It needs no network, browser or key. Run again, it keeps the runs and writes the report anew.`,
		Example: `  sitewave demo
  sitewave demo --out /tmp/demo`,
		Args: arguments,
	}
	out := command.Flags().String("out", "sitewave-demo", "the folder `DIR` for the manifests, the runs and the report")
	command.RunE = func(command *cobra.Command, _ []string) error {
		result, err := a.demo(command.Context(), *out)
		if err != nil {
			return err
		}
		return a.print(document.Result{Value: result, Table: result.table(), Text: result.text()})
	}
	return command
}

type demoResult struct {
	Publishers demoWave `json:"publishers"`
	Stores     demoWave `json:"stores"`
	Report     string   `json:"report"`
}

type demoWave struct {
	Run string `json:"run"`
	analysis.Comparison
}

func (a *app) demo(ctx context.Context, dir string) (result demoResult, err error) {
	if info, err := os.Stat(dir); dir == "" || err == nil && !info.IsDir() {
		return result, badinput.Errorf("--out %q is not a folder", dir)
	}
	web, err := demoweb.Start()
	if err != nil {
		return result, err
	}
	defer web.Close()
	a.note("Serving invented sites on loopback, and crawling them into %s.", dir)
	if result.Publishers, err = a.demoWave(ctx, web, demoweb.Publishers(), filepath.Join(dir, "publishers.yaml"), filepath.Join(dir, "run")); err != nil {
		return result, err
	}
	if result.Stores, err = a.demoWave(ctx, web, demoweb.Stores(), filepath.Join(dir, "stores.yaml"), filepath.Join(dir, "stores")); err != nil {
		return result, err
	}
	run, err := audit.Open(ctx, result.Publishers.Run, audit.OpenOptions{})
	if err != nil {
		return result, err
	}
	defer run.Close()
	written, err := a.writeReport(ctx, run, filepath.Join(dir, "report"), report.Options{Options: analysis.Options{Seed: 1}})
	result.Report = written.Index
	return result, err
}

// demoWave saves a manifest, crawls it into dir, and compares the rubrics that it lists.
func (a *app) demoWave(ctx context.Context, web *demoweb.Web, manifest []byte, path, dir string) (demoWave, error) {
	if err := saveManifest(path, manifest); err != nil {
		return demoWave{}, err
	}
	wave, err := waves.Read(path)
	if err != nil {
		return demoWave{}, err
	}
	options := audit.DefaultCrawlOptions()
	options.Proxy, options.RootCAs, options.AllowPrivate, options.Delay = web.Proxy, web.RootCAs(), true, 0
	if _, err := a.crawl(options, func(options audit.CrawlOptions) (audit.Crawled, error) {
		options.Warn = nil // the result says what was not collected, beside the figures that it touches
		return audit.Crawl(ctx, wave, dir, options)
	}); err != nil {
		return demoWave{}, err
	}
	run, err := audit.Open(ctx, dir, audit.OpenOptions{})
	if err != nil {
		return demoWave{}, err
	}
	defer run.Close()
	under := make([]*rubrics.Rubric, len(wave.Rubrics))
	for i, ref := range wave.Rubrics {
		if under[i], err = rubricFor(run.Wave(), ref); err != nil {
			return demoWave{}, err
		}
	}
	comparison, err := analysis.Rescore(ctx, run, analysis.Options{Seed: 1}, under[0], under[1:]...)
	return demoWave{dir, comparison}, err
}

// saveManifest never writes over a file of the user's.
func saveManifest(path string, manifest []byte) error {
	switch old, err := os.ReadFile(path); {
	case err == nil && !bytes.Equal(old, manifest):
		return badinput.Errorf("%s is not the demo's manifest; choose another --out", path)
	case !errors.Is(err, fs.ErrNotExist):
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, manifest, 0o644)
}

func (r demoResult) text() (d document.Document) {
	for _, wave := range []demoWave{r.Publishers, r.Stores} {
		headline := slices.DeleteFunc(opening(report.HeadlineText(wave.Baseline)), func(block document.Block) bool {
			_, isTable := block.(document.Table) // the comparison's table has its figures
			return isTable
		})
		d = slices.Concat(d, headline, opening(report.ComparisonText(wave.Comparison))[1:])
		for _, alternative := range wave.Alternatives {
			for _, warning := range alternative.Warnings {
				d.Say("Note: %s.", warning)
			}
		}
	}
	run, stores := shellWord(r.Publishers.Run), shellWord(r.Stores.Run)
	d.Say("The sites are invented, and the rubrics are reconstructions of published methods. Try next:")
	d.Add(document.Code{
		"sitewave explain " + run + " harbour-gazette.example",
		"sitewave rescore " + run + " --set llms.present=3",
		"sitewave lab " + run,
		"sitewave summary " + stores + " --by platform",
	})
	d.Say("Open the publishers' report in a browser:")
	d.Add(document.Code{r.Report})
	return d
}

// opening is a text up to its first section.
func opening(d document.Document) document.Document {
	for i, block := range d {
		if heading, ok := block.(document.Heading); ok && heading.Level > 1 {
			return d[:i]
		}
	}
	return d
}

// shellWord quotes a path that a shell would split.
func shellWord(path string) string {
	if strings.ContainsAny(path, " '&;()") {
		return strconv.Quote(path)
	}
	return path
}

func (r demoResult) table() document.Table {
	table := document.Table{Columns: append([]string{"run", "rubric"}, statisticsColumns...)}
	for _, wave := range []demoWave{r.Publishers, r.Stores} {
		add := func(s analysis.Summary) {
			table.Add(append([]document.Cell{document.Text(wave.Run), document.Text(s.Rubric)}, statisticsCells(s.Statistics)...)...)
		}
		add(wave.Baseline)
		for _, alternative := range wave.Alternatives {
			add(alternative.Summary)
		}
	}
	return table
}
