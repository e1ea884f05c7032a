package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/waves"
)

// ErrNoAnswer is wrapped by the error of a crawl in which no host has ever answered.
// [CrawlOptions.AssumeOnline] records such sites as unreachable.
var ErrNoAnswer = fetch.ErrNoReferenceHost

// Crawled says how far a crawl came.
type Crawled struct {
	Stored    int                   `json:"stored"`    // the sites that this call stored
	Transient int                   `json:"transient"` // the sites of the whole run that [CrawlOptions.Retry] would try again
	States    map[finding.State]int `json:"states"`    // of the whole run; nil if the crawl never began
}

// Crawl crawls a wave into the run in dir, making the run or resuming it. Whatever
// ends it early, the sites that it had not stored stay pending, and a new call goes on with them.
func Crawl(ctx context.Context, wave *waves.Wave, dir string, options CrawlOptions) (Crawled, error) {
	if err := options.validate(); err != nil {
		return Crawled{}, err
	}
	planned, warnings, err := describe(wave, options)
	if err != nil {
		return Crawled{}, err
	}
	options.warn(warnings...)
	return crawlInto(ctx, dir, planned, options, func(crawler *crawl.Crawler) (int, error) {
		return crawler.List(ctx, crawl.Selection{Retry: options.Retry, Include: options.Shard.holds}, options.progress)
	})
}

// crawlInto makes or resumes a run, has work crawl into it, and brings its scores and lock file up to date.
func crawlInto(ctx context.Context, dir string, planned crawl.Listing, options CrawlOptions, work func(*crawl.Crawler) (int, error)) (result Crawled, err error) {
	run, err := openForCrawl(ctx, dir, planned)
	if err != nil {
		return result, err
	}
	defer func() { err = cmp.Or(err, run.Close()) }()
	options.warn(changesSince(run.Wave(), planned.Wave, options)...)
	crawler, err := options.crawler(ctx, run)
	if err != nil {
		return result, err
	}
	putAway, err := options.equip(ctx, &crawler.Plan, run.Wave(), crawler.Client)
	if err != nil {
		return result, err
	}
	result.Stored, err = work(crawler)
	putAway()
	if ctx.Err() == nil && !errors.Is(err, crawl.ErrWrite) {
		err = cmp.Or(err, finish(ctx, run))
	}
	result.States, _ = run.States(context.WithoutCancel(ctx)) // only for the closing words, and unreadable after some write errors
	if err == nil {
		result.Transient, err = countTransient(ctx, run)
	}
	if err != nil {
		return result, cmp.Or(ctx.Err(), err)
	}
	return result, nil
}

func countTransient(ctx context.Context, run *store.Writer) (count int, _ error) {
	for site, err := range run.Sites(ctx, store.Selection{Query: finding.Query{NoFindings: true}, AsStored: true, Entries: true}) {
		if err != nil {
			return 0, err
		}
		if site.Transient && !site.Withheld {
			count++
		}
	}
	return count, nil
}

func openForCrawl(ctx context.Context, dir string, planned crawl.Listing) (*store.Writer, error) {
	resuming := store.Exists(dir)
	if !resuming {
		if err := store.Create(ctx, dir, store.Wave{Wave: planned.Wave, Collect: planned.Collect}, planned.Entries); err != nil {
			return nil, err
		}
	}
	run, err := store.OpenWriter(ctx, dir, "a crawl")
	if err != nil {
		return nil, err
	}
	if resuming {
		err = mayResume(ctx, run, planned)
	} else {
		err = writeLock(ctx, run.DB)
	}
	if err != nil {
		return nil, errors.Join(err, run.Close())
	}
	return run, nil
}

func mayResume(ctx context.Context, run *store.Writer, planned crawl.Listing) error {
	if len(run.Wave().Collectors) == 0 {
		return badinput.Errorf("%s holds an imported table, not a crawl; choose another --out", run.Dir())
	}
	difference, err := crawl.Difference(planned, listingOf(ctx, run.DB))
	if err != nil {
		return err
	}
	if difference != "" {
		return badinput.Errorf("the wave is not the one that %s began with: %s. Undo the change to resume, or choose another --out", run.Dir(), difference)
	}
	return sameChecks(run.Wave())
}

// changesSince warns of what a resumed run's record will not show.
func changesSince(began, planned finding.Wave, options CrawlOptions) (warnings []string) {
	for _, collector := range planned.Collectors {
		if !slices.Contains(began.Collectors, collector) {
			warnings = append(warnings, fmt.Sprintf("the run began without the %s collector and goes on without it, so that all its sites are measured alike", collector))
		}
	}
	if was := began.Provenance.Limits; was != options.provenance(began).Limits {
		warnings = append(warnings, fmt.Sprintf("the run began with --delay %gs and --timeout %gs, and its reports will say so; each site's evidence keeps its own limits", was.DelaySeconds, was.TimeoutSeconds))
	}
	return warnings
}

func (o CrawlOptions) crawler(ctx context.Context, run *store.Writer) (*crawl.Crawler, error) {
	const witnesses = 16
	answered, err := run.AnsweredOrigins(ctx, witnesses)
	if err != nil {
		return nil, err
	}
	proxy, err := o.proxyURL()
	if err != nil {
		return nil, err
	}
	settings := settingsOf(run.Wave())
	settings.Limits = fetch.Limits(o.Delay, o.Timeout)
	return &crawl.Crawler{
		Run: run, Settings: settings, Plan: collect.Plan{Documents: checks.Documents(settings)},
		Client: fetch.NewClient(fetch.Options{
			UserAgent: settings.UserAgent, Limits: settings.Limits, Concurrency: o.Concurrency, PerIP: o.PerIP, Proxy: proxy,
			AllowPrivate: o.AllowPrivate, RootCAs: o.RootCAs, AssumeOnline: o.AssumeOnline, ReferenceHosts: answered,
		}),
	}, nil
}
