package linked

import (
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

// Kind is a document that may be at a fixed path, or wherever a site links to it.
type Kind struct {
	Topic  string              // of the fetch of a link
	Paths  []evidence.Document // the main one first
	Accept string              // what a request for a link accepts
	Index  *Kind               // another kind of document that may link to it; may be nil

	read    func(body []byte) error // refuses a body that is not the document
	links   locator
	guesses locator // for places that follow from what the site says, though it does not name them; may be nil
}

// GuessTopic returns the topic of the fetch of a guess.
func (k Kind) GuessTopic() string { return k.Topic + "-guess" }

const (
	acceptCatalog = "application/ai-catalog+json, " + wellknown.AcceptJSON
	acceptCard    = "application/mcp-server-card+json, " + wellknown.AcceptJSON
	acceptLinkset = "application/linkset+json, " + wellknown.AcceptJSON
)

var mcpPaths = []evidence.Document{
	{Path: "/.well-known/mcp.json", Accept: wellknown.AcceptJSON},
	{Path: "/.well-known/mcp/server-card.json", Accept: wellknown.AcceptJSON},
	{Path: "/.well-known/ai-catalog.json", Accept: acceptCatalog},
	{Path: "/.well-known/ard.json", Accept: wellknown.AcceptJSON},
	{Path: "/.well-known/mcp/server-card", Accept: acceptCard},
	{Path: "/.well-known/mcp-server-card", Accept: acceptCard},
	{Path: "/.well-known/mcp/catalog.json", Accept: wellknown.AcceptJSON},
}

const mcpTopic = "catalog"

// MCP is a server card, or a catalog that lists an MCP server.
var MCP = Kind{
	Topic:  mcpTopic,
	Paths:  mcpPaths,
	Accept: acceptCatalog,
	read:   errorOf(wellknown.ReadMCP),
	links:  Site.catalogLinks,
}

// OAuth is the metadata of an authorization server or a protected resource.
var OAuth = Kind{
	Topic: "resource-metadata",
	Paths: []evidence.Document{
		{Path: "/.well-known/oauth-authorization-server", Accept: wellknown.AcceptJSON},
		{Path: wellknown.ResourceMetadataPath, Accept: wellknown.AcceptJSON},
		{Path: "/.well-known/openid-configuration", Accept: wellknown.AcceptJSON},
	},
	Accept:  wellknown.AcceptJSON,
	read:    errorOf(wellknown.ReadOAuth),
	links:   Site.resourceMetadataLinks,
	guesses: Site.resourceMetadataGuesses,
}

// APICatalog is the linkset of RFC 9727.
var APICatalog = Kind{
	Topic:  "api-catalog",
	Paths:  []evidence.Document{{Path: "/.well-known/api-catalog", Accept: acceptLinkset}},
	Accept: acceptLinkset,
	read:   errorOf(wellknown.ReadAPICatalog),
	links:  Site.apiCatalogLinks,
}

// OpenAPI is an API's description.
var OpenAPI = Kind{
	Topic:  "service-desc",
	Paths:  []evidence.Document{{Path: "/openapi.json", Accept: wellknown.AcceptJSON}, {Path: "/openapi.yaml"}},
	Accept: wellknown.AcceptJSON,
	Index:  &APICatalog,
	read:   errorOf(wellknown.CountOpenAPIPaths),
	links:  Site.descriptionLinks,
}

// errorOf keeps only a reader's error.
func errorOf[T any](read func([]byte) (T, error)) func([]byte) error {
	return func(body []byte) error {
		_, err := read(body)
		return err
	}
}
