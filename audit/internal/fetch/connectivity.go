package fetch

import (
	"context"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

const (
	referenceHostsKept  = 16
	referenceHostsAsked = 3 // in one check, of this crawl's and again of an earlier crawl's
	// Failures within this time share one check, which bounds the traffic that reference hosts get.
	checkInterval = 200 * time.Millisecond
	// When this many sites fail with no reply from any host between them, a check
	// needs a whole HTTP reply: a TLS handshake may succeed while nothing else does.
	silentSitesForFullCheck = 3
	// A check that takes longer than this may have waited for our own network to come back.
	slowCheck = time.Second
)

// connectivityMonitor tells a site's silence from our own outage. After each request that gets no reply, it
// checks whether a reference host, one that answered before, can still be reached. It is safe for concurrent use.
type connectivityMonitor struct {
	contact        func(origin string, full bool) error
	assumeOnline   bool
	earlierOrigins []string // that answered an earlier crawl of the run
	log            *slog.Logger

	mu          sync.Mutex
	hosts       []referenceHost // that answered this crawl, the latest last
	checksRun   int
	silentSites map[string]bool    // the sites that failed since the last reply from any host
	latest      *connectivityCheck // the last that has begun
	scheduled   *connectivityCheck // one that has not begun yet
}

// referenceHost is an origin that has answered. A site gives only one, since its origins tend to fail together.
type referenceHost struct {
	site   string
	origin string
}

// connectivityCheck is one test of our own network. Its results may be read once done is closed.
type connectivityCheck struct {
	begins time.Time
	done   chan struct{}

	err  error // nil when our network works
	slow bool  // it works now, but may not have when the check began
}

func (c *connectivityCheck) hasEnded() bool {
	select {
	case <-c.done:
		return true
	default:
		return false
	}
}

func (m *connectivityMonitor) hasReferenceHost() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.hosts) > 0
}

// noteReply notes that one of a site's origins has answered.
func (m *connectivityMonitor) noteReply(site, origin string) {
	m.mu.Lock()
	defer m.mu.Unlock()

	clear(m.silentSites)
	if len(m.hosts) == 0 {
		m.latest = nil // that check had no host of this crawl to ask, so later failures must not share its result
	}

	if slices.ContainsFunc(m.hosts, func(known referenceHost) bool { return known.site == site }) {
		return
	}
	if len(m.hosts) == referenceHostsKept {
		m.hosts = m.hosts[1:]
	}
	m.hosts = append(m.hosts, referenceHost{site: site, origin: origin})
}

// noteUnanswered notes that a site gave no reply, and returns the two checks that will say whose fault it was.
// The first runs at about the moment of the failure, so that it catches a brief outage. The second begins after it.
func (m *connectivityMonitor) noteUnanswered(site string) []*connectivityCheck {
	m.mu.Lock()
	defer m.mu.Unlock()

	if len(m.silentSites) < silentSitesForFullCheck {
		m.silentSites[site] = true
	}
	if !m.hasRecentCheck() {
		m.latest = m.schedule(0)
	}
	if m.scheduled == nil {
		m.scheduled = m.schedule(checkInterval)
	}
	return []*connectivityCheck{m.latest, m.scheduled}
}

// hasRecentCheck reports whether a failure at this moment can share the latest check. The caller holds the lock.
func (m *connectivityMonitor) hasRecentCheck() bool {
	if m.latest == nil {
		return false
	}
	return m.scheduled != nil || time.Since(m.latest.begins) <= checkInterval
}

// schedule returns a check that runs after a delay, on a goroutine of its own.
func (m *connectivityMonitor) schedule(delay time.Duration) *connectivityCheck {
	check := &connectivityCheck{begins: time.Now().Add(delay), done: make(chan struct{})}
	time.AfterFunc(delay, func() {
		defer close(check.done)

		check.err = m.run(m.begin(check))
		elapsed := time.Since(check.begins)
		check.slow = elapsed > slowCheck

		if check.err != nil {
			m.log.Debug("connectivity check failed", "elapsed", elapsed.Round(time.Millisecond), "error", check.err)
		} else {
			m.log.Debug("connectivity check passed", "elapsed", elapsed.Round(time.Millisecond))
		}
	})
	return check
}

