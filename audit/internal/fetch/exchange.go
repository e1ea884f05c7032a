package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// noConnection is a failure that came before a connection stood.
type noConnection struct{ error }

func (e noConnection) Unwrap() error { return e.error }

// exchange sends one request and records its reply. When the body breaks off, it returns both what came and the error.
func (s *Session) exchange(request *http.Request) (*evidence.Exchange, error) {
	limits := s.client.options.Limits
	hop := &evidence.Exchange{
		ID: evidence.NewID(), Method: request.Method, URL: request.URL.String(), Started: time.Now(),
		Limit: min(cmp.Or(s.current.Limit, limits.BodyBytes), limits.BodyBytes), RequestHeader: request.Header, RequestBody: s.current.Post,
	}
	ctx, cancel := context.WithTimeoutCause(s.ctx, limits.Timeout, fmt.Errorf("no whole reply within %v: %w", limits.Timeout, context.DeadlineExceeded))
	defer cancel()
	var connected, firstByte atomic.Int64 // times since the start, set on the transport's goroutines
	request = request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn:              func(httptrace.GotConnInfo) { connected.Store(max(1, int64(time.Since(hop.Started)))) },
		GotFirstResponseByte: func() { firstByte.Store(int64(time.Since(hop.Started))) },
	}))
	if hop.RequestBody != nil {
		request.Body = io.NopCloser(bytes.NewReader(hop.RequestBody)) // afresh, for a retry
	}

	response, err := s.transport.RoundTrip(request)
	if err != nil {
		errors.As(err, &s.refusal)
		if err = withoutOurAddress(err); connected.Load() == 0 {
			err = noConnection{err}
		}
		return nil, err
	}
	defer response.Body.Close()
	if err := s.fromProxy(request, response.StatusCode); err != nil {
		return nil, noConnection{err}
	}
	s.heard[request.URL.Hostname()] = true
	s.client.watch.heardFrom(s.visit.Entry.Key, Origin(request.URL))

	hop.Status, hop.Header = response.StatusCode, response.Header
	hop.TTFB = time.Duration(max(0, firstByte.Load()-connected.Load()))
	err = readBody(hop, response, s.current.Until)
	hop.Elapsed = time.Since(hop.Started)
	if err == nil && ctx.Err() == nil { // a server may end its body cleanly on seeing us hang up
		return hop, nil
	}
	hop.Truncated = evidence.CutByDisconnect
	if ctx.Err() != nil {
		hop.Truncated, err = evidence.CutAtTime, context.Cause(ctx)
	}
	if hop.Status/100 == 3 && hop.Header.Get("Location") != "" {
		return hop, nil // a redirect needs no body
	}
	return hop, withoutOurAddress(err)
}

// fromProxy returns an error when a reply to plain http is the proxy's own, and not the site's.
func (s *Session) fromProxy(request *http.Request, status int) error {
	gatewayError := s.client.mayBeProxysOwn(request.URL, status)
	switch {
	case !s.client.forwards(request.URL):
	case status == http.StatusProxyAuthRequired:
		// A site can say so too, and must not end the crawl. Only the proxy answers a CONNECT.
		conn, err := s.client.Tunnel(request.Context(), net.JoinHostPort(request.URL.Hostname(), defaultPorts["https"]))
		if err == nil {
			_ = conn.Close()
		} else if errors.Is(err, ErrOurTrouble) {
			return err
		}
	case !s.heard[request.URL.Hostname()] && (gatewayError || status == int(s.refusal)):
		return proxyRefusal(status)
	case gatewayError:
		s.Doubt() // the proxy may have lost its own network
	}
	return nil
}

var bodyBuffers = sync.Pool{New: func() any { return new([]byte) }}

// readBody reads up to the exchange's limit.
func readBody(hop *evidence.Exchange, response *http.Response, until func([]byte) bool) error {
	// Few replies give their length, so the body grows in a shared buffer and is copied once.
	buffer := bodyBuffers.Get().(*[]byte)
	body := (*buffer)[:0]
	defer func() {
		hop.Body, *buffer = bytes.Clone(body), body
		bodyBuffers.Put(buffer)
	}()
	for {
		if len(body) == cap(body) {
			body = slices.Grow(body, max(len(body), 32<<10))
		}
		n, err := response.Body.Read(body[len(body):cap(body)])
		body = body[:len(body)+n]
		switch {
		case int64(len(body)) > hop.Limit:
			body, hop.Truncated = body[:hop.Limit], evidence.CutAtLength
			return nil
		case errors.Is(err, io.EOF), until != nil && n > 0 && until(body):
			return nil
		case err != nil:
			return err
		}
	}
}

// withoutOurAddress keeps this machine's address and resolver out of the evidence.
func withoutOurAddress(err error) error {
	var lookup *net.DNSError
	var operation *net.OpError
	switch {
	case errors.Is(err, ErrOurTrouble):
		return err
	case errors.As(err, &lookup):
		return &net.DNSError{Err: lookup.Err, Name: lookup.Name, IsTimeout: lookup.IsTimeout}
	case errors.As(err, &operation):
		return operation.Err
	}
	return err
}
