package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"syscall"
	"time"

	"github.com/sitewave-project/sitewave/internal/host"
)

// addressesTried is how many of a host's IP addresses are dialled before it counts as unreachable.
const addressesTried = 3

// Resolver looks a name up, as [net.Resolver.LookupNetIP] does.
type Resolver func(ctx context.Context, network, name string) ([]netip.Addr, error)

// Dialer opens a connection, as [net.Dialer.DialContext] does.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// resolver returns the addresses at which a host may be dialled. There is at least one, or an error.
type resolver func(ctx context.Context, name string) ([]netip.Addr, error)

// resolve returns the addresses of a host that the policy allows, in order.
// Only these are dialled, so a name cannot change its answer between the check and the connection.
func (c *Client) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	if cached := c.names.cached(name); cached != nil {
		return c.allowedAddresses(name, cached)
	}

	began := time.Now()
	found, err := c.names.lookUp(ctx, name)
	if err != nil {
		return nil, err
	}
	allowed, err := c.allowedAddresses(name, found)
	if err == nil {
		c.connectivity.noteSuccess(began, stageLookup)
	}
	return allowed, err
}

func (c *Client) allowedAddresses(name string, found []netip.Addr) ([]netip.Addr, error) {
	var allowed []netip.Addr
	for _, address := range found {
		if c.options.AllowPrivate || isPublicAddress(address) {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 {
		return nil, privateAddressError{name: name, address: slices.MinFunc(found, netip.Addr.Compare).Unmap()}
	}

	slices.SortFunc(allowed, netip.Addr.Compare)
	return allowed, nil
}

// Tunnel opens a TCP connection to host:port under the host policy, through the proxy if there is one.
func (c *Client) Tunnel(ctx context.Context, hostPort string) (net.Conn, error) {
	if err := c.checkPolicy(&url.URL{Scheme: "https", Host: hostPort}); err != nil {
		return nil, err
	}
	return c.dialHost(ctx, hostPort, c.resolve)
}

// dialHost opens a TCP connection to host:port, through the proxy if there is one.
func (c *Client) dialHost(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error) {
	switch {
	case c.options.Proxy == nil:
		return c.dialDirect(ctx, hostPort, resolve)
	case isSOCKS(c.options.Proxy):
		return c.tunnelThroughSOCKS(ctx, hostPort)
	default:
		return c.tunnelThroughHTTP(ctx, hostPort)
	}
}

// dialDirect connects to a host. It looks up the IPv6 addresses of a host that has both kinds only if IPv4 fails at once.
func (c *Client) dialDirect(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error) {
	name, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := resolve(ctx, name)
	if err != nil {
		return nil, err
	}

	conn, err := c.dialInTurn(ctx, addresses, port)
	mayHaveIPv6Too := addresses[0].Is4() && addresses[0].String() != name
	if err == nil || !mayHaveIPv6Too || isTimeout(err) || ctx.Err() != nil {
		return conn, err
	}
	if conn := c.dialIPv6(ctx, name, port); conn != nil {
		return conn, nil
	}
	return nil, err
}

// dialIPv6 is for a machine that has nothing else. It returns nil if it makes no connection.
func (c *Client) dialIPv6(ctx context.Context, name, port string) net.Conn {
	found, err := c.names.query(ctx, ipv6, name)
	if err != nil {
		return nil
	}
	addresses, err := c.allowedAddresses(name, found)
	if err != nil {
		return nil
	}
	conn, _ := c.dialInTurn(ctx, addresses, port)
	return conn
}

// dialInTurn tries a host's first few addresses, which share the timeout. If all fail, it returns the first one's error.
func (c *Client) dialInTurn(ctx context.Context, addresses []netip.Addr, port string) (net.Conn, error) {
	addresses = addresses[:min(len(addresses), addressesTried)]
	timeout := c.options.Limits.Timeout / time.Duration(len(addresses))
	var firstErr error
	for _, address := range addresses {
		conn, err := c.dial(ctx, net.JoinHostPort(address.String(), port), timeout)
		if err == nil {
			return conn, nil
		}
		if firstErr == nil {
			firstErr = err
		}
	}
	return nil, markIfOutOfFiles(firstErr)
}

func (c *Client) dial(ctx context.Context, hostPort string, timeout time.Duration) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	return c.options.Dialer(ctx, "tcp", hostPort)
}

func isOutOfFiles(err error) bool {
	return errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE)
}

// markIfOutOfFiles marks an error as ours if this machine has no file descriptor left.
func markIfOutOfFiles(err error) error {
	if isOutOfFiles(err) {
		return ourError{cause: fmt.Errorf("this machine has run out of open files; lower --concurrency: %w", err)}
	}
	return err
}

// hostAndPort returns the address to dial for an http or https URL.
func hostAndPort(target *url.URL) string {
	port := target.Port()
	if port == "" {
		port = host.DefaultPort(target.Scheme)
	}
	return net.JoinHostPort(target.Hostname(), port)
}
