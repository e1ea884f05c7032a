package host

import (
	"net/url"
	"strings"
)

// DefaultPort returns the port of http or https, and "" for any other scheme.
func DefaultPort(scheme string) string {
	switch scheme {
	case "http":
		return "80"
	case "https":
		return "443"
	}
	return ""
}

// Origin returns a URL's scheme, host and port, in one spelling.
func Origin(u *url.URL) string {
	name := Normal(u.Hostname())
	if strings.Contains(name, ":") {
		name = "[" + name + "]"
	}
	port := u.Port()
	if port == "" || port == DefaultPort(u.Scheme) {
		return u.Scheme + "://" + name
	}
	return u.Scheme + "://" + name + ":" + port
}

// Equal reports whether two hosts are the same but for case and for a port of 80 or 443.
func Equal(host, other string) bool {
	return strings.EqualFold(withOwnPort(split(host)), withOwnPort(split(other)))
}

// withOwnPort adds a port to a name unless the port is absent, or that of http or https.
func withOwnPort(name, port string) string {
	if port == "" || port == DefaultPort("http") || port == DefaultPort("https") {
		return name
	}
	return name + ":" + port
}
