package wellknown

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// OAuth is what a site's OAuth metadata describes.
type OAuth struct {
	Subject  string // the URL of the issuer, or of the protected resource
	Resource bool   // it follows RFC 9728, not RFC 8414 or OpenID Connect
}

// ReadOAuth reads the metadata of an authorization server, an OpenID provider or a protected resource.
func ReadOAuth(body []byte) (OAuth, error) {
	var metadata struct {
		Issuer, Resource string
		Servers          []string `json:"authorization_servers"`
		Authorization    string   `json:"authorization_endpoint"`
		Token            string   `json:"token_endpoint"`
		ResponseTypes    []string `json:"response_types_supported"`
		GrantTypes       []string `json:"grant_types_supported"`
	}
	err := decode(body, &metadata, "issuer", "authorization_endpoint", "token_endpoint", "resource", "authorization_servers")
	if err != nil {
		return OAuth{}, err
	}

	isResource := metadata.Issuer == "" && (metadata.Resource != "" || metadata.Servers != nil)
	if isResource {
		fields := required{"resource": isWebURL(metadata.Resource)}
		return OAuth{Subject: metadata.Resource, Resource: true}, fields.check()
	}

	grants := metadata.GrantTypes
	if len(grants) == 0 {
		grants = []string{"authorization_code", "implicit"} // the default of RFC 8414
	}
	// Only a grant that involves the user needs an authorization endpoint, and all but the implicit one need a token endpoint.
	interactive := slices.Contains(grants, "authorization_code") || slices.Contains(grants, "implicit")
	issuesNoCode := len(metadata.ResponseTypes) > 0 && !slices.Contains(metadata.ResponseTypes, "code")
	implicitOnly := slices.Equal(grants, []string{"implicit"}) || (len(metadata.GrantTypes) == 0 && issuesNoCode)

	fields := required{
		"issuer":                   isWebURL(metadata.Issuer),
		"response_types_supported": len(metadata.ResponseTypes) > 0 || !interactive,
		"authorization_endpoint":   isWebURL(metadata.Authorization) || !interactive,
		"token_endpoint":           isWebURL(metadata.Token) || implicitOnly,
	}
	return OAuth{Subject: metadata.Issuer}, fields.check()
}

// ResourceMetadataPath is where RFC 9728 puts the metadata of a resource that is a whole origin.
const ResourceMetadataPath = "/.well-known/oauth-protected-resource"

// ResourceMetadataOf returns where RFC 9728 puts the metadata of a resource: under its path.
func ResourceMetadataOf(resource *url.URL) *url.URL {
	return &url.URL{Scheme: resource.Scheme, Host: resource.Host, Path: ResourceMetadataPath + strings.TrimSuffix(resource.Path, "/")}
}

var (
	tokenScheme      = regexp.MustCompile(`(?i)(?:^|,)\s*(?:bearer|dpop)\b`)
	resourceMetadata = regexp.MustCompile(`(?i)\bresource_metadata\s*=\s*"?([^\s",]+)`)
)

// AsksForToken reports whether a reply's header asks for an OAuth access token.
func AsksForToken(header http.Header) bool {
	return slices.ContainsFunc(header.Values("WWW-Authenticate"), tokenScheme.MatchString)
}

// ResourceMetadataLink returns the address of the metadata that a demand for a token names, or "".
func ResourceMetadataLink(header http.Header) string {
	match := resourceMetadata.FindStringSubmatch(strings.Join(header.Values("WWW-Authenticate"), ","))
	if match == nil {
		return ""
	}
	return match[1]
}

// CountSigningKeys reads a Web Bot Auth directory, which is a JWK Set.
func CountSigningKeys(body []byte) (int, error) {
	type key struct{ Kty, X, N string }
	var directory struct{ Keys []key }
	if err := decode(body, &directory, "keys"); err != nil {
		return 0, err
	}
	return countUsable("keys", directory.Keys, func(k key) error {
		return required{"kty": k.Kty != "", "public key": k.X != "" || k.N != ""}.check()
	})
}
