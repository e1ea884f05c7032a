package audit

import (
	"context"
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

// Queued says how far the workers have come with a queued wave.
type Queued struct {
	Wave   string `json:"wave"` // its id
	Listed int    `json:"listed"`
	Done   int    `json:"done"`
}

// Enqueue puts a wave on the queue at a PostgreSQL URL, for [Work] to crawl, unless it is there already.
// With wait, it returns when the wave is done. The collectors that would run on this machine are those that every worker runs.
func Enqueue(ctx context.Context, wave *waves.Wave, url string, wait bool, options CrawlOptions) (Queued, error) {
	planned, warnings, err := describe(wave, options)
	if err != nil {
		return Queued{}, err
	}
	options.warn(warnings...)
	queue, err := crawl.Connect(ctx, url)
	if err != nil {
		return Queued{}, err
	}
	defer queue.Close()
	queued, err := queue.Enqueue(ctx, planned)
	if err != nil {
		return Queued{}, err
	}
	left := 0
	if wait {
		err = queued.Wait(ctx, crawl.Watcher{Progress: options.progress, Warn: options.warn})
	} else {
		left, err = queued.Left(ctx)
	}
	return Queued{Wave: queued.ID, Listed: queued.Listed, Done: queued.Listed - left}, err
}

// Work crawls sites from the queue at a PostgreSQL URL into its own run in dir, until no site is left for any worker.
// It waits for a wave if none is queued yet. [Merge] joins the workers' runs.
func Work(ctx context.Context, url, dir string, options CrawlOptions) (Crawled, error) {
	if err := options.validate(); err != nil {
		return Crawled{}, err
	}
	queue, err := crawl.Connect(ctx, url)
	if err != nil {
		return Crawled{}, err
	}
	defer queue.Close()
	queued, err := queue.Wave(ctx)
	if queued == nil && err == nil {
		options.warn("the queue has no wave yet; waiting for one")
	}
	for queued == nil && err == nil {
		time.Sleep(time.Second)
		queued, err = queue.Wave(ctx)
	}
	if err != nil {
		return Crawled{}, err
	}
	queued.Provenance = options.provenance(queued.Wave)
	if err := sameChecks(queued.Wave); err != nil {
		return Crawled{}, badinput.Errorf("the wave was queued by a version of Sitewave with other checks; use that version on every machine")
	}
	return crawlInto(ctx, dir, queued.Listing, options, func(crawler *crawl.Crawler) (int, error) {
		return crawler.Work(ctx, queued, crawl.Watcher{Progress: options.progress, Warn: options.warn})
	})
}
