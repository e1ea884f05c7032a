package audit

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/crawl"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/store"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/panics"
	"github.com/sitewave-project/sitewave/internal/version"
)

// RecheckOptions tune [Recheck].
type RecheckOptions struct {
	Progress func(done, total int) // of the listed sites; may be nil, and may be called from several goroutines

	// Logger gets a Debug line for each site, and an Error with the stack of any panic that was contained. Nil discards them.
	Logger *slog.Logger
}

// Recheck runs today's checks over the saved evidence of each site's latest attempt, on all cores and with no network.
// The findings are added as a new finding set, which becomes the default only once it is complete and scored.
func Recheck(ctx context.Context, dir string, options RecheckOptions) (*Rechecked, error) {
	var result *Rechecked
	err := store.Update(ctx, dir, "a recheck", func(run *store.Writer) (err error) {
		result, err = newRechecker(run, checks.Builtin(), options).recheck(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// rechecker makes one new finding set of a run.
type rechecker struct {
	run       *store.Writer
	catalogue checks.Set
	options   RecheckOptions // with a Logger
	done      atomic.Int64   // of the listed sites
}

func newRechecker(run *store.Writer, catalogue checks.Set, options RecheckOptions) *rechecker {
	if options.Logger == nil {
		options.Logger = slog.New(slog.DiscardHandler)
	}
	return &rechecker{run: run, catalogue: catalogue, options: options}
}

func (r *rechecker) recheck(ctx context.Context) (*Rechecked, error) {
	if err := r.requireEvidence(ctx); err != nil {
		return nil, err
	}
	wave := r.run.Wave()
	scorings, err := scoringsOf(wave)
	if err != nil {
		return nil, err
	}
	draft, err := r.run.NewSet(ctx)
	if err != nil {
		return nil, err
	}

	changes := newSetComparison(wave.FindingSet, draft.Number)
	for sites, err := range r.run.Ranges(ctx, store.Selection{AsStored: true, Entries: true}) {
		if err != nil {
			return nil, err
		}
		if err := r.recheckRange(ctx, sites, draft, changes); err != nil {
			return nil, err
		}
	}

	method := currentMethod(r.catalogue)
	set := store.FindingSet{
		Engine:    version.Engine,
		BotList:   method.botList,
		Checks:    method.checks,
		Collected: r.collectedChecks(wave, changes.seen),
	}
	if err := draft.Complete(ctx, set, scorings); err != nil {
		return nil, err
	}
	return changes.result(), nil
}

// requireEvidence refuses a run that was imported and never crawled.
func (r *rechecker) requireEvidence(ctx context.Context) error {
	files, err := r.run.EvidenceLengths(ctx)
	if err != nil {
		return err
	}
	if tables := r.run.Wave().Provenance.ImportedFrom; len(files) == 0 && len(tables) > 0 {
		return badinput.Errorf("%s was imported from %s, so it has no evidence to recheck", r.run.Dir(), tables[0])
	}
	return nil
}

// recheckRange judges some sites again, adds them to the draft, and notes what changed.
func (r *rechecker) recheckRange(ctx context.Context, sites []store.Site, draft *store.Draft, changes *setComparison) error {
	attempts, err := r.judgeAll(ctx, sites)
	if err != nil {
		return err
	}
	var judged []store.Attempt
	for i, site := range sites {
		if site.Site.State == finding.Pending {
			continue
		}
		judged = append(judged, attempts[i])
		if !site.Withheld && !site.Duplicate {
			changes.add(site.Record, attempts[i].Record)
		}
	}
	return draft.Add(judged)
}

// judgeAll judges sites on all cores. It returns an attempt for each, which is empty for a pending one.
func (r *rechecker) judgeAll(ctx context.Context, sites []store.Site) ([]store.Attempt, error) {
	attempts := make([]store.Attempt, len(sites))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range sites {
		site := &sites[i]
		group.Go(func() error {
			defer r.advance()
			if err := ctx.Err(); err != nil {
				return err
			}
			if site.Site.State == finding.Pending {
				return nil
			}
			attempt, err := r.judge(site)
			attempts[i] = attempt
			return err
		})
	}
	return attempts, group.Wait()
}

// judge is judgeVisit with any panic logged and turned into an error. A panic in a check does not come this far, because
// the catalogue makes a skip of it. Any other leaves the site with no findings, so the recheck cannot go on.
func (r *rechecker) judge(site *store.Site) (store.Attempt, error) {
	var attempt store.Attempt
	err := panics.Contain(r.options.Logger, site.Site.Key, func() (err error) {
		attempt, err = r.judgeVisit(site)
		return err
	})
	if errors.As(err, new(*panics.Error)) {
		err = fmt.Errorf("a bug in Sitewave stopped the recheck of %s, so the run is left as it was: %w", site.Site.Key, err)
	}
	return attempt, err
}

// judgeVisit runs the checks on a site's saved visit. The attempt keeps its number and its evidence.
func (r *rechecker) judgeVisit(site *store.Site) (store.Attempt, error) {
	visit, err := site.Evidence.Visit(r.run.Dir())
	if err == nil && visit.ScanID != site.Site.ScanID {
		err = fmt.Errorf("%s holds another scan than the run's database says", site.Evidence.File)
	}
	if err != nil {
		return store.Attempt{}, fmt.Errorf("cannot read the evidence of %s, so the run is left as it was: %w", site.Site.Key, err)
	}

	result := r.catalogue.Run(visit, new(reply.Cache), r.options.Logger)
	attempt := crawl.Attempt(site.Position, visit, result)
	attempt.Site.Attempt = site.Site.Attempt
	attempt.Evidence = site.Evidence
	r.options.Logger.Debug("rechecked", "site", site.Site.Key, "state", attempt.Site.State, "findings", len(attempt.Findings))
	return attempt, nil
}

// advance reports that one more site is done.
func (r *rechecker) advance() {
	done := int(r.done.Add(1))
	total := r.run.Wave().Listed
	r.run.Progress(done, total)
	if r.options.Progress != nil {
		r.options.Progress(done, total)
	}
}

// collectedChecks lists the checks whose evidence the run has. It leaves out a new check that could look at no site:
// its collector ran, but did not yet ask for that check's files.
func (r *rechecker) collectedChecks(wave finding.Wave, seen map[string]bool) []string {
	isNewAndUnseen := func(id string) bool { return !seen[id] && !slices.Contains(wave.Collected, id) }
	return slices.DeleteFunc(r.catalogue.Collected(settingsOf(wave)), isNewAndUnseen)
}
