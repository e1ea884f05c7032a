package fetch

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// faultTracker decides whether a visit's failures are the site's or our own. A request
// that gets no reply could be either, so it sets off connectivity checks, which settle it.
type faultTracker struct {
	ctx          context.Context
	site         string // its key
	connectivity *connectivityMonitor
	timeout      time.Duration // of one request

	checks     []*connectivityCheck // all that the visit's failures set off
	lastChecks []*connectivityCheck // those of the last failure
	paused     bool                 // this process was suspended during the current hop
	ours       error                // a failure known to be ours
}

// err returns why the visit must be thrown away, as far as is known without waiting.
func (f *faultTracker) err() error {
	if f.ours != nil {
		return f.ours
	}
	return f.ctx.Err()
}

// verify is like err, but first waits for every connectivity check.
func (f *faultTracker) verify() error {
	if err := f.err(); err != nil {
		return err
	}

	for _, check := range f.checks {
		select {
		case <-f.ctx.Done():
			return f.ctx.Err()
		case <-check.done:
		}
		if check.err != nil {
			return check.err
		}
	}
	return nil
}

// abort notes a failure that is certainly ours.
func (f *faultTracker) abort(cause error) { f.ours = ourError{cause: cause} }

// noteReply notes that an origin has answered, which shows that our network works.
func (f *faultTracker) noteReply(origin string) { f.connectivity.noteReply(f.site, origin) }

// noteUnanswered sets off the connectivity checks for a request that got no reply.
func (f *faultTracker) noteUnanswered() {
	f.lastChecks = f.connectivity.noteUnanswered(f.site)
	f.checks = append(f.checks, f.lastChecks...)
}

// noteFailure notes the error that ended a hop. A hop that we refused to send is nobody's fault.
func (f *faultTracker) noteFailure(err error) {
	if ours, ok := errors.AsType[ourError](err); ok {
		f.ours = ours
		return
	}

	reason := FailureOf(err)
	unanswered := slices.Contains([]finding.Reason{finding.Network, finding.Timeout, finding.DNS, finding.TLS}, reason)
	if unanswered && f.err() == nil {
		f.noteUnanswered()
	}
}

// pollChecks takes up the results of the connectivity checks that have ended,
// so that a visit which will be thrown away sends no more requests.
func (f *faultTracker) pollChecks(visitHasReply bool) {
	for _, check := range f.checks {
		if f.ours != nil || !check.hasEnded() {
			continue
		}
		// With no reference host yet, the visit goes on: the site's next origin may be the first to answer.
		if !visitHasReply && errors.Is(check.err, ErrNoReferenceHost) {
			continue
		}
		f.ours = check.err
	}
}

// detectPause notices that a wait outlasted its timeout, which it does only when the process is stopped or the machine sleeps.
func (f *faultTracker) detectPause(began time.Time) {
	const leeway = time.Second

	// Round(0) drops the monotonic clock, which stands still while the machine sleeps.
	if time.Since(began.Round(0)) > f.timeout+leeway {
		f.paused = true
	}
}

// forgetPause is called at the start of each hop.
func (f *faultTracker) forgetPause() { f.paused = false }

// wasHeldUpByUs reports whether the hop that just ended with err, which may be nil, was delayed on our side:
// the process was paused, or the hop timed out during an outage that has since ended. It may wait for connectivity checks.
func (f *faultTracker) wasHeldUpByUs(err error) bool {
	if f.paused {
		return true
	}
	if !isTimeout(err) || f.verify() != nil {
		return false
	}
	return slices.ContainsFunc(f.lastChecks, func(check *connectivityCheck) bool { return check.slow })
}
