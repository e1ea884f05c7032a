package fetch

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"
)

// ErrPolicy marks an address that the host policy refuses.
var ErrPolicy = errors.New("refused by the host policy")

// reservedRanges are IANA's special-purpose blocks that netip does not already know as private or local.
var reservedRanges = []netip.Prefix{
	netip.MustParsePrefix("0.0.0.0/8"),
	netip.MustParsePrefix("100.64.0.0/10"),
	netip.MustParsePrefix("192.0.0.0/24"),
	netip.MustParsePrefix("192.0.2.0/24"),
	netip.MustParsePrefix("192.88.99.0/24"),
	netip.MustParsePrefix("198.18.0.0/15"),
	netip.MustParsePrefix("198.51.100.0/24"),
	netip.MustParsePrefix("203.0.113.0/24"),
	netip.MustParsePrefix("240.0.0.0/4"),
	netip.MustParsePrefix("2001::/23"),
	netip.MustParsePrefix("2001:db8::/32"),
	netip.MustParsePrefix("2002::/16"),
	netip.MustParsePrefix("3fff::/20"),
}

var (
	globalIPv6 = netip.MustParsePrefix("2000::/3")
	nat64      = netip.MustParsePrefix("64:ff9b::/96")
)

var reservedTLDs = []string{"alt", "arpa", "corp", "example", "home", "internal", "invalid", "lan", "local", "localdomain", "localhost", "onion", "test"}

// numericLabel ends the spellings of an IPv4 address, such as 0x7f.1, that netip rejects and resolvers accept.
var numericLabel = regexp.MustCompile(`^(\d+|0x[0-9a-f]*)$`)

func publicAddress(address netip.Addr) bool {
	address = address.Unmap()
	if nat64.Contains(address) {
		bytes := address.As16()
		address = netip.AddrFrom4([4]byte(bytes[12:]))
	}
	if !address.IsGlobalUnicast() || address.IsPrivate() || address.Is6() && !globalIPv6.Contains(address) {
		return false
	}
	return !slices.ContainsFunc(reservedRanges, func(block netip.Prefix) bool { return block.Contains(address) })
}

// publicHost judges a literal address or a name, without looking the name up.
func publicHost(host string) bool {
	host = strings.TrimRight(asciiHost(host), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return publicAddress(address)
	}
	dot := strings.LastIndexByte(host, '.')
	tld := host[dot+1:]
	return dot > 0 && !slices.Contains(reservedTLDs, tld) && !numericLabel.MatchString(tld)
}

// asciiHost spells a host as it will be dialled. Names that IDNA rejects, such as those with an underscore, are dialled as they are.
func asciiHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		return ascii
	}
	return strings.ToLower(host)
}

// permit judges all that can be told from a URL. The addresses behind a name are judged when it is resolved.
func (c *Client) permit(target *url.URL) error {
	if target.Scheme != "http" && target.Scheme != "https" || target.Hostname() == "" {
		return fmt.Errorf("%w: not a web address", ErrPolicy)
	}
	if !c.options.AllowPrivate && !publicHost(target.Hostname()) {
		return fmt.Errorf("%w: %s is private or reserved", ErrPolicy, target.Hostname())
	}
	return nil
}

// Origin returns a URL's scheme, host and port, in one spelling.
func Origin(target *url.URL) string {
	host := strings.TrimSuffix(asciiHost(target.Hostname()), ".")
	if strings.Contains(host, ":") {
		host = "[" + host + "]"
	}
	if port := target.Port(); port != "" && port != defaultPorts[target.Scheme] {
		host += ":" + port
	}
	return target.Scheme + "://" + host
}

var defaultPorts = map[string]string{"http": "80", "https": "443", "socks5": "1080", "socks5h": "1080"}
