package fetch

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"

	"github.com/sitewave-project/sitewave/internal/host"
)

// contact reaches an origin by a new look-up and a new connection, and goes no further than it must to test a stage.
// A TLS handshake costs the host least. For a reply, or over plain http, it sends a HEAD request for robots.txt.
func (c *Client) contact(ctx context.Context, origin *url.URL, stage stage) (connected bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, c.options.Limits.Timeout)
	defer cancel()

	c.names.expire(host.ASCII(origin.Hostname()))
	if origin.Scheme == "https" && stage != stageReply {
		return c.handshake(ctx, origin)
	}
	return c.headRobots(ctx, origin)
}

func (c *Client) handshake(ctx context.Context, origin *url.URL) (connected bool, err error) {
	conn, err := c.Tunnel(ctx, hostAndPort(origin))
	if err != nil {
		return false, err
	}

	secure, err := c.startTLS(ctx, conn, origin.Hostname())
	if err == nil {
		_ = secure.Close()
	}
	return true, err
}

func (c *Client) headRobots(ctx context.Context, origin *url.URL) (connected bool, err error) {
	var gotConn atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { gotConn.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, origin.String()+"/robots.txt", nil)
	if err != nil {
		return false, err
	}
	request.Header.Set("User-Agent", c.options.UserAgent)

	response, err := c.Transport().RoundTrip(c.signed(request))
	if err != nil {
		return gotConn.Load(), err
	}
	defer response.Body.Close()

	if c.mayBeGatewayError(request.URL, response.StatusCode) {
		return true, fmt.Errorf("HTTP %d may be the proxy's own reply", response.StatusCode)
	}
	return true, nil
}
