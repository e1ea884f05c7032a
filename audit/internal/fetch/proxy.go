package fetch

import (
	"bufio"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"

	"golang.org/x/net/proxy"

	"github.com/sitewave-project/sitewave/internal/host"
)

// proxyFilter keeps the proxy's own replies from being recorded as a site's. The two
// can be confused only over plain http, which an HTTP proxy forwards and does not tunnel.
type proxyFilter struct {
	client      *Client
	answered    map[string]bool // the hosts whose replies were accepted
	lastRefusal proxyRefusal    // of a tunnel; the proxy is likely to refuse plain http with the same status
}

// noteError remembers the status with which the proxy refused a tunnel, if that is what the error is.
func (f *proxyFilter) noteError(err error) {
	if refused, ok := errors.AsType[proxyRefusal](err); ok {
		f.lastRefusal = refused
	}
}

// accept returns nil if a reply with this status is the host's, or else what the proxy meant by it.
func (f *proxyFilter) accept(request *http.Request, status int) error {
	if f.client.isForwarded(request.URL) {
		if err := f.checkForwarded(request, status); err != nil {
			return err
		}
	}
	f.answered[request.URL.Hostname()] = true
	return nil
}

func (f *proxyFilter) checkForwarded(request *http.Request, status int) error {
	name := request.URL.Hostname()
	if status == http.StatusProxyAuthRequired {
		return f.checkCredentials(request.Context(), name)
	}

	// A host that has answered before can be reached, so an error status is taken as its own.
	likeProxyError := f.client.mayBeGatewayError(request.URL, status) || status == int(f.lastRefusal)
	if likeProxyError && !f.answered[name] {
		return proxyRefusal(status)
	}
	return nil
}

// checkCredentials returns an error if the proxy refuses our credentials. A site can send
// 407 too, and must not end the crawl, so this sends a CONNECT, which only the proxy answers.
func (f *proxyFilter) checkCredentials(ctx context.Context, name string) error {
	conn, err := f.client.Tunnel(ctx, net.JoinHostPort(name, host.DefaultPort("https")))
	if errors.Is(err, ErrOurTrouble) {
		return err
	}
	if err == nil {
		_ = conn.Close()
	}
	return nil
}

// proxyRefusal is the status with which the proxy declined to connect us to a host.
type proxyRefusal int

func (r proxyRefusal) Error() string {
	return fmt.Sprintf("the proxy could not connect: %d %s", int(r), http.StatusText(int(r)))
}

// Is makes a gateway timeout a timeout, since the proxy does not know whether the host would have answered.
func (r proxyRefusal) Is(target error) bool {
	return r == http.StatusGatewayTimeout && target == context.DeadlineExceeded
}

// tunnelError returns the error that the status of a reply to CONNECT stands for, or nil.
func tunnelError(status int) error {
	switch status {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return ourError{cause: errors.New("the proxy asks for credentials, or refuses those in --proxy")}
	}
	return proxyRefusal(status)
}

// isForwarded reports whether the proxy reads a request for target, and so can answer it itself.
func (c *Client) isForwarded(target *url.URL) bool {
	return c.options.Proxy != nil && !isSOCKS(c.options.Proxy) && target.Scheme == "http"
}

// mayBeGatewayError reports whether a reply could be the proxy's way of saying that the host gave none.
func (c *Client) mayBeGatewayError(target *url.URL, status int) bool {
	return c.isForwarded(target) && status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func isSOCKS(proxyURL *url.URL) bool { return proxyURL.Scheme != "http" && proxyURL.Scheme != "https" }

// dialProxy connects to the proxy itself, so a failure is ours.
func (c *Client) dialProxy(ctx context.Context, hostPort string) (net.Conn, error) {
	// It gets half the time, so that a silent proxy is found out before the request's own timeout blames the site.
	conn, err := c.dial(ctx, hostPort, c.options.Limits.Timeout/2)
	if err != nil && ctx.Err() == nil {
		return nil, ourError{cause: fmt.Errorf("the proxy cannot be reached: %w", err)}
	}
	return conn, err
}

// dialHTTPProxy connects to an http or https proxy.
func (c *Client) dialHTTPProxy(ctx context.Context) (net.Conn, error) {
	proxyURL := c.options.Proxy
	conn, err := c.dialProxy(ctx, hostAndPort(proxyURL))
	if err != nil || proxyURL.Scheme != "https" {
		return conn, err
	}

	conn, err = c.startTLS(ctx, conn, proxyURL.Hostname())
	if errors.As(err, new(tlsError)) {
		return nil, ourError{cause: fmt.Errorf("no secure connection could be made to the proxy: %w", err)}
	}
	return conn, err
}

// proxyDialer lets the SOCKS library reach the proxy through [Client.dialProxy].
type proxyDialer struct{ client *Client }

func (d proxyDialer) Dial(network, hostPort string) (net.Conn, error) {
	return d.DialContext(context.Background(), network, hostPort)
}

func (d proxyDialer) DialContext(ctx context.Context, _, hostPort string) (net.Conn, error) {
	return d.client.dialProxy(ctx, hostPort)
}

func (c *Client) tunnelThroughSOCKS(ctx context.Context, hostPort string) (net.Conn, error) {
	socks, err := proxy.FromURL(c.options.Proxy, proxyDialer{client: c})
	if err != nil {
		return nil, err
	}
	return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", hostPort)
}

func (c *Client) tunnelThroughHTTP(ctx context.Context, hostPort string) (net.Conn, error) {
	conn, err := c.dialHTTPProxy(ctx)
	if err != nil {
		return nil, err
	}

	// Closing the connection is the only way to interrupt the exchange below.
	stopWatching := context.AfterFunc(ctx, func() { _ = conn.Close() })
	defer stopWatching()

	if err := sendConnect(conn, c.options.Proxy.User, hostPort); err != nil {
		_ = conn.Close()
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		return nil, err
	}
	return conn, nil
}

// sendConnect asks an HTTP proxy to turn the connection into a tunnel to hostPort.
func sendConnect(conn net.Conn, user *url.Userinfo, hostPort string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		credentials := base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
		request.Header.Set("Proxy-Authorization", "Basic "+credentials)
	}
	lenient := newLenientConn(conn)
	lenient.expectReply()
	if err := request.Write(conn); err != nil {
		return err
	}

	// In HTTP and TLS the client speaks first, so these buffers cannot swallow any of the tunnel's bytes.
	response, err := http.ReadResponse(bufio.NewReader(lenient), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	return tunnelError(response.StatusCode)
}
