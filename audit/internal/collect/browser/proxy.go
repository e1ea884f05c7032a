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

// proxy carries one page's traffic, and counts it.
type proxy struct {
	net.Listener
	ctx     context.Context
	close   context.CancelFunc
	network Network
	relay   *relay // nil while Chromium checks certificates itself
	forward *httputil.ReverseProxy

	received atomic.Int64
	open     atomic.Int64
	cut      atomic.Bool // a limit was reached; nothing more gets through

	mu       sync.Mutex
	failures map[string]error // the last, by host
}

func startProxy(ctx context.Context, network Network, relay *relay) (*proxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	p := &proxy{Listener: listener, network: network, relay: relay, failures: map[string]error{}}
	p.ctx, p.close = context.WithCancel(ctx)
	silent := log.New(io.Discard, "", 0)
	p.forward = &httputil.ReverseProxy{
		Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery }, // as it is, even with semicolons
		Transport: network.Transport(), FlushInterval: -1, ErrorLog: silent,
		ErrorHandler: func(_ http.ResponseWriter, r *http.Request, err error) { p.refuse(r, err) },
	}
	server := &http.Server{Handler: p, ErrorLog: silent, BaseContext: func(net.Listener) context.Context { return p.ctx }}
	context.AfterFunc(p.ctx, func() { _ = server.Close() })
	go func() { _ = server.Serve(p) }() // until the context ends
	return p, nil
}

func (p *proxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case p.cut.Load():
		panic(http.ErrAbortHandler)
	case r.Method == http.MethodConnect:
		p.tunnel(w, r)
	default:
		p.forward.ServeHTTP(w, r)
	}
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	upstream, err := p.network.Tunnel(r.Context(), r.Host)
	if err != nil {
		p.refuse(r, err)
	}
	defer upstream.Close()
	browser, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	defer context.AfterFunc(p.ctx, func() { _, _ = upstream.Close(), browser.Close() })()
	if _, err := io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n"); err != nil {
		return
	}
	client := bufferedConn{browser, buffered.Reader}
	near, far := net.Conn(client), upstream
	if p.relay != nil {
		if near, far, err = p.relay.open(p.ctx, r.URL.Hostname(), client, upstream); err != nil {
			return // Chromium sees a failed handshake, as it would for a certificate that it refused
		}
	}
	// Either side's end, for whatever reason, ends the tunnel.
	go func() {
		_, _ = io.Copy(far, near)
		_ = upstream.Close()
	}()
	_, _ = io.Copy(near, far)
}

// refuse notes why a request failed and hangs up: any status would pass for the site's own.
func (p *proxy) refuse(r *http.Request, err error) {
	if r.Context().Err() == nil {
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

// tally counts the hosts that failed, and returns any failure that was ours.
func (p *proxy) tally() (refused, silent int, ours error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, err := range p.failures {
		switch {
		case errors.Is(err, fetch.ErrOurTrouble):
			ours = err
		case errors.Is(err, fetch.ErrPolicy):
			refused++
		default:
			silent++
		}
	}
	return refused, silent, ours
}

// Accept meters each connection of the browser's.
func (p *proxy) Accept() (net.Conn, error) {
	conn, err := p.Listener.Accept()
	if err != nil {
		return nil, err
	}
	if p.open.Add(1) > maxConnections {
		p.cut.Store(true)
	}
	return &meteredConn{Conn: conn, proxy: p}, nil
}

type meteredConn struct {
	net.Conn
	proxy  *proxy
	closed sync.Once
}

func (c *meteredConn) Write(data []byte) (int, error) {
	if c.proxy.cut.Load() {
		return 0, errOverLimit
	}
	if c.proxy.received.Add(int64(len(data))) > maxBytes {
		c.proxy.cut.Store(true)
	}
	return c.Conn.Write(data)
}

func (c *meteredConn) Close() error {
	c.closed.Do(func() { c.proxy.open.Add(-1) })
	return c.Conn.Close()
}
