package main

import (
	"context"

	"github.com/spf13/cobra"

	"github.com/sitewave-project/sitewave/audit"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/waves"
)

func (a *app) workerCommand() *cobra.Command {
	var queue, out string
	options := audit.DefaultCrawlOptions()
	command := &cobra.Command{
		Use:   "worker --queue URL --out RUN",
		Short: "Crawl sites from a queue into this machine's own run",
		Long: `Crawl sites from a queue into this machine's own run, until none is left for any worker.

Workers may join, stop or die at any time. Keep the run of every one of them, a dead one's too, and merge them all.`,
		Example: `  sitewave crawl wave.yaml --queue postgres://db.example/sitewave
  sitewave worker --queue postgres://db.example/sitewave --out runs/worker-1
  sitewave merge runs/worker-* --out runs/december`,
		Args: arguments,
		RunE: func(command *cobra.Command, _ []string) error {
			result, err := a.crawl(options, func(options audit.CrawlOptions) (audit.Crawled, error) {
				return audit.Work(command.Context(), queue, out, options)
			})
			if err != nil {
				return err
			}
			return a.printPart(out, result)
		},
	}
	command.Flags().StringVar(&queue, "queue", "", "the queue's PostgreSQL `URL`")
	command.Flags().StringVar(&out, "out", "", "this worker's own run; an unfinished one there is resumed")
	addPoolFlags(command, &options)
	addNetworkFlags(command, &options)
	require(command, "queue", "out")
	return command
}

// printPart closes the crawl of a part of a wave, whose own statistics would mislead.
func (a *app) printPart(dir string, crawled audit.Crawled) error {
	result := document.Result{
		Value: crawled,
		Table: document.Table{Columns: []string{"run", "stored"}, Rows: [][]document.Cell{{document.Text(dir), document.Int(crawled.Stored)}}},
	}
	result.Text.Say("This part is done. When all are, join them:")
	result.Text.Add(document.Code{"sitewave merge " + dir + " OTHER... --out RUN"})
	return a.print(result)
}

func (a *app) enqueue(ctx context.Context, wave *waves.Wave, queue string, wait bool, options audit.CrawlOptions) error {
	progress := a.progress("sites crawled")
	options.Progress, options.Warn = progress.update, func(warning string) { a.warn(warning) }
	queued, err := audit.Enqueue(ctx, wave, queue, wait, options)
	progress.end()
	if err != nil {
		return err
	}
	result := document.Result{Value: queued, Table: document.Table{Columns: []string{"wave", "listed", "done"}}}
	result.Table.Add(document.Text(queued.Wave), document.Int(queued.Listed), document.Int(queued.Done))
	result.Text.Say("%s is on the queue: %d of %s done.", queued.Wave, queued.Done, document.Count(queued.Listed, "site"))
	if queued.Done < queued.Listed {
		result.Text.Say("Run this command again to see how far it has come, or add --wait to follow it. On each machine, run:")
		result.Text.Add(document.Code{"sitewave worker --queue URL --out RUN"})
	} else {
		result.Text.Say("Join the workers' runs:")
		result.Text.Add(document.Code{"sitewave merge RUN... --out RUN"})
	}
	return a.print(result)
}
