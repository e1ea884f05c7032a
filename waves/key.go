package waves

import (
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/table"
)

// Key returns the name that a site goes by in runs and datasets: its lower-case host
// in ASCII form, without a leading "www.", and with a port unless that is its scheme's own.
func Key(domainOrURL string) (string, error) {
	address, err := parseAddress(domainOrURL)
	if err != nil {
		return "", badinput.Errorf("%w", err)
	}
	return address.key(), nil
}

// address is a domain or a URL, as far as it names a site.
type address struct {
	scheme  string // "" when none was given
	host    string // with any port
	literal bool   // it has a port or an IP address, so there is no telling the scheme from the rest
	hasPath bool
}

func (a address) String() string {
	if a.scheme == "" {
		return a.host
	}
	return a.scheme + "://" + a.host
}

func (a address) key() string {
	key := a.host
	for strings.HasPrefix(key, "www.") && strings.Count(key, ".") > 1 { // www.com is a site of its own
		key = key[len("www."):]
	}
	return key
}

func parseAddress(text string) (address, error) {
	var a address
	text = table.Trim(text)
	authority := text
	if scheme, rest, ok := strings.Cut(text, "://"); ok && !strings.ContainsAny(scheme, "/?#") {
		a.scheme, authority = strings.ToLower(scheme), rest
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		a.hasPath, authority = authority[end:] != "/", authority[:end]
	}
	if strings.Contains(authority, "@") { // not quoted: it may hold a password
		return a, errors.New("an e-mail address, or a URL with a login, is not a domain")
	}
	host, port, portOK := splitPort(authority)
	host, isIP, hostOK := normalHost(host, port != "")
	if !portOK || !hostOK || a.scheme != "" && a.scheme != "http" && a.scheme != "https" {
		return a, fmt.Errorf("%s is not a domain or an http(s) URL", quote(text))
	}
	if a.host, a.literal = host, isIP; port != "" && a.scheme+port != "http80" && a.scheme+port != "https443" {
		a.host, a.literal = host+":"+port, true
	}
	return a, nil
}

func splitPort(authority string) (host, port string, ok bool) {
	colon := strings.LastIndexByte(authority, ':')
	if colon < 0 || strings.HasSuffix(authority, "]") {
		return authority, "", true
	}
	number, err := strconv.ParseUint(authority[colon+1:], 10, 16)
	return authority[:colon], strconv.FormatUint(number, 10), err == nil && number > 0
}

// hostProfile is that of browsers, which let underscores and hyphens stand anywhere.
var hostProfile = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

func normalHost(host string, hasPort bool) (normal string, isIP, ok bool) {
	if inner, bracketed := strings.CutPrefix(host, "["); bracketed {
		ip, err := netip.ParseAddr(strings.TrimSuffix(inner, "]"))
		return "[" + ip.String() + "]", true, err == nil && ip.Is6() && ip.Zone() == "" && strings.HasSuffix(inner, "]")
	}
	const maxHost, maxLabel = 253, 63
	if len(host) <= utf8.UTFMax*maxHost && strings.ContainsFunc(host, func(r rune) bool { return r >= utf8.RuneSelf }) {
		ascii, err := hostProfile.ToASCII(host)
		if err != nil || !utf8.ValidString(host) {
			return "", false, false
		}
		host = ascii
	}
	host = strings.TrimSuffix(strings.ToLower(host), ".")
	var last string
	for last = range strings.SplitSeq(host, ".") {
		if last == "" || len(last) > maxLabel || strings.ContainsFunc(last, outsideHost) {
			return "", false, false
		}
	}
	if last[0] < 'a' { // no top-level domain begins with a digit, so "3.5" is no domain
		_, err := netip.ParseAddr(host)
		return host, true, err == nil
	}
	dotted := last != host && len(last) > 1
	return host, host == "localhost", len(host) <= maxHost && (dotted || hasPort || host == "localhost")
}

func outsideHost(r rune) bool {
	return (r < 'a' || r > 'z') && (r < '0' || r > '9') && r != '-' && r != '_'
}
