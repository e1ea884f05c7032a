package fetch

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"slices"
	"sync"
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

// resolve returns the addresses of a host that the policy allows, IPv4 first.
// Only these are dialled, so a name cannot change its answer between the check and the connection.
func (c *Client) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	found, err := c.options.Resolver(ctx, "ip", name)
	if err != nil {
		return nil, markIfOutOfFiles(err)
	}

	var allowed []netip.Addr
	for _, address := range found {
		if c.options.AllowPrivate || isPublicAddress(address) {
			allowed = append(allowed, address.Unmap())
		}
	}
	if len(allowed) == 0 {
		return nil, fmt.Errorf("%w: %s has a private or reserved address", ErrPolicy, name)
	}

	slices.SortFunc(allowed, netip.Addr.Compare)
	return allowed, nil
}

// nameCache looks each of a visit's hosts up once, so that the address which is dialled is the one
// that the site's slot is on. It is safe for concurrent use: the transport dials on goroutines of its own.
type nameCache struct {
	lookUp resolver
	known  sync.Map // from a name to its []netip.Addr
}

func (n *nameCache) resolve(ctx context.Context, name string) ([]netip.Addr, error) {
	if known, ok := n.known.Load(name); ok {
		return known.([]netip.Addr), nil
	}

	addresses, err := n.lookUp(ctx, name)
	if err != nil {
		return nil, err
	}
	n.known.Store(name, addresses)
	return addresses, nil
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

// dialDirect tries a host's addresses in turn, which share the timeout. If all fail, it returns the first one's error.
func (c *Client) dialDirect(ctx context.Context, hostPort string, resolve resolver) (net.Conn, error) {
	name, port, err := net.SplitHostPort(hostPort)
	if err != nil {
		return nil, err
	}
	addresses, err := resolve(ctx, name)
	if err != nil {
		return nil, err
	}

	if len(addresses) > addressesTried {
		// The last is kept because it is IPv6 if any is, and this machine may have nothing else.
		last := addresses[len(addresses)-1]
		addresses = append(slices.Clone(addresses[:addressesTried-1]), last)
	}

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

// markIfOutOfFiles marks an error as ours if this machine has no file descriptor left.
func markIfOutOfFiles(err error) error {
	if errors.Is(err, syscall.EMFILE) || errors.Is(err, syscall.ENFILE) {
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
