package browser

import (
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"sync"
	"sync/atomic"

	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// What one page may load, its frames and workers included.
const (
	maxBytes       = 32 << 20
	maxConnections = 256 // open at once
)

var errOverLimit = errors.New("the page has reached a limit")

// proxy carries one page's traffic, and counts it. It is both the listener and the handler of its HTTP server.
type proxy struct {
	net.Listener
	ctx     context.Context
	close   context.CancelFunc
	network Network
	relay   *relay // nil while Chromium checks certificates itself
	forward *httputil.ReverseProxy

	received atomic.Int64 // bytes, by the browser
	open     atomic.Int64 // connections
	cut      atomic.Bool  // a limit was reached; nothing more gets through

	mu       sync.Mutex
	failures map[string]error // the last, by host
}

// startProxy starts a proxy on loopback, which runs until ctx ends or it is closed.
func startProxy(ctx context.Context, network Network, relay *relay) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}

	p := &proxy{Listener: listener, network: network, relay: relay, failures: map[string]error{}}
	p.ctx, p.close = context.WithCancel(ctx)

	discard := log.New(io.Discard, "", 0)
	p.forward = &httputil.ReverseProxy{
		// The library would drop the parts of a query that it cannot parse, such as those with a semicolon.
		Rewrite:       func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
		Transport:     network.Transport(),
		FlushInterval: -1, // after each write
		ErrorLog:      discard,
		ErrorHandler:  func(_ http.ResponseWriter, r *http.Request, err error) { p.abort(r, err) },
	}

	server := &http.Server{Handler: p, ErrorLog: discard, BaseContext: func(net.Listener) context.Context { return p.ctx }}
	context.AfterFunc(p.ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(p) }()
	return p, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case p.cut.Load():
		panic(http.ErrAbortHandler) // this is how a handler hangs up
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

// tunnel answers a CONNECT, and carries bytes both ways until either side ends.
func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	upstream, err := p.network.Tunnel(r.Context(), r.Host)
	if err != nil {
		p.abort(r, err)
	}
	defer upstream.Close()

	hijacked, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer hijacked.Close()

	// Closing the server does not close a hijacked connection.
	stopWatching := context.AfterFunc(p.ctx, func() {
		_ = upstream.Close()
		_ = hijacked.Close()
	})
	defer stopWatching()

	if _, err := io.WriteString(hijacked, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}

	browser := bufferedConn{Conn: hijacked, reader: buffered.Reader}
	ends := tunnelEnds{browser: browser, server: upstream}
	if p.relay != nil {
		ends, err = p.relay.open(p.ctx, r.URL.Hostname(), browser, upstream)
		if err != nil {
			return // Chromium sees a failed handshake, as it would for a certificate that it refused
		}
	}

	go func() {
		_, _ = io.Copy(ends.server, ends.browser)
		_ = upstream.Close() // which ends the copy below
	}()
	_, _ = io.Copy(ends.browser, ends.server)
}

// tunnelEnds are the two connections between which a tunnel copies.
type tunnelEnds struct {
	browser net.Conn
	server  net.Conn
}

// abort notes why a request failed, and hangs up, since any status would pass for the site's own. It does not return.
func (p *proxy) abort(r *http.Request, err error) {
	if r.Context().Err() == nil { // a request that the browser withdrew is no failure of its host
		p.mu.Lock()
		p.failures[r.URL.Hostname()] = err
		p.mu.Unlock()
	}
	panic(http.ErrAbortHandler)
}

// failureAt returns why a host could not be reached, or nil.
func (p *proxy) failureAt(host string) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.failures[host]
}

// failureCounts sums up the hosts that a page could not reach.
type failureCounts struct {
	refusedHosts int   // by the host policy
	silentHosts  int   // that gave no reply
	ours         error // any failure of our own machine or proxy
}

func (p *proxy) countFailures() failureCounts {
	p.mu.Lock()
	defer p.mu.Unlock()

	var counts failureCounts
	for _, err := range p.failures {
		switch {
		case errors.Is(err, fetch.ErrOurTrouble):
			counts.ours = err
		case errors.Is(err, fetch.ErrPolicy):
			counts.refusedHosts++
		default:
			counts.silentHosts++
		}
	}
	return counts
}

// Accept meters each connection of the browser's.
func (p *proxy) Accept() (net.Conn, error) {
	conn, err := p.Listener.Accept()
	if err != nil {
		return nil, err
	}

	open := p.open.Add(1)
	if open > maxConnections {
		p.cut.Store(true)
	}
	return &meteredConn{Conn: conn, proxy: p}, nil
}

// meteredConn counts what is written to the browser, and writes nothing more once a limit is reached.
type meteredConn struct {
	net.Conn
	proxy  *proxy
	closed sync.Once
}

func (c *meteredConn) Write(data []byte) (int, error) {
	if c.proxy.cut.Load() {
		return 0, errOverLimit
	}

	received := c.proxy.received.Add(int64(len(data)))
	if received > maxBytes {
		c.proxy.cut.Store(true)
	}
	return c.Conn.Write(data)
}

func (c *meteredConn) Close() error {
	c.closed.Do(func() { c.proxy.open.Add(-1) })
	return c.Conn.Close()
}