// checkPlan is what one connectivity check is to do.
type checkPlan struct {
	origins []string // to try in order, until one is reached
	full    bool     // a handshake is not enough
	// noOtherSite says that no site has answered this crawl, or only the one that has now fallen silent.
	noOtherSite bool
}

// begin marks a check as begun, and plans it from what is known at this moment.
func (m *connectivityMonitor) begin(check *connectivityCheck) checkPlan {
	m.mu.Lock()
	defer m.mu.Unlock()

	if m.scheduled == check {
		m.latest = check
		m.scheduled = nil
	}
	m.checksRun++

	var origins []string
	for _, known := range pickInRotation(m.hosts, m.checksRun) {
		origins = append(origins, known.origin)
	}
	origins = append(origins, pickInRotation(m.earlierOrigins, m.checksRun)...)

	onlyHostIsSilent := len(m.hosts) == 1 && len(m.silentSites) == 1 && m.silentSites[m.hosts[0].site]
	return checkPlan{
		origins:     origins,
		full:        len(m.silentSites) >= silentSitesForFullCheck,
		noOtherSite: len(m.hosts) == 0 || onlyHostIsSilent,
	}
}

// run carries out a check, and returns nil if our network works.
func (m *connectivityMonitor) run(plan checkPlan) error {
	if plan.noOtherSite && m.assumeOnline {
		return nil
	}
	if len(plan.origins) == 0 {
		return ErrNoReferenceHost
	}
	if !m.reachesAny(plan) {
		return ErrOffline
	}

	// A whole reply shows that the silent sites are down themselves, so a handshake will do again.
	if plan.full {
		m.mu.Lock()
		defer m.mu.Unlock()
		clear(m.silentSites)
	}
	return nil
}

func (m *connectivityMonitor) reachesAny(plan checkPlan) bool {
	for _, origin := range plan.origins {
		err := m.contact(origin, plan.full)
		if err == nil {
			m.log.Debug("reference host answered", "origin", origin)
			return true
		}
		m.log.Debug("reference host did not answer", "origin", origin, "error", err)
	}
	return false
}

// pickInRotation picks a few hosts, and starts one further on at each turn, so that no host gets every check.
func pickInRotation[T any](hosts []T, turn int) []T {
	var picked []T
	for i := range min(referenceHostsAsked, len(hosts)) {
		picked = append(picked, hosts[(turn+i)%len(hosts)])
	}
	return picked
}

// contact reaches a reference host over a new connection, so that name look-ups are tested too. A TLS
// handshake costs the host least. For a full check, or over plain http, it gets a HEAD request for robots.txt.
func (c *Client) contact(origin string, full bool) error {
	ctx, cancel := context.WithTimeout(context.Background(), c.options.Limits.Timeout)
	defer cancel()

	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin+"/robots.txt", nil)
	if err != nil {
		return err
	}
	if request.URL.Scheme == "https" && !full {
		return c.handshake(ctx, request.URL)
	}

	request.Header.Set("User-Agent", c.options.UserAgent)
	response, err := c.Transport().RoundTrip(c.signed(request))
	if err != nil {
		return err
	}
	defer response.Body.Close()

	if c.mayBeGatewayError(request.URL, response.StatusCode) {
		return fmt.Errorf("HTTP %d may be the proxy's own reply", response.StatusCode)
	}
	return nil
}

func (c *Client) handshake(ctx context.Context, target *url.URL) error {
	conn, err := c.Tunnel(ctx, hostAndPort(target))
	if err != nil {
		return err
	}

	secure, err := c.startTLS(ctx, conn, target.Hostname())
	if err == nil {
		_ = secure.Close()
	}
	return err
}
