package fetch

import (
	"context"
	"errors"
	"net/netip"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// The policy is tested as a pure function: none of these hosts is looked up or dialled.
func TestPublicHost(t *testing.T) {
	public := []string{
		"example.org", "WWW.Example.ORG.", "münchen.de", "under_score.example.org", "1.example.org", "93.184.215.14",
		"100.63.255.255", "100.128.0.0", "172.32.0.1", "2606:2800:21f::1", "::ffff:93.184.215.14", "64:ff9b::5db8:d70e",
	}
	forbidden := []string{
		// Reserved names.
		"", "localhost", "LOCALHOST.", "app.localhost", "intranet", "printer.local", "db.internal",
		"a.test", "a.example", "a.invalid", "a.onion", "r.home.arpa",
		// Loopback, in many spellings. The last is padded with soft hyphens, which IDNA drops.
		"127.0.0.1", "127.0.0.1.", "127.1", "2130706433", "0x7f.0x1", "0177.0.0.1", "１２７.０.０.１",
		"127.0.0.1" + strings.Repeat("\u00ad", 600),
		// Private and special-purpose IPv4.
		"0.0.0.0", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.169.254", "100.64.0.1", "192.0.0.8", "192.0.2.1",
		"198.19.0.1", "198.51.100.1", "203.0.113.1", "224.0.0.1", "240.0.0.1", "255.255.255.255",
		// The same for IPv6, and IPv6 addresses that hold a private IPv4 one.
		"::", "::1", "fe80::1", "fe80::1%eth0", "fc00::1", "fec0::1", "ff02::1", "2001::1", "2001:db8::1",
		"::ffff:10.0.0.1", "::10.0.0.1", "64:ff9b::a00:1", "2002:a00:1::",
	}

	for _, name := range public {
		if !isPublicHost(name) {
			t.Errorf("%.40q is refused", name)
		}
	}
	for _, name := range forbidden {
		if isPublicHost(name) {
			t.Errorf("%.40q is allowed", name)
		}
	}
}

func TestANameThatResolvesToLoopbackIsNeverDialled(t *testing.T) {
	site := serve(t, nil)
	client := newClient(func(o *Options) {
		o.AllowPrivate = false
		o.AssumeOnline = true
	})
	client.names.resolver = func(context.Context, string, string) ([]netip.Addr, error) {
		return []netip.Addr{netip.MustParseAddr("127.0.0.1")}, nil
	}
	hostPort := strings.Replace(site.Listener.Addr().String(), "127.0.0.1", "example.org", 1)

	fetch := get(open(t, client), "http://"+hostPort+"/")
	if fetch.Failure != finding.Policy {
		t.Errorf("got %q", fetch.Failure)
	}
	if _, err := client.Tunnel(t.Context(), hostPort); !errors.Is(err, ErrPolicy) {
		t.Errorf("a tunnel gave %v", err)
	}
	if len(site.paths()) > 0 {
		t.Errorf("requested %q", site.paths())
	}
}
