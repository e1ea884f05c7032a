package fetch

import (
	"bytes"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/gocolly/colly/v2"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// Request is something to fetch. Only Purpose and URL are needed.
type Request struct {
	Purpose evidence.Purpose
	Topic   string
	URL     string

	Header      http.Header // laid over our own, User-Agent and Accept included
	Post        []byte      // a body makes it a POST
	Limit       int64       // the most bytes to read, if fewer than the crawl's limit
	NoRedirects bool        // a redirect is the final reply
	// MadeUp is the fetch of the made-up path. A redirect to where that was led is not followed.
	MadeUp *evidence.Fetch
	// Until ends a stream early, as whole, once it says that the body so far is enough.
	Until func(body []byte) bool
}

// Session is one site's requests, sent one at a time and recorded in its visit.
type Session struct {
	client    *Client
	ctx       context.Context
	visit     *evidence.Visit
	replies   *reply.Cache
	seat      *seat
	transport *http.Transport
	collector *colly.Collector
	resolved  sync.Map // host to []netip.Addr; the transport dials on goroutines of its own

	current *call
	robots  map[string]Robots // by origin
	settled bool              // the site's own origin has been found
	lastEnd time.Time
	spent   spending
	limited int // requests in a row that stayed rate-limited

	heard   map[string]bool // the hosts that have answered
	refusal proxyRefusal    // the last that the proxy gave
	doubts  []*inquiry
	paused  bool  // this process stood still during the current hop
	trouble error // ours, which voids the visit
}

// call is a request under way.
type call struct {
	Request
	fetch *evidence.Fetch
}

// Open waits until another site may be crawled, and returns its session, which must be closed.
func (c *Client) Open(ctx context.Context, visit *evidence.Visit, replies *reply.Cache) (*Session, error) {
	seat, err := c.seats.admit(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{client: c, ctx: ctx, visit: visit, replies: replies, seat: seat, robots: map[string]Robots{}, heard: map[string]bool{}}
	s.transport = c.transport(s.resolve)
	// Init, unlike NewCollector, reads no COLLY_* variables. A client of our own has no cookie jar.
	s.collector = &colly.Collector{}
	s.collector.Init()
	s.collector.Context = ctx
	s.collector.AllowURLRevisit = true
	s.collector.ParseHTTPErrorResponse = true
	s.collector.SetClient(&http.Client{Transport: roundTripFunc(s.roundTrip), CheckRedirect: s.checkRedirect})
	return s, nil
}

// Close makes room for another site.
func (s *Session) Close() {
	s.transport.CloseIdleConnections()
	s.seat.leave()
}

// Sent counts a request that [Session.Await] allowed, ours or the browser's, towards pacing and the budget.
func (s *Session) Sent() {
	s.lastEnd = time.Now()
	s.spent.requests++
}

// RequestsLeft returns how many more requests the site's budget allows.
func (s *Session) RequestsLeft() int { return s.client.options.Limits.Requests - s.spent.requests }

// Do sends a request, follows its redirects, and adds the fetch to the visit. What goes wrong is in the fetch.
func (s *Session) Do(request Request) *evidence.Fetch {
	fetch := &evidence.Fetch{Purpose: request.Purpose, Topic: request.Topic, URL: request.URL}
	s.settled = s.settled || request.Purpose != evidence.ForRobots && request.Purpose != evidence.ForHome

	outer := s.current // a hop to a new origin fetches its robots.txt from within a call
	s.current = &call{Request: request, fetch: fetch}
	method, body := http.MethodGet, io.Reader(nil)
	if request.Post != nil {
		method, body = http.MethodPost, bytes.NewReader(request.Post)
	}
	if err := s.collector.Request(method, request.URL, body, nil, s.header(request)); err != nil && fetch.Failure == "" {
		if len(fetch.Hops) > 0 {
			s.fail(fetch.Last().URL, finding.Redirects, errors.New("a redirect leads to no valid address"))
		} else {
			s.fail(request.URL, finding.Policy, errors.New("not a valid address"))
		}
	}
	s.current = outer
	s.visit.Fetches = append(s.visit.Fetches, fetch)
	return fetch
}

func (s *Session) header(request Request) http.Header {
	header := http.Header{
		"User-Agent":      {s.client.options.UserAgent},
		"Accept":          {"*/*"},
		"Accept-Encoding": {"gzip, br, zstd"},
	}
	if request.Until != nil {
		header.Set("Accept-Encoding", "identity")
	}
	maps.Copy(header, request.Header)
	return header
}

// fail records why the current call ends without a whole reply.
func (s *Session) fail(address string, failure finding.Reason, cause error) {
	fetch := s.current.fetch
	fetch.Failure, fetch.FailedURL, fetch.Error = failure, address, cause.Error()
}

func (s *Session) checkRedirect(next *http.Request, via []*http.Request) error {
	// Go would repeat a POST as a GET after 301, 302 or 303, which asks something else.
	if s.current.NoRedirects || next.Method != via[0].Method {
		return http.ErrUseLastResponse
	}
	most := s.visit.Settings.MaxRedirects
	if s.current.Purpose == evidence.ForRobots {
		most = max(most, robotsRedirects)
	}
	if len(via) > most {
		err := errors.New("too many redirects")
		next.URL.User = nil
		s.fail(next.URL.String(), finding.Redirects, err)
		return err
	}
	if ledTo(s.current.MadeUp, next.URL.String()) {
		s.current.fetch.AsMadeUp = true
		return http.ErrUseLastResponse
	}
	next.Header.Del("Referer")
	return nil
}

// ledTo reports whether a fetch passed through an address on its way to a whole reply.
func ledTo(fetch *evidence.Fetch, address string) bool {
	return fetch != nil && fetch.Failure == "" && slices.ContainsFunc(fetch.Hops, func(hop *evidence.Exchange) bool { return hop.URL == address })
}

// resolve looks each host up once, so that the address that gave the site its seat is the one dialled.
func (s *Session) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	if known, ok := s.resolved.Load(host); ok {
		return known.([]netip.Addr), nil
	}
	addresses, err := s.client.resolve(ctx, host)
	if err == nil {
		s.resolved.Store(host, addresses)
	}
	return addresses, err
}
