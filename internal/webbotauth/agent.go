package webbotauth

import (
	"errors"
	"net/netip"
	"net/url"
	"regexp"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

// Agent is the origin that serves a signer's key directory. Sites know the signer by it.
type Agent struct {
	scheme    string
	authority string
}

// plainAuthority matches a name or an IP address, with an optional port.
var plainAuthority = regexp.MustCompile(`^([a-z0-9._-]+|\[[0-9a-f:.]+\])(:[0-9]{1,5})?$`)

// ParseAgent reads the address of an origin, or of the directory there. Its errors do not quote the text, which may hold a password.
func ParseAgent(text string) (Agent, error) {
	address, err := url.Parse(text)
	if err != nil || !plainAuthority.MatchString(authorityOf(address)) || !isSecureOrLocal(address) {
		return Agent{}, errors.New("give the https address at which your key directory is served, such as https://bot.example")
	}

	endsAtHost := address.Path == "" || address.Path == "/" || address.Path == DirectoryPath
	if !endsAtHost || address.User != nil || address.RawQuery != "" || address.Fragment != "" {
		return Agent{}, errors.New("give only a scheme and a host, such as https://bot.example; verifiers add " + DirectoryPath)
	}
	return Agent{scheme: address.Scheme, authority: authorityOf(address)}, nil
}

// String returns the origin, in ASCII and with no slash at its end.
func (a Agent) String() string { return a.scheme + "://" + a.authority }

// isSecureOrLocal reports whether an address is https, or is plain http on this machine, as for a trial.
func isSecureOrLocal(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname()) // a name gives the zero address, which is not loopback
	isLocal := ip.IsLoopback() || address.Hostname() == "localhost"
	return address.Scheme == "https" || address.Scheme == "http" && isLocal
}

// authorityOf returns the @authority of a request for an address: the host in lower-case ASCII, and the port unless it is the default.
func authorityOf(address *url.URL) string {
	authority := host.ASCII(address.Hostname()) // a final dot stays, since a server may tell the two names apart
	if strings.Contains(authority, ":") {
		authority = "[" + authority + "]"
	}
	if port := address.Port(); port != "" && port != host.DefaultPort(address.Scheme) {
		authority += ":" + port
	}
	return authority
}
