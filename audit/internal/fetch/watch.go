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
)

// watch tells a site's silence from our own outage. After each request that gets no
// reply, it asks whether a host that answered before can still be reached.
type watch struct {
	client  *Client
	earlier []string // origins that answered an earlier crawl

	mu        sync.Mutex
	witnesses []string // origins that answered this one, the latest last
	asked     int
	silent    map[string]bool // the sites that failed since the last reply
	last      *inquiry
	next      *inquiry // one that has not begun yet
}

// inquiry is one test of our own network.
type inquiry struct {
	begins time.Time
	done   chan struct{}
	err    error // nil when our network works
}

// A visit that ends with one of these had a request go unanswered, and the fault may be ours.
var (
	ErrNoWitness = errors.New("no host has answered yet")
	ErrOffline   = errors.New("hosts that answered before have stopped too")
)

func (w *watch) heardFrom(origin string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	clear(w.silent)
	if !slices.Contains(w.witnesses, origin) {
		w.witnesses = append(w.witnesses[max(0, len(w.witnesses)-witnessesKept+1):], origin)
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
	if w.next == nil {
		if w.last == nil || time.Since(w.last.begins) > inquiryDelay {
			w.last = w.schedule(0)
		}
		w.next = w.schedule(inquiryDelay)
	}
	return []*inquiry{w.last, w.next}
}

func (w *watch) schedule(after time.Duration) *inquiry {
	q := &inquiry{begins: time.Now().Add(after), done: make(chan struct{})}
	time.AfterFunc(after, func() {
		q.err = w.inquire(q)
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
	turn, thorough, witnesses := w.asked, len(w.silent) >= suspiciousSilence, slices.Clone(w.witnesses)
	w.mu.Unlock()

	if len(witnesses) == 0 {
		if w.client.options.AssumeOnline {
			return nil
		}
		if witnesses = w.earlier; len(witnesses) == 0 {
			return ErrNoWitness
		}
	}
	for i := range min(witnessesAsked, len(witnesses)) {
		if witness := witnesses[(turn+i)%len(witnesses)]; w.reaches(witness, thorough) {
			if thorough {
				w.heardFrom(witness)
			}
			return nil
		}
	}
	return ErrOffline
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

// mayBeProxysOwn reports whether a reply could be a proxy's way of saying that the host gave none.
func (c *Client) mayBeProxysOwn(target *url.URL, status int) bool {
	return c.options.Proxy != nil && target.Scheme == "http" && status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}
