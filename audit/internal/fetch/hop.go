package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const (
	defaultRetryAfter = 5 * time.Second
	longestRetryAfter = 30 * time.Second
	// A site that rate-limits this many requests in a row, retries and all, is left in peace.
	rateLimitsTaken = 6
)

// spending is what a site has used of its budget. Our own waiting is no part of it.
type spending struct {
	requests int
	bytes    int64
	time     time.Duration
}

// refusedHop is a request that we chose not to send.
type refusedHop struct {
	failure finding.Reason
	error
}

// roundTrip is the transport under colly, so it sees every hop. Colly gets
// back only what it needs to follow a redirect; the evidence is what we recorded.
func (s *Session) roundTrip(request *http.Request) (*http.Response, error) {
	target := *request.URL
	target.User, target.Fragment, target.RawFragment = nil, "", ""
	target.RawQuery = strings.ReplaceAll(target.RawQuery, " ", "%20") // Go would send a redirect's spaces as they are
	outgoing := request.Clone(request.Context())
	outgoing.URL = &target
	outgoing.Header.Del("Authorization") // from credentials in a URL that a site supplied: we never log in

	hop, err := s.hop(outgoing)
	if err == nil && s.rateLimited(hop) {
		hop, err = s.hop(outgoing)
		if err == nil && s.rateLimited(hop) && s.current.Purpose != evidence.ForAccess {
			s.limited++
		}
	}
	if err != nil {
		s.fail(target.String(), FailureOf(err), err)
		s.current.fetch.NoConnection = errors.As(err, new(noConnection))
		return nil, err
	}
	return &http.Response{
		StatusCode: hop.Status, Header: http.Header{"Location": hop.Header["Location"]},
		Body: http.NoBody, Uncompressed: true, Request: request,
	}, nil
}

// hop sends one request and records it. One that we ourselves held up is sent again, at no cost to the site's time.
func (s *Session) hop(request *http.Request) (*evidence.Exchange, error) {
	timeSpent := s.spent.time
	s.paused = false
	hop, err := s.try(request)
	if s.paused || FailureOf(err) == finding.Timeout && s.networkStalled() {
		s.spent.time = timeSpent
		hop, err = s.try(request)
	}
	if hop != nil {
		s.current.fetch.Hops = append(s.current.fetch.Hops, hop)
		s.spent.bytes += int64(max(len(hop.Body), len(s.replies.Read(hop).Body())))
	}
	return hop, err
}

func (s *Session) try(request *http.Request) (hop *evidence.Exchange, err error) {
	if err = s.Await(request.URL); err == nil {
		began := time.Now()
		hop, err = s.exchange(request)
		s.Sent()
		s.spent.time += s.lastEnd.Sub(began)
		s.notePause(began)
	}
	if err != nil {
		s.question(err)
	}
	return hop, err
}

// Await returns once the host policy, robots.txt, the budget and pacing all allow a request for target.
func (s *Session) Await(target *url.URL) error {
	s.heedInquiries()
	if err := s.Err(); err != nil {
		return err
	}
	if err := s.client.permit(target); err != nil {
		return err
	}
	delay := s.client.options.Limits.Delay
	if s.current == nil || s.current.Purpose != evidence.ForRobots {
		rules := s.Robots(Origin(target))
		if err := rules.permit(target); err != nil {
			return err
		}
		delay = max(delay, rules.crawlDelay())
	}
	if err := s.withinBudget(); err != nil {
		return err
	}
	if err := s.takeSeat(target); err != nil {
		return err
	}
	// Another site may push the address's pause back while we sleep.
	for wait := s.seat.at.wait(s.lastEnd.Add(delay)); wait > 0; wait = s.seat.at.wait(s.lastEnd.Add(delay)) {
		select {
		case <-s.ctx.Done():
			return s.ctx.Err()
		case <-time.After(wait):
		}
	}
	return nil
}

func (s *Session) withinBudget() error {
	limits := s.client.options.Limits
	switch {
	case s.limited >= rateLimitsTaken:
		return refusedHop{finding.RateLimited, fmt.Errorf("not sent after %d rate-limited requests in a row", s.limited)}
	case s.spent.requests >= limits.Requests:
		return refusedHop{finding.Budget, fmt.Errorf("the site's %d requests are used up", limits.Requests)}
	case s.spent.bytes >= limits.SiteBytes:
		return refusedHop{finding.Budget, fmt.Errorf("the site's %d MiB are used up", limits.SiteBytes>>20)}
	case s.spent.time >= limits.SiteTime:
		return refusedHop{finding.Budget, fmt.Errorf("the site's %v are used up", limits.SiteTime)}
	}
	return nil
}

// takeSeat follows the site from address to address until its origin is found, and then stays.
func (s *Session) takeSeat(target *url.URL) error {
	if s.settled && s.seat.at != nil {
		return nil
	}
	key := asciiHost(target.Hostname())
	if s.client.options.Proxy == nil {
		ctx, cancel := context.WithTimeout(s.ctx, s.client.options.Limits.Timeout)
		defer cancel()
		began := time.Now()
		addresses, err := s.resolve(ctx, key)
		s.notePause(began)
		if err != nil {
			return noConnection{withoutOurAddress(err)}
		}
		key = addresses[0].String()
	}
	return s.seat.moveTo(s.ctx, key)
}

// rateLimited reports whether a reply asks us to slow down, and if so slows the whole address.
func (s *Session) rateLimited(hop *evidence.Exchange) bool {
	// Some bot managers serve their challenge with 429, and waiting would not lift it.
	if !isRateLimit(hop.Status) || s.replies.Read(hop).Obstacle() != finding.RateLimited {
		s.limited = 0
		s.seat.at.ease()
		return false
	}
	s.seat.at.backOff(retryAfter(hop.Header.Get("Retry-After"), time.Now()))
	return true
}

func isRateLimit(status int) bool {
	const shopifyTooManyRequests = 430
	return status == http.StatusTooManyRequests || status == shopifyTooManyRequests
}

func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseFloat(header, 64); err == nil && seconds >= 0 {
		return time.Duration(min(seconds, longestRetryAfter.Seconds()) * float64(time.Second))
	}
	if date, err := http.ParseTime(header); err == nil {
		return min(max(0, date.Sub(now)), longestRetryAfter)
	}
	return defaultRetryAfter
}

// FailureOf names the failure behind an error of this package.
func FailureOf(err error) finding.Reason {
	var refused refusedHop
	var network net.Error
	switch {
	case errors.As(err, &refused):
		return refused.failure
	case errors.Is(err, ErrPolicy):
		return finding.Policy
	case errors.Is(err, context.DeadlineExceeded), errors.As(err, &network) && network.Timeout():
		return finding.Timeout
	}
	return finding.Network
}
