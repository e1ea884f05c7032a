package host

import (
	"net/netip"
	"strconv"
	"strings"
)

const localhost = "localhost"

// Host is a valid host as a user may list it.
type Host struct {
	Name string // in lower-case ASCII; an IPv6 address is in brackets
	Port string // empty when none was given
}

// Parse reads a name or an IP address, with or without a port. It refuses what cannot be a site's host,
// such as a number, or a single word with no port.
func Parse(text string) (parsed Host, ok bool) {
	name, port, ok := cutPort(text)
	if !ok {
		return Host{}, false
	}
	if strings.HasPrefix(name, "[") {
		name, ok = parseIPv6(name)
		return Host{Name: name, Port: port}, ok
	}
	name = Normal(name)
	return Host{Name: name, Port: port}, isSiteName(name, port != "")
}

// String returns the name with any port.
func (h Host) String() string {
	if h.Port == "" {
		return h.Name
	}
	return h.Name + ":" + h.Port
}

// For returns the host without its port if that is the scheme's own.
func (h Host) For(scheme string) Host {
	if h.Port == DefaultPort(scheme) {
		h.Port = ""
	}
	return h
}

// Key returns the name that a site goes by in runs and datasets: its host without "www.".
// "www.com" keeps it, since that is a site of its own.
func (h Host) Key() string {
	key := h.String()
	for strings.HasPrefix(key, www) && strings.Count(key, ".") > 1 {
		key = WithoutWWW(key)
	}
	return key
}

// IsDomain reports whether the name is a domain, and not an IP address or "localhost".
func (h Host) IsDomain() bool {
	return h.Name != localhost && !isIP(strings.Trim(h.Name, "[]"))
}

func cutPort(text string) (name, port string, ok bool) {
	colon := strings.LastIndexByte(text, ':')
	if colon < 0 || strings.HasSuffix(text, "]") {
		return text, "", true
	}
	number, err := strconv.ParseUint(text[colon+1:], 10, 16)
	if err != nil || number == 0 {
		return "", "", false
	}
	return text[:colon], strconv.FormatUint(number, 10), true
}

func parseIPv6(bracketed string) (normal string, ok bool) {
	inner, closed := strings.CutSuffix(bracketed[1:], "]")
	ip, err := netip.ParseAddr(inner)
	if !closed || err != nil || !ip.Is6() || ip.Zone() != "" {
		return "", false
	}
	return "[" + ip.String() + "]", true
}

func isSiteName(name string, hasPort bool) bool {
	if len(name) > longestName || strings.ContainsFunc(name, isNotNameCharacter) {
		return false
	}
	labels := strings.Split(name, ".")
	for _, label := range labels {
		if label == "" || len(label) > longestLabel {
			return false
		}
	}
	// A top-level domain begins with a letter, so "3.5" is no domain.
	last := labels[len(labels)-1]
	if last[0] < 'a' {
		return isIP(name)
	}
	hasTopLevelDomain := len(labels) > 1 && len(last) > 1
	return hasTopLevelDomain || hasPort || name == localhost
}
