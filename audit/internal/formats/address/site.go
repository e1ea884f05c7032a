// Package address says what a URL is by its spelling alone: whose site it is on, and what kind of page it names.
package address

import (
	"net/netip"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/idna"
	"golang.org/x/net/publicsuffix"
)

// SameSite reports whether two hosts, each with or without a port, share a registrable domain.
func SameSite(host, other string) bool {
	return host != "" && other != "" && (host == other || Site(host) == Site(other))
}

// Site returns a host's registrable domain, in lower-case ASCII: "example.co.uk" for "www.example.co.uk:8443",
// and "shop.myshopify.com" for itself. A host that has none, such as an IP address or "localhost", keeps any
// port but 80 and 443, since only that tells the sites of one machine apart.
func Site(host string) string {
	parts := url.URL{Host: host}
	name := strings.TrimSuffix(strings.ToLower(parts.Hostname()), ".")
	if ascii, err := idna.Lookup.ToASCII(name); err == nil {
		name = ascii
	}
	if ip, err := netip.ParseAddr(name); err == nil {
		name = ip.Unmap().String()
	} else if domain, err := publicsuffix.EffectiveTLDPlusOne(name); err == nil && !isBareSuffix(domain) {
		return domain
	}
	name = strings.TrimPrefix(name, "www.")
	if port := parts.Port(); port != "" && port != "80" && port != "443" {
		return name + ":" + port
	}
	return name
}

// isBareSuffix holds for "www.gov.uk", which is the site of "gov.uk" and not a registration under it.
func isBareSuffix(domain string) bool { return strings.HasPrefix(domain, "www.") }

// Resolve makes a reference absolute and drops its fragment. It returns nil unless the result is an
// http or https URL without credentials. With a nil base, the reference must itself be absolute.
func Resolve(base *url.URL, reference string) *url.URL {
	reference, _, _ = strings.Cut(strings.TrimSpace(reference), "#")
	u, err := url.Parse(reference)
	if err != nil {
		return nil
	}
	if base != nil {
		u = base.ResolveReference(u)
	}
	if u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" || u.User != nil {
		return nil
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return u
}

// SamePage reports whether two URLs have one [Identity]. Nil is no page.
func SamePage(u, other *url.URL) bool {
	return u != nil && other != nil && Identity(u) == Identity(other)
}

// Identity is the same for the usual spellings of one page's address: http or https,
// with or without "www." and a final slash, and with any tracking parameters.
func Identity(u *url.URL) string {
	identity := strings.TrimPrefix(strings.ToLower(u.Host), "www.") + strings.TrimSuffix(u.Path, "/")
	if query := Untracked(u).RawQuery; query != "" {
		return identity + "?" + query
	}
	return identity
}

// Untracked returns the URL without the parameters that only say where a visitor came from, or which variant to show first.
func Untracked(u *url.URL) *url.URL {
	if u.RawQuery == "" {
		return u
	}
	kept := slices.DeleteFunc(strings.Split(u.RawQuery, "&"), func(pair string) bool {
		key, _, _ := strings.Cut(strings.ToLower(pair), "=")
		return strings.HasPrefix(key, "utm_") || trackingKeys[key]
	})
	clean := *u
	clean.RawQuery = strings.Join(kept, "&")
	return &clean
}
