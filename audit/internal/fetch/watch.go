package fetch

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	witnessesKept  = 16
	witnessesAsked = 3
	// Failures within this time share one inquiry, which bounds what the witnesses see of us.
	inquiryDelay = 200 * time.Millisecond
	// When this many sites fall silent with no reply from anyone between them, a handshake proves too little.
	suspiciousSilence = 3
	// A witness that takes longer may have waited for our own network to come back.
	promptAnswer = time.Second
)

// watch tells a site's silence from our own outage. After each request that gets no
// reply, it asks whether a host that answered before can still be reached.
type watch struct {
	client  *Client
	earlier []string // origins that answered an earlier crawl

	mu        sync.Mutex
	witnesses []witness // of this one, the latest last
	asked     int
	silent    map[string]bool // the sites that failed since the last reply
	last      *inquiry
	next      *inquiry // one that has not begun yet
}

// witness is an origin that answered. A site gives only one, since its origins tend to fail together.
type witness struct{ site, origin string }

// inquiry is one test of our own network.
type inquiry struct {
	begins time.Time
	done   chan struct{}
	err    error // nil when our network works
	slow   bool  // it works now, but may not have when the inquiry began
}

// A visit that ends with one of these had a request go unanswered, and the fault may be ours.
var (
	ErrNoReferenceHost = errors.New("no host has answered yet")
	ErrOffline         = errors.New("hosts that answered before have stopped too")
)

// HasReferenceHost reports whether any host has answered this client.
func (c *Client) HasReferenceHost() bool {
	c.watch.mu.Lock()
	defer c.watch.mu.Unlock()
	return len(c.watch.witnesses) > 0
}

func (w *watch) heardFrom(site, origin string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.silent)
	if len(w.witnesses) == 0 {
		w.last = nil // it had nobody to ask, and says nothing of failures from now on
	}
	if !slices.ContainsFunc(w.witnesses, func(known witness) bool { return known.site == site }) {
		w.witnesses = append(w.witnesses[max(0, len(w.witnesses)-witnessesKept+1):], witness{site, origin})
	}
}

// doubt notes a site's failure, and returns the inquiries that will say whose it was: one from
// about the same moment, which a brief outage fails too, and one that begins after it.
func (w *watch) doubt(site string) []*inquiry {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.silent) < suspiciousSilence {
		w.silent[site] = true
	}
	if w.last == nil || w.next == nil && time.Since(w.last.begins) > inquiryDelay {
		w.last = w.schedule(0)
	}
	if w.next == nil {
		w.next = w.schedule(inquiryDelay)
	}
	return []*inquiry{w.last, w.next}
}

func (w *watch) schedule(after time.Duration) *inquiry {
	q := &inquiry{begins: time.Now().Add(after), done: make(chan struct{})}
	time.AfterFunc(after, func() {
		q.err = w.inquire(q)
		q.slow = time.Since(q.begins) > promptAnswer
		close(q.done)
	})
	return q
}

func (w *watch) inquire(q *inquiry) error {
	w.mu.Lock()
	if w.next == q {
		w.last, w.next = q, nil
	}
	w.asked++
	var origins []string
	for _, known := range inTurn(w.witnesses, w.asked) {
		origins = append(origins, known.origin)
	}
	origins = append(origins, inTurn(w.earlier, w.asked)...)
	thorough := len(w.silent) >= suspiciousSilence
	// Nobody has answered, or only the very site that has now fallen silent.
	alone := len(w.witnesses) == 0 || len(w.witnesses) == 1 && len(w.silent) == 1 && w.silent[w.witnesses[0].site]
	w.mu.Unlock()

	switch {
	case alone && w.client.options.AssumeOnline:
		return nil
	case len(origins) == 0:
		return ErrNoReferenceHost
	case !slices.ContainsFunc(origins, func(origin string) bool { return w.reaches(origin, thorough) }):
		return ErrOffline
	case thorough:
		w.mu.Lock()
		defer w.mu.Unlock()
		clear(w.silent)
	}
	return nil
}

// inTurn picks a few witnesses, and others on the next turn.
func inTurn[T any](witnesses []T, turn int) (few []T) {
	for i := range min(witnessesAsked, len(witnesses)) {
		few = append(few, witnesses[(turn+i)%len(witnesses)])
	}
	return few
}

// reaches makes a new connection, so that name look-ups are tested too. A TLS handshake
// costs the witness least; otherwise it gets a HEAD for robots.txt.
func (w *watch) reaches(origin string, thorough bool) bool {
	c := w.client
	ctx, cancel := context.WithTimeout(context.Background(), c.options.Limits.Timeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin+"/robots.txt", nil)
	if err != nil {
		return false
	}
	if request.URL.Scheme == "https" && !thorough {
		return c.shakesHands(ctx, request.URL)
	}
	request.Header.Set("User-Agent", c.options.UserAgent)
	response, err := c.Transport().RoundTrip(request)
	if err != nil {
		return false
	}
	_ = response.Body.Close()
	return !c.mayBeProxysOwn(request.URL, response.StatusCode)
}

func (c *Client) shakesHands(ctx context.Context, target *url.URL) bool {
	conn, err := c.Tunnel(ctx, hostAndPort(target))
	if err != nil {
		return false
	}
	secure := tls.Client(conn, &tls.Config{ServerName: target.Hostname(), RootCAs: c.options.RootCAs})
	defer secure.Close()
	return secure.HandshakeContext(ctx) == nil
}
