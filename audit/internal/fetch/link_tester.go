package fetch

import (
	"context"
	"net"
	"net/http/httptrace"
	"net/url"
	"sync"
	"time"

	"github.com/sitewave-project/sitewave/internal/host"
)

const (
	// A reply that takes longer than this sets off a link test. It is half of what counts as a slow first byte.
	overdueAfter = 400 * time.Millisecond

	maxLinkTestsPerSite = 30
)

// linkTester makes one site's link tests. A link test opens a connection while a reply is overdue, and closes it unused.
// A slow server or a distant one accepts it as quickly as it ever has, but a queue on the way holds it up too.
// It is safe for concurrent use.
type linkTester struct {
	connect func(ctx context.Context, target *url.URL) (net.Conn, error)
	link    *linkMonitor

	mu       sync.Mutex
	quickest map[string]time.Duration // to connect, by origin
	tests    int
	interval time.Duration // doubles with each prompt test, so that a site that is simply slow gets few
	next     time.Time
}

func newLinkTester(sender *sender) *linkTester {
	return &linkTester{
		connect:  sender.connectBare,
		link:     &sender.client.load.link,
		quickest: map[string]time.Duration{},
		interval: overdueAfter,
	}
}

// connectBare opens the connection that a request for target would begin with, up to its TLS handshake.
// It uses the visit's addresses, since a slow look-up would pass for a queue on our link.
func (s *sender) connectBare(ctx context.Context, target *url.URL) (net.Conn, error) {
	if s.client.isForwarded(target) {
		return s.client.dialHTTPProxy(ctx)
	}
	return s.client.dialHost(ctx, hostAndPort(target), s.names.resolve)
}

// timeConnection returns a context under which a request for target, if it opens a connection, notes how long that took.
func (t *linkTester) timeConnection(ctx context.Context, target *url.URL) context.Context {
	var mu sync.Mutex
	var began, handshakeBegan time.Time
	mark := func(moment *time.Time) {
		mu.Lock()
		defer mu.Unlock()
		*moment = time.Now()
	}

	return httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GetConn:           func(string) { mark(&began) },
		TLSHandshakeStart: func() { mark(&handshakeBegan) },
		GotConn: func(conn httptrace.GotConnInfo) {
			mu.Lock()
			defer mu.Unlock()

			switch {
			case conn.Reused:
			case handshakeBegan.After(began):
				t.noteConnection(target, handshakeBegan.Sub(began))
			default:
				t.noteConnection(target, time.Since(began))
			}
		},
	})
}

func (t *linkTester) noteConnection(target *url.URL, took time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()

	origin := host.Origin(target)
	quickest, known := t.quickest[origin]
	if !known || took < quickest {
		t.quickest[origin] = took
	}
}

// resetInterval makes the next test due at once.
func (t *linkTester) resetInterval() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.interval = overdueAfter
	t.next = time.Time{}
}

// testIfDue makes a link test, unless that would be too soon or too many, and reports whether one was late.
// The address is the one that the result counts for. A timed request's test does not wait for the crawl's turn.
func (t *linkTester) testIfDue(ctx context.Context, target *url.URL, address string, timed bool) (late bool) {
	allowed, due := t.begin(target, timed)
	if !due {
		return false
	}

	limited, cancel := context.WithTimeout(ctx, allowed)
	defer cancel()

	began := time.Now()
	conn, err := t.connect(limited, target)
	took := time.Since(began)
	late = took >= allowed
	if err == nil {
		_ = conn.Close()
		t.noteConnection(target, took)
	}

	// A connection that was refused, or given up because the reply came, says nothing about the link.
	if err == nil || late {
		t.link.add(linkResult{address: address, late: late, at: time.Now()})
	}
	t.scheduleNext(late)
	return late
}

// begin counts a test if one is due, and returns how long it may take before it is late.
func (t *linkTester) begin(target *url.URL, timed bool) (allowed time.Duration, due bool) {
	t.mu.Lock()
	defer t.mu.Unlock()

	now := time.Now()
	quickest, known := t.quickest[host.Origin(target)]
	if !known || t.tests >= maxLinkTestsPerSite || now.Before(t.next) {
		return 0, false
	}
	if !timed && !t.link.takeTurn(now) {
		return 0, false
	}
	t.tests++
	return quickest + maxCalmDelay, true
}

func (t *linkTester) scheduleNext(late bool) {
	t.mu.Lock()
	defer t.mu.Unlock()

	if late {
		t.interval = overdueAfter
	} else {
		t.interval *= 2
	}
	t.next = time.Now().Add(t.interval)
}
