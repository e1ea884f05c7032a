package fetch

import (
	"bufio"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"golang.org/x/net/proxy"
)

const addressesTried = 3

type resolver func(ctx context.Context, host string) ([]netip.Addr, error)

// resolve returns the addresses of a host that the policy allows, IPv4 first.
// Only these are dialled, so a name cannot change its answer between the check and the connection.
func (c *Client) resolve(ctx context.Context, host string) ([]netip.Addr, error) {
	found, err := c.lookUp(ctx, "ip", host)
	if err != nil {
		return nil, blameUsForExhaustion(err)
	}
	var allowed []netip.Addr
	for _, address := range found {
		if c.options.AllowPrivate || publicAddress(address) {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 {
		return nil, fmt.Errorf("%w: %s has a private or reserved address", ErrPolicy, host)
	}
	slices.SortFunc(allowed, netip.Addr.Compare)
	return allowed, nil
}

func (c *Client) dialDirect(ctx context.Context, hostPort string, resolve resolver) (conn net.Conn, err error) {
	host, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := resolve(ctx, host)
	if err != nil {
		return nil, err
	}
	if len(addresses) > addressesTried {
		// The last is IPv6 if any is, for a machine that has nothing else.
		addresses = append(addresses[:addressesTried-1:addressesTried-1], addresses[len(addresses)-1])
	}
	dialer := net.Dialer{Timeout: c.options.Limits.Timeout / time.Duration(len(addresses))}
	var first error
	for _, address := range addresses {
		if conn, err = dialer.DialContext(ctx, "tcp", net.JoinHostPort(address.String(), port)); err == nil {
			return conn, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, blameUsForExhaustion(first)
}

func blameUsForExhaustion(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
		return ourTrouble{fmt.Errorf("this machine has run out of open files; lower --concurrency: %w", err)}
	}
	return err
}

func (c *Client) dialProxy(ctx context.Context, hostPort string) (net.Conn, error) {
	// Half the time, so that a silent proxy is found out before the request's own timeout blames the site.
	dialer := net.Dialer{Timeout: c.options.Limits.Timeout / 2}
	conn, err := dialer.DialContext(ctx, "tcp", hostPort)
	if err != nil && ctx.Err() == nil {
		return nil, ourTrouble{fmt.Errorf("the proxy cannot be reached: %w", err)}
	}
	return conn, err
}

// proxyRefusal is the status with which the proxy declined to connect us to a host.
type proxyRefusal int

func (r proxyRefusal) Error() string {
	return fmt.Sprintf("the proxy could not connect: %d %s", int(r), http.StatusText(int(r)))
}

func tunnelError(status int) error {
	switch status {
	case http.StatusOK:
		return nil
	case http.StatusProxyAuthRequired:
		return ourTrouble{errors.New("the proxy asks for credentials, or refuses those in --proxy")}
	}
	return proxyRefusal(status)
}

// forwards reports whether the proxy sees a request, and so can answer it itself. It only tunnels any other.
func (c *Client) forwards(target *url.URL) bool {
	return c.options.Proxy != nil && !isSOCKS(c.options.Proxy) && target.Scheme == "http"
}

// mayBeProxysOwn reports whether a reply could be a proxy's way of saying that the host gave none.
func (c *Client) mayBeProxysOwn(target *url.URL, status int) bool {
	return c.forwards(target) && status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout
}

func isSOCKS(via *url.URL) bool { return via.Scheme != "http" && via.Scheme != "https" }

// Tunnel opens a TCP connection to host:port under the host policy, through the proxy if there is one.
func (c *Client) Tunnel(ctx context.Context, hostPort string) (net.Conn, error) {
	if err := c.permit(&url.URL{Scheme: "https", Host: hostPort}); err != nil {
		return nil, err
	}
	via := c.options.Proxy
	if via == nil {
		return c.dialDirect(ctx, hostPort, c.resolve)
	}
	if isSOCKS(via) {
		socks, err := proxy.FromURL(via, proxy.Direct)
		if err != nil {
			return nil, err
		}
		return socks.(proxy.ContextDialer).DialContext(ctx, "tcp", hostPort)
	}
	conn, err := c.dialProxy(ctx, hostAndPort(via))
	if err != nil {
		return nil, err
	}
	if via.Scheme == "https" {
		conn = tls.Client(conn, &tls.Config{ServerName: via.Hostname(), RootCAs: c.options.RootCAs})
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := connect(conn, via.User, hostPort); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

func connect(conn net.Conn, user *url.Userinfo, hostPort string) error {
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort, Header: http.Header{}}
	if user != nil {
		password, _ := user.Password()
		request.Header.Set("Proxy-Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user.Username()+":"+password)))
	}
	if err := request.Write(conn); err != nil {
		return err
	}
	// In HTTP and TLS the client speaks first, so this buffer cannot swallow any of the tunnel's bytes.
	response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
	if err != nil {
		return err
	}
	return tunnelError(response.StatusCode)
}

func hostAndPort(target *url.URL) string {
	return net.JoinHostPort(target.Hostname(), cmp.Or(target.Port(), defaultPorts[target.Scheme]))
}
