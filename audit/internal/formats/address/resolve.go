package address

import (
	"net/url"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Resolve makes a reference absolute, as a browser does, and drops its fragment. It returns nil unless the
// result is an http or https URL without credentials. With a nil base, the reference must itself be absolute.
func Resolve(base *url.URL, reference string) *url.URL {
	reference, _, _ = strings.Cut(strings.TrimSpace(reference), "#")

	// Both parsers read an ordinary reference alike, and Go's is several times as fast.
	u, err := url.Parse(reference)
	switch {
	case err == nil && u.Scheme != "" && !isWeb(u):
		return nil
	case err != nil || !isOrdinary(reference, u):
		u = parseAsBrowser(base, reference)
	case base != nil:
		u = base.ResolveReference(u)
	}

	if u == nil || !isWeb(u) || u.Hostname() == "" || u.User != nil {
		return nil
	}
	if u.Path == "" {
		u.Path = "/"
	}
	return u
}

func isWeb(u *url.URL) bool { return u.Scheme == "http" || u.Scheme == "https" }

// isOrdinary reports whether a reference, which Go parsed as u, has nothing that a browser would mend or respell.
func isOrdinary(reference string, u *url.URL) bool {
	namesHost := u.Scheme != "" || strings.HasPrefix(reference, "//")
	if namesHost && !isOrdinaryHost(u.Host) {
		return false
	}
	hasDotSegment := strings.HasPrefix(u.Path, ".") || strings.Contains(u.Path, "/.")
	hasEscapedSlash := strings.Contains(strings.ToUpper(u.RawPath), "%2F")
	return !hasDotSegment && !hasEscapedSlash && !strings.Contains(u.Path, `\`) && !strings.ContainsFunc(u.RawQuery, needsEscape)
}

// isOrdinaryHost reports whether a host is a name in small ASCII letters, without a port.
func isOrdinaryHost(host string) bool {
	lastLabel := host[strings.LastIndexByte(host, '.')+1:]
	isName := lastLabel != "" && lastLabel[0] >= 'a'
	return isName && strings.Trim(host, "abcdefghijklmnopqrstuvwxyz0123456789.-") == ""
}

// needsEscape reports whether a browser escapes a character in a query.
func needsEscape(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"'<>`, r) }

// browserParser follows the URL Standard. It escapes a bare percent sign, which a [url.URL] cannot hold.
var browserParser = whatwg.NewParser(whatwg.WithPercentEncodeSinglePercentSign())

// parseAsBrowser returns nil for a reference that a browser would refuse.
func parseAsBrowser(base *url.URL, reference string) *url.URL {
	const longest = 8 << 10 // servers refuse more, and the parser is slow
	if len(reference) > longest {
		return nil
	}

	var parsed *whatwg.Url
	var err error
	if base == nil {
		parsed, err = browserParser.Parse(reference)
	} else {
		parsed, err = browserParser.ParseRef(base.String(), reference)
	}
	if err != nil {
		return nil
	}

	u, err := url.Parse(parsed.Href(true))
	if err != nil {
		return nil
	}
	return u
}
