package waves

import (
	"errors"
	"fmt"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/host"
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
	scheme  string    // "" when none was given
	host    host.Host // without the scheme's own port
	hasPath bool      // something other than "/" follows the host
}

// String returns the host, or the origin if a scheme was given.
func (a address) String() string {
	if a.scheme == "" {
		return a.host.String()
	}
	return a.scheme + "://" + a.host.String()
}

func (a address) key() string { return a.host.Key() }

// isPlainDomain reports whether the host is a domain name with no port. For any other host, the crawl cannot guess the scheme.
func (a address) isPlainDomain() bool { return a.host.IsDomain() && a.host.Port == "" }

func parseAddress(text string) (address, error) {
	text = table.Trim(text)

	var parsed address
	authority := text
	scheme, rest, found := strings.Cut(text, "://")
	if found && !strings.ContainsAny(scheme, "/?#") { // otherwise "://" is part of a path or a query
		parsed.scheme = strings.ToLower(scheme)
		authority = rest
	}
	if end := strings.IndexAny(authority, "/?#"); end >= 0 {
		parsed.hasPath = authority[end:] != "/"
		authority = authority[:end]
	}
	if strings.Contains(authority, "@") {
		// The error leaves the text out, since it may hold a password.
		return address{}, errors.New("an e-mail address, or a URL with a login, is not a domain")
	}

	name, validHost := host.Parse(authority)
	validScheme := parsed.scheme == "" || parsed.scheme == "http" || parsed.scheme == "https"
	if !validHost || !validScheme {
		return address{}, fmt.Errorf("%s is not a domain or an http(s) URL", quote(text))
	}
	parsed.host = name.For(parsed.scheme)
	return parsed, nil
}
