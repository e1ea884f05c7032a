// Package host spells and compares host names. It is the one place that knows about international names,
// case, a final dot, "www.", default ports and registrable domains.
package host

import (
	"net/netip"
	"net/url"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// The limits of DNS, in bytes of a name's ASCII form.
const (
	longestName  = 253
	longestLabel = 63
)

const www = "www."

// browserProfile converts names as browsers do, which let underscores and hyphens stand anywhere.
var browserProfile = idna.New(idna.MapForLookup(), idna.BidiRule(), idna.StrictDomainName(false), idna.CheckHyphens(false))

// ASCII spells a name as it is looked up: in lower case, with international labels in Punycode.
// What is no valid name is only put in lower case.
func ASCII(name string) string {
	if !strings.ContainsFunc(name, isNotASCII) {
		return strings.ToLower(name)
	}
	// Punycode takes quadratic time, and so is not tried on text that is too long for a name.
	if len(name) > utf8.UTFMax*longestName || !utf8.ValidString(name) {
		return strings.ToLower(name)
	}
	ascii, err := browserProfile.ToASCII(name)
	// The profile maps a full-width slash or colon to the real one, which would end the name early in a URL.
	if err != nil || strings.ContainsFunc(ascii, isNotNameCharacter) {
		return strings.ToLower(name)
	}
	return ascii
}

// Normal is [ASCII] without the dot that may end a name.
func Normal(name string) string { return strings.TrimSuffix(ASCII(name), ".") }

// Unicode spells an ASCII name in its own letters, or returns it as it is if its Punycode is broken.
func Unicode(name string) string {
	spelt, err := idna.ToUnicode(name)
	if err != nil {
		return name
	}
	return spelt
}

// WithoutWWW drops one leading "www." from a lower-case host.
func WithoutWWW(host string) string { return strings.TrimPrefix(host, www) }

// WWWVariant returns the other name under which a host, with any port, may serve: with "www." if it has none,
// and without if it has. An IP address and a name of one label have no variant.
func WWWVariant(host string) (variant string, ok bool) {
	if strings.HasPrefix(host, www) {
		return WithoutWWW(host), true
	}
	name, _ := split(host)
	if isIP(name) || !strings.Contains(name, ".") {
		return "", false
	}
	return www + host, true
}

// SameSite reports whether two hosts, each with or without a port, share a registrable domain.
func SameSite(host, other string) bool {
	if host == "" || other == "" {
		return false
	}
	return host == other || Registrable(host) == Registrable(other)
}

// Registrable returns a host's registrable domain, in lower-case ASCII: "example.co.uk" for "www.example.co.uk:8443",
// and "shop.myshopify.com" for itself. A host that has none, such as an IP address or "localhost", keeps any
// port but 80 and 443, since only that tells the sites of one machine apart.
func Registrable(host string) string {
	name, port := split(host)
	name = Normal(name)
	if ip, err := netip.ParseAddr(name); err == nil {
		return withOwnPort(ip.Unmap().String(), port)
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(name)
	// "www.gov.uk" is the site of the suffix "gov.uk", and not a registration under it.
	if err != nil || strings.HasPrefix(domain, www) {
		return withOwnPort(WithoutWWW(name), port)
	}
	return domain
}

// split parts a host from its port, which may be absent, and takes the brackets off an IPv6 address.
func split(host string) (name, port string) {
	u := url.URL{Host: host}
	return u.Hostname(), u.Port()
}

func isIP(name string) bool {
	_, err := netip.ParseAddr(name)
	return err == nil
}

func isNotASCII(r rune) bool { return r >= utf8.RuneSelf }

func isNotNameCharacter(r rune) bool {
	isLetter := r >= 'a' && r <= 'z'
	isDigit := r >= '0' && r <= '9'
	return !isLetter && !isDigit && r != '-' && r != '_' && r != '.'
}
