package fetch

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
)

// transport speaks only HTTP/1.1, which a WARC file can hold, and reads replies as leniently as a browser.
//
// It sets up TLS and tunnels itself and gives net/http the finished connection, since a reply can be rewritten only after it is decrypted.
type transport struct{ *http.Transport }

func (c *Client) newTransport(resolve resolver) transport {
	return transport{Transport: &http.Transport{
		Proxy: func(request *http.Request) (*url.URL, error) {
			if isResend(request) {
				return nil, errClosedWithoutReply
			}
			return c.forwardingProxy(request), nil
		},
		DialContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			return c.dialLenient(ctx, hostPort, resolve, c.dialPlain)
		},
		DialTLSContext: func(ctx context.Context, _, hostPort string) (net.Conn, error) {
			return c.dialLenient(ctx, hostPort, resolve, c.dialSecure)
		},
		DisableCompression:     true,
		MaxResponseHeaderBytes: 2 * headerBytes, // the connection applies the limit, and rewriting can lengthen a head
	}}
}

// RoundTrip sends a request, having told its connection that a reply comes next.
func (t transport) RoundTrip(request *http.Request) (*http.Response, error) {
	var hadConnection atomic.Bool
	ctx := context.WithValue(request.Context(), hadConnectionKey{}, &hadConnection)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotConn: func(info httptrace.GotConnInfo) {
			hadConnection.Store(true)
			info.Conn.(*lenientConn).expectReply()
		},
	})
	return t.Transport.RoundTrip(request.WithContext(ctx))
}

var errClosedWithoutReply = errors.New("the connection was closed with no reply")

type hadConnectionKey struct{}

// isResend reports whether net/http is about to send a request again, as it does when a reused connection is closed.
// That would be neither paced nor counted. It asks for the proxy before each try, which is the one place to stop it.
func isResend(request *http.Request) bool {
	return request.Context().Value(hadConnectionKey{}).(*atomic.Bool).Load()
}

// forwardingProxy returns the proxy that is to read a request and forward it, or nil.
// It is given as plain http whatever it is, because [Client.dialPlain] sets up any TLS with it.
func (c *Client) forwardingProxy(request *http.Request) *url.URL {
	if !c.isForwarded(request.URL) {
		return nil
	}
	return &url.URL{Scheme: "http", User: c.options.Proxy.User, Host: hostAndPort(c.options.Proxy)}
}

type dialFunc func(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error)

// dialLenient makes a connection for net/http. It sets a timeout, because net/http lets a dial outlive its request.
func (c *Client) dialLenient(ctx context.Context, hostPort string, resolve resolver, dial dialFunc) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Limits.Timeout)
	defer cancel()

	conn, err := dial(ctx, hostPort, resolve)
	if err != nil {
		return nil, err
	}
	return newLenientConn(conn), nil
}

// dialPlain makes the connection for a request over plain http: to the proxy that forwards it, or else to the host.
func (c *Client) dialPlain(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error) {
	if c.options.Proxy != nil && !isSOCKS(c.options.Proxy) {
		return c.dialHTTPProxy(ctx)
	}
	return c.dialHost(ctx, hostPort, resolve)
}

// dialSecure makes the connection for a request over https.
func (c *Client) dialSecure(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error) {
	name, _, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	conn, err := c.dialHost(ctx, hostPort, resolve)
	if err != nil {
		return nil, err
	}

	if trace := httptrace.ContextClientTrace(ctx); trace != nil && trace.TLSHandshakeStart != nil {
		trace.TLSHandshakeStart()
	}
	return c.startTLS(ctx, conn, name)
}
