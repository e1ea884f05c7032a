package challenge

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

// Names that stand as a subdomain, or as a segment of the path, in the address of a wall.
var (
	gateNames = strings.Fields(`
		consent cookieconsent cookiewall privacygate privacywall myprivacy guce collectconsent gdprconsent zustimmung
		agegate agecheck ageverification login signin logon wplogin servicelogin sso auth oauth oauth2 authorize saml idp
		password anmelden anmeldung connexion inloggen iniciarsesion`)
	refusalNames = strings.Fields(`
		captcha showcaptcha validate challenge blocked block blockpage denied deny accessdenied forbidden restricted`)
)

// helpNames are segments of the paths at which a wall offers help.
var helpNames = strings.Fields(`
	help support faq status forgot forgotpassword lostpassword resetpassword reset register signup requestaccess admin wpadmin
	settings preferences partners vendors`)

// returnParameters start the names of the query parameters that tell a wall where to send the visitor back to.
var returnParameters = strings.Fields(`return redirect callback continue next goto dest back target origin done retpath service`)

// salePages start the addresses at which marketplaces offer a single domain.
var salePages = strings.Fields(`
	hugedomains.com/domain_profile sedo.com/search/details dan.com/buy-domain/ afternic.com/forsale/ godaddy.com/forsale/
	forsale.godaddy.com/ forsale.dynadot.com/ atom.com/name/ buydomains.com/lander/ domainmarket.com/buynow/`)

// SuggestedBy reports whether an address looks like a wall's. That is all there is to go on when its page cannot be read.
func SuggestedBy(u *url.URL) bool {
	return hasName(u, gateNames) || hasName(u, refusalNames) || hasReturnAddress(u) || isSalePage(u)
}

// hasName reports whether a subdomain or a segment of the path is one of the names.
func hasName(u *url.URL, names []string) bool {
	subdomains := strings.TrimSuffix(u.Hostname(), host.Registrable(u.Hostname()))
	return anyIsNamed(strings.Split(subdomains, "."), names) || pathHasName(u, names)
}

func pathHasName(u *url.URL, names []string) bool {
	return anyIsNamed(strings.Split(u.Path, "/"), names)
}

// anyIsNamed reports whether a part of an address is one of the names, but for punctuation and a file's extension.
func anyIsNamed(parts, names []string) bool {
	return slices.ContainsFunc(parts, func(part string) bool {
		name := wordsOf(strings.TrimSuffix(part, path.Ext(part)))
		return slices.Contains(names, strings.ReplaceAll(string(name), " ", ""))
	})
}

// hasReturnAddress reports whether the query holds an address to go back to.
func hasReturnAddress(u *url.URL) bool {
	for name, values := range u.Query() {
		name = strings.ToLower(name)
		isReturn := slices.ContainsFunc(returnParameters, func(start string) bool { return strings.HasPrefix(name, start) })
		if isReturn && (strings.HasPrefix(values[0], "/") || strings.HasPrefix(values[0], "http")) {
			return true
		}
	}
	return false
}

func isSalePage(u *url.URL) bool {
	location := host.WithoutWWW(u.Host) + u.Path
	return slices.ContainsFunc(salePages, func(start string) bool { return strings.HasPrefix(location, start) })
}
