package audit

import (
	"context"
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
	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/badinput"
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
	err := writing(ctx, dir, "a recheck", func(w *store.Writer) (err error) {
		result, err = recheck(ctx, w, options)
		return err
	})
	if err != nil {
		return nil, err
	}
	return result, nil
}

func recheck(ctx context.Context, w *store.Writer, options RecheckOptions) (*Rechecked, error) {
	wave := w.Wave()
	files, err := w.EvidenceLengths(ctx)
	if err != nil {
		return nil, err
	}
	if len(files) == 0 && len(wave.Provenance.ImportedFrom) > 0 {
		return nil, badinput.Errorf("%s was imported from %s, so it has no evidence to recheck", w.Dir(), wave.Provenance.ImportedFrom[0])
	}
	scorings, err := scoringsOf(wave)
	if err != nil {
		return nil, err
	}
	draft, err := w.NewSet(ctx)
	if err != nil {
		return nil, err
	}
	var done atomic.Int64
	advance := func() {
		n := int(done.Add(1))
		w.Progress(n, wave.Listed)
		if options.Progress != nil {
			options.Progress(n, wave.Listed)
		}
	}
	changes := newComparison(wave.FindingSet, draft.Number)
	for sites, err := range w.Ranges(ctx, store.Selection{AsStored: true, Entries: true}) {
		if err != nil {
			return nil, err
		}
		attempts, err := judgeAgain(ctx, w.Dir(), sites, advance)
		if err != nil {
			return nil, err
		}
		for i, site := range sites {
			if site.Site.State != finding.Pending && !site.Withheld && !site.Duplicate {
				changes.add(site.Record, attempts[i].Record)
			}
		}
		if err := draft.Add(slices.DeleteFunc(attempts, func(a store.Attempt) bool { return a.Site.Attempt == 0 })); err != nil {
			return nil, err
		}
	}
	set := store.FindingSet{Engine: version.Engine, BotList: robots.BotsVersion(), Checks: Checks(), Collected: stillCollected(wave, changes.seen)}
	return changes.result(), draft.Complete(ctx, set, scorings)
}

// judgeAgain returns an attempt for each site, which is empty for a pending one.
func judgeAgain(ctx context.Context, dir string, sites []store.Site, advance func()) ([]store.Attempt, error) {
	attempts := make([]store.Attempt, len(sites))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range sites {
		site := &sites[i]
		group.Go(func() error {
			defer advance()
			if err := ctx.Err(); err != nil || site.Site.State == finding.Pending {
				return err
			}
			visit, err := site.Evidence.Visit(dir)
			if err == nil && visit.ScanID != site.Site.ScanID {
				err = fmt.Errorf("%s holds another scan than the run's database says", site.Evidence.File)
			}
			if err != nil {
				return fmt.Errorf("cannot read the evidence of %s, so the run is left as it was: %w", site.Site.Key, err)
			}
			attempts[i] = crawl.Judge(site.Position, visit, new(reply.Cache))
			attempts[i].Site.Attempt, attempts[i].Evidence = site.Site.Attempt, site.Evidence
			return nil
		})
	}
	return attempts, group.Wait()
}

// stillCollected leaves out a new check that saw nothing anywhere: its collector ran, but did not yet ask for its files.
func stillCollected(wave finding.Wave, seen map[string]bool) []string {
	return slices.DeleteFunc(checks.Collected(settingsOf(wave)), func(id string) bool { return !seen[id] && !slices.Contains(wave.Collected, id) })
}

// sameChecks refuses a run whose findings today's checks would not give, since adding to it would mix two methods.
func sameChecks(wave finding.Wave) error {
	if difference := otherChecks(wave, Checks(), robots.BotsVersion()); difference != "" {
		return badinput.Errorf("the run's findings were made by other checks than this release has (%s); run \"sitewave recheck\" on it first", difference)
	}
	return nil
}

// otherChecks names a difference between the checks that made a wave's findings and others, or returns "".
func otherChecks(wave finding.Wave, others []finding.Check, botList string) string {
	revisions := map[string]int{}
	for _, check := range wave.Checks {
		if !isSignal(check.ID) {
			revisions[check.ID] = check.Revision
		}
	}
	for _, check := range others {
		revision, known := revisions[check.ID]
		switch delete(revisions, check.ID); {
		case !known:
			return "it lacks " + check.ID
		case revision != check.Revision:
			return fmt.Sprintf("its %s is revision %d, not %d", check.ID, revision, check.Revision)
		}
	}
	for _, check := range wave.Checks {
		if _, extra := revisions[check.ID]; extra {
			return "it also has " + check.ID
		}
	}
	if wave.Provenance.BotList != botList {
		return fmt.Sprintf("its list of bots is %s, not %s", wave.Provenance.BotList, botList)
	}
	return ""
}
