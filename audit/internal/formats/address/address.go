// Package address says what a URL is by its spelling alone: which page it names, and what kind of page that is.
package address

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

// SamePage reports whether two URLs have one [Identity]. It is false if either is nil.
func SamePage(u, other *url.URL) bool {
	return u != nil && other != nil && Identity(u) == Identity(other)
}

// Identity returns a key that is the same for the usual spellings of one page's address: http or https,
// with or without "www." and a final slash, and with any tracking parameters.
func Identity(u *url.URL) string {
	identity := host.WithoutWWW(strings.ToLower(u.Host)) + strings.TrimSuffix(u.Path, "/")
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
