// Package crawl takes sites from a run's list, or from a queue, through collection
// and checks into the run. A site is stored whole, or stays pending.
package crawl

import (
	"context"
	"errors"
	"fmt"

	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/version"
	"github.com/sitewave-project/sitewave/waves"
)

// Crawler crawls sites into one run.
type Crawler struct {
	Run      *store.Writer
	Client   *fetch.Client
	Plan     collect.Plan
	Settings evidence.Settings
}

// job is a site that has been given a worker.
type job struct {
	position int
	visit    *evidence.Visit
	replies  *reply.Cache
	session  *fetch.Session
}

// begin waits until a worker is free for the task.
func (c *Crawler) begin(ctx context.Context, task store.Task) (*job, error) {
	j := &job{
		position: task.Position, replies: &reply.Cache{},
		visit: &evidence.Visit{ScanID: evidence.NewUUID(), Engine: version.Engine, Entry: task.Entry, Settings: c.Settings},
	}
	var err error
	j.session, err = c.Client.Open(ctx, j.visit, j.replies)
	return j, err
}

// errBug marks a panic, which costs only the site that set it off.
var errBug = errors.New("a bug in Sitewave")

// complete visits the site, judges it and hands it to the recorder. The worker is held
// until then, so that a slow disk slows the crawl instead of filling memory.
func (c *Crawler) complete(ctx context.Context, j *job, to *recorder) (stored <-chan error, err error) {
	defer j.session.Close()
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w stopped the visit to %s: %v", errBug, j.visit.Entry.Key, cause)
		}
	}()
	c.Plan.Site(ctx, j.session, j.visit, j.replies)
	if err := j.session.Verify(); err != nil {
		return nil, err
	}
	encoded, err := j.visit.Encode()
	if err != nil {
		return nil, fmt.Errorf("%w kept the evidence of %s from being saved: %w", errBug, j.visit.Entry.Key, err)
	}
	return to.add(Judge(j.position, j.visit, j.replies), encoded), nil
}

// Judge runs the checks on a visit, and returns all that a run stores of it but the evidence's location.
func Judge(position int, visit *evidence.Visit, replies *reply.Cache) store.Attempt {
	result := checks.Run(visit, replies)
	host, _ := waves.Key(visit.Origin) // empty for a site that has no origin
	return store.Attempt{
		Position: position, Record: result.Record, Sampled: result.Sampled, Transient: result.Transient,
		Host: host, Requests: store.RequestsOf(visit),
	}
}
