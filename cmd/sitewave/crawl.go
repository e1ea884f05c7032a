package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report"
	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) crawlCommand() *cobra.Command {
	var out, shard, queue string
	var wait bool
	options := audit.DefaultCrawlOptions()
	command := &cobra.Command{
		Use:   "crawl WAVE --out RUN",
		Short: "Crawl a wave's sites, and keep the evidence, findings and scores",
		Long: `Crawl a wave's sites into a run: a folder with the evidence, the findings and the scores.

Whatever stops a crawl, the same command resumes it. When our own network, proxy or disk fails,
no site is blamed: the unfinished ones stay pending, and the exit status is 1.`,
		Example: `  sitewave crawl wave.yaml --out runs/december
  sitewave crawl wave.yaml --out runs/december --retry
  sitewave crawl wave.yaml --out runs/part-2 --shard 2/8`,
		Args: arguments,
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.Shard, err = parseShard(shard); err != nil {
				return err
			}
			wave, err := waves.Read(args[0])
			if err != nil {
				return err
			}
			a.warn(wave.Warnings...)
			if command.Flags().Changed("queue") {
				return a.enqueue(command.Context(), wave, queue, wait, options)
			}
			result, err := a.crawl(options, func(options audit.CrawlOptions) (audit.Crawled, error) {
				return audit.Crawl(command.Context(), wave, out, options)
			})
			switch {
			case err != nil:
				return err
			case options.Shard.Count > 1:
				return a.printPart(out, result)
			}
			return a.printCrawled(command.Context(), out, result, options.Retry)
		},
	}
	flags := command.Flags()
	flags.StringVar(&out, "out", "", "the run's folder; an unfinished run there is resumed")
	addPoolFlags(command, &options)
	addNetworkFlags(command, &options)
	flags.BoolVar(&options.Retry, "retry", false, "try again the sites that were unreachable or met a timeout, network error, rate limit or server error")
	flags.StringVar(&shard, "shard", "", "crawl only part `I/N` of the wave, counting from 1")
	flags.StringVar(&queue, "queue", "", "instead of crawling, put the wave on the queue at this PostgreSQL `URL` for workers")
	flags.BoolVar(&wait, "wait", false, "with --queue, follow the workers' progress until the wave is done")
	command.MarkFlagsOneRequired("out", "queue")
	command.MarkFlagsMutuallyExclusive("out", "wait")
	for _, local := range []string{"out", "retry", "shard"} {
		command.MarkFlagsMutuallyExclusive("queue", local)
	}
	return command
}

// addPoolFlags adds the flags of a command that crawls many sites.
func addPoolFlags(command *cobra.Command, o *audit.CrawlOptions) {
	flags := command.Flags()
	flags.IntVar(&o.Concurrency, "concurrency", o.Concurrency, "sites at once")
	flags.IntVar(&o.PerIP, "per-ip", o.PerIP, "sites at once on one IP address; not known behind a proxy")
	flags.BoolVar(&o.AssumeOnline, "assume-online", false, "record silent sites as unreachable even if no host has answered")
}

// addNetworkFlags adds the flags of every command that crawls.
func addNetworkFlags(command *cobra.Command, o *audit.CrawlOptions) {
	flags := command.Flags()
	flags.DurationVar(&o.Delay, "delay", o.Delay, "pause between requests to a site")
	flags.DurationVar(&o.Timeout, "timeout", o.Timeout, "longest wait for one request, body included")
	flags.StringVar(&o.Proxy, "proxy", "", "send requests through this http, https or socks5 proxy `URL`")
	flags.BoolVar(&o.AllowPrivate, "allow-private", false, "allow private, loopback and reserved addresses and names")
	flags.StringVar(&o.Chromium, "chromium", "", "the `PATH` of the browser for the render collector (default: look on PATH)")
}

func parseShard(text string) (audit.Shard, error) {
	if text == "" {
		return audit.Shard{}, nil
	}
	before, after, _ := strings.Cut(text, "/")
	index, badIndex := strconv.Atoi(before)
	count, badCount := strconv.Atoi(after)
	if badIndex != nil || badCount != nil || index < 1 || index > count {
		return audit.Shard{}, badinput.Errorf("--shard %s: give I/N with I from 1 to N, such as 2/8", text)
	}
	return audit.Shard{Index: index, Count: count}, nil
}

// crawl runs a crawl with progress and warnings, and says how far it came.
func (a *app) crawl(options audit.CrawlOptions, start func(audit.CrawlOptions) (audit.Crawled, error)) (audit.Crawled, error) {
	progress, began := a.progress("sites crawled"), time.Now()
	options.Progress, options.Warn = progress.update, func(warning string) { a.warn(warning) }
	result, err := start(options)
	progress.end()
	if result.States != nil {
		a.note("Crawled %s in %v. The run has %s.", document.Count(result.Stored, "site"), time.Since(began).Round(100*time.Millisecond), describeStates(result.States))
	}
	if result.States[finding.Rejected] > 0 && !options.AllowPrivate {
		a.note("The rejected sites have private or reserved names or addresses. To crawl those, start a new run with --allow-private.")
	}
	switch {
	case errors.Is(err, context.Canceled):
		a.note("Nothing stored is lost. Run the same command again to go on.")
	case errors.Is(err, audit.ErrNoAnswer):
		err = fmt.Errorf("%w.\nNo site was blamed. Check the network or --proxy, and run the same command again; if the sites really are all dead, add --assume-online", err)
	case err != nil && (result.States != nil || result.Stored > 0):
		err = fmt.Errorf("%w.\nNo site was blamed: the unfinished ones stay pending. Once that is mended, run the same command again to resume", err)
	}
	return result, err
}

// printCrawled closes a crawl with the wave's headline figures and what to run next.
func (a *app) printCrawled(ctx context.Context, dir string, crawled audit.Crawled, retried bool) error {
	run, rubric, err := (&scoringFlags{source: &sourceFlags{}}).open(ctx, dir)
	if err != nil {
		return err
	}
	defer run.Close()
	return a.printSummary(ctx, run, rubric, analysis.Options{}, func(summary analysis.Summary) document.Document {
		text := report.HeadlineText(summary)
		switch {
		case crawled.Transient > 0 && retried:
			text.Say("Of %s tried, %d again met trouble that may pass.", document.Count(crawled.Stored, "site"), crawled.Transient)
		case crawled.Transient > 0:
			text.Say("%s met trouble that may have passed. The same command with --retry makes a new attempt there.", document.Count(crawled.Transient, "site"))
		}
		alternative := "--rubric sari@v0.3"
		if rubric.Ref() != "sari@v0.2" {
			alternative = "--set CHECK=WEIGHT"
		}
		text.Section("Next")
		return append(text, document.Code{
			"sitewave summary " + dir,
			"sitewave explain " + dir + " SITE",
			"sitewave rescore " + dir + " " + alternative,
			"sitewave report " + dir + " --out report",
		})
	})
}

func describeStates(counts map[finding.State]int) string {
	var parts []string
	for _, state := range finding.States() {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], strings.ReplaceAll(string(state), "_", " ")))
		}
	}
	return strings.Join(parts, ", ")
}
