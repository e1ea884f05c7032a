package fetch

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// ErrOurTrouble marks a failure of our own machine or proxy. No site is blamed for it, and the crawl ends.
var ErrOurTrouble = errors.New("the trouble is on our side")

type ourTrouble struct{ error }

func (ourTrouble) Is(target error) bool { return target == ErrOurTrouble }

// Verify returns nil when every failure in the visit is the site's own. Otherwise the visit must be thrown away.
func (s *Session) Verify() error {
	if err := s.Err(); err != nil {
		return err
	}
	for _, doubt := range s.doubts {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-doubt.done:
			if doubt.err != nil {
				return doubt.err
			}
		}
	}
	return nil
}

// Err returns what has voided the visit, if anything has: our own trouble, or the end of the context.
func (s *Session) Err() error { return cmp.Or(s.trouble, s.ctx.Err()) }

// Void throws the visit away, and ends the crawl, for a failure of our own outside this package.
func (s *Session) Void(err error) { s.trouble = ourTrouble{err} }

// Doubt notes a request that got no reply, so that [Session.Verify] makes sure that our own network worked.
func (s *Session) Doubt() {
	s.doubts = append(s.doubts, s.client.watch.doubt(s.visit.Entry.Key)...)
}

// question opens the question whether a hop's failure was ours, unless that is plain.
func (s *Session) question(err error) {
	var ours ourTrouble
	switch failure := FailureOf(err); {
	case errors.As(err, &ours):
		s.trouble = ours
	case s.Err() == nil && (failure == finding.Network || failure == finding.Timeout):
		s.Doubt()
	}
}

// heedInquiries ends a visit as soon as it is known that it will be thrown away.
// While no host has answered, though, any of the site's doors may be the first to.
func (s *Session) heedInquiries() {
	for _, doubt := range s.doubts {
		select {
		case <-doubt.done:
			if len(s.heard) > 0 || !errors.Is(doubt.err, ErrNoReferenceHost) {
				s.trouble = cmp.Or(s.trouble, doubt.err)
			}
		default:
		}
	}
}

// networkStalled reports whether our network came back only while the last failure was being looked into.
func (s *Session) networkStalled() bool {
	return s.Verify() == nil && slices.ContainsFunc(s.doubts[max(0, len(s.doubts)-2):], func(q *inquiry) bool { return q.slow })
}

// notePause notices that a wait outlasted its timeout, as it does only when the process is stopped or the machine sleeps.
func (s *Session) notePause(began time.Time) {
	const leeway = time.Second
	// The wall clock, unlike the monotonic one, goes on during sleep.
	s.paused = s.paused || time.Since(began.Round(0)) > s.client.options.Limits.Timeout+leeway
}
