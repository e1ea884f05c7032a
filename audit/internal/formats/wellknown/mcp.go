package wellknown

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// ErrNoMCPEntry is the error for a valid catalog that lists no MCP server.
var ErrNoMCPEntry = errors.New("the catalog lists no MCP server")

// MCPForm is the generation of document that announces an MCP server.
type MCPForm string

// The forms, as a finding's detail names them.
const (
	MCPCard       MCPForm = "a server card"
	MCPLegacyCard MCPForm = "a legacy server card"
	MCPCatalog    MCPForm = "a catalog with an MCP entry"
)

// serverCard has the fields of every generation of card, and the spellings that sites use for an endpoint.
type serverCard struct {
	Schema                     string `json:"$schema"`
	Name, Version, Description string
	ServerInfo                 struct{ Name string }
	Remotes, Transports        []transport
	Transport                  transport
	Endpoint, ServerURL, URL   string
}

type transport struct{ Type, Endpoint, URL string }

// mcpKeys show that a document is meant to announce an MCP server, even if it fails to.
var mcpKeys = []string{
	"entries", "servers", "mcpServers", "serverInfo", "remotes", "transport", "protocolVersion", "capabilities", "tools",
}

// ReadMCP reads a server card or a catalog of any generation.
func ReadMCP(body []byte) (MCPForm, error) {
	var document struct {
		serverCard
		Entries    []catalogEntry
		Servers    json.RawMessage
		MCPServers json.RawMessage
	}
	if err := decode(body, &document, "entries", "servers", "mcpServers", "serverInfo", "name", "remotes", "transport"); err != nil {
		return "", err
	}
	switch {
	case document.isCurrent():
		return MCPCard, nil
	case document.isLegacy(), listsServer(document.Servers), listsServer(document.MCPServers):
		return MCPLegacyCard, nil
	case document.Entries != nil:
		return readCatalog(document.Entries)
	case strings.Contains(document.Schema, "modelcontextprotocol"), as[object](body).hasAny(mcpKeys...):
		return "", errors.New("it does not give a server's name and endpoint")
	}
	return "", ErrOther
}

// isCurrent reports whether the card follows SEP-2127, which need not name a remote.
func (c serverCard) isCurrent() bool {
	return strings.Contains(c.Schema, "server-card") && strings.Contains(c.Name, "/") && c.Version != "" && c.Description != ""
}

// isLegacy reports whether the card has a name and an endpoint, in any earlier spelling.
func (c serverCard) isLegacy() bool {
	return strings.TrimSpace(cmp.Or(c.ServerInfo.Name, c.Name)) != "" && c.hasEndpoint()
}

func (c serverCard) hasEndpoint() bool {
	if c.Endpoint != "" || c.ServerURL != "" || isWebURL(c.URL) {
		return true
	}
	return c.Transport.isUsable() ||
		slices.ContainsFunc(c.Remotes, transport.isUsable) ||
		slices.ContainsFunc(c.Transports, transport.isUsable)
}

// isUsable reports whether a transport has an address, or needs none.
func (t transport) isUsable() bool { return t.Endpoint != "" || t.URL != "" || t.Type == "stdio" }

// listsServer reads servers as clients' configuration files give them: in a list, or by name.
func listsServer(servers json.RawMessage) bool {
	if slices.ContainsFunc(as[[]serverCard](servers), serverCard.isLegacy) {
		return true
	}
	for _, card := range as[map[string]serverCard](servers) {
		if card.hasEndpoint() {
			return true
		}
	}
	return false
}

// MCPEndpoint returns the first endpoint that a server card names, as written, or "".
func MCPEndpoint(body []byte) string {
	card := as[serverCard](body)
	for _, t := range slices.Concat(card.Remotes, card.Transports, []transport{card.Transport}) {
		if endpoint := cmp.Or(t.Endpoint, t.URL); endpoint != "" {
			return endpoint
		}
	}
	return cmp.Or(card.Endpoint, card.ServerURL)
}
