// Package mcp writes and reads the few messages of the Model Context Protocol
// that list a server's tools over Streamable HTTP. It calls no tool.
package mcp

import (
	"cmp"
	"encoding/json"
	"net/http"

	"github.com/sitewave-project/sitewave/internal/version"
)

// The revisions that we ask for.
const (
	statelessRevision = "2026-07-28" // the first with no handshake
	handshakeRevision = "2025-11-25" // the last with one; a server may answer with an earlier one
)

// The endpoints of a store, as the topics of their fetches.
const (
	UCPEndpoint        = "ucp"
	StorefrontEndpoint = "storefront"
)

// StorefrontPath is where Shopify put its Storefront MCP server.
const StorefrontPath = "/api/mcp"

// The methods that we send.
const (
	methodInitialize  = "initialize"
	methodInitialized = "notifications/initialized"
	methodListTools   = "tools/list"
)

// Call is one JSON-RPC message, to be sent in a POST.
type Call struct {
	ID     int // 0 for a notification
	Header http.Header
	Body   []byte
}

// Session numbers a conversation's calls. Its zero value speaks the stateless revision.
type Session struct {
	revision  string // as the handshake settled it; empty without one
	stateless string // the later stateless revision that the server asked for, if any
	id        string // the server's Mcp-Session-Id, if it gave one
	calls     int    // so far, without notifications
}

type client struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

type params struct {
	Meta            *meta     `json:"_meta,omitempty"`
	Cursor          *string   `json:"cursor,omitempty"`
	ProtocolVersion string    `json:"protocolVersion,omitempty"`
	Capabilities    *struct{} `json:"capabilities,omitempty"`
	Client          *client   `json:"clientInfo,omitempty"`
}

type meta struct {
	ProtocolVersion string   `json:"io.modelcontextprotocol/protocolVersion"`
	Capabilities    struct{} `json:"io.modelcontextprotocol/clientCapabilities"`
	Client          *client  `json:"io.modelcontextprotocol/clientInfo"`
}

type request struct {
	JSONRPC string `json:"jsonrpc"`
	ID      int    `json:"id,omitempty"`
	Method  string `json:"method"`
	Params  params `json:"params"`
}

func ourClient() *client { return &client{Name: "SitewaveBot", Version: version.Engine} }

// ListTools asks for the page of tools at a cursor, which is nil for the first.
func (s *Session) ListTools(cursor *string) Call {
	if s.revision != "" {
		return s.call(methodListTools, params{Cursor: cursor})
	}

	// Without a handshake, each call says who we are and which revision we speak.
	revision := cmp.Or(s.stateless, statelessRevision)
	call := s.call(methodListTools, params{Cursor: cursor, Meta: &meta{ProtocolVersion: revision, Client: ourClient()}})
	call.Header.Set("MCP-Protocol-Version", revision)
	call.Header.Set("Mcp-Method", methodListTools)
	return call
}

// AdoptRevision takes up a later stateless revision that an error offers, and reports whether there was one.
func (s *Session) AdoptRevision(refusal *Error) bool {
	for _, revision := range refusal.Data.Supported {
		if isRevision(revision) && revision > statelessRevision {
			s.stateless = revision
			return true
		}
	}
	return false
}

// Initialize opens the handshake.
func (s *Session) Initialize() Call {
	return s.call(methodInitialize, params{ProtocolVersion: handshakeRevision, Capabilities: &struct{}{}, Client: ourClient()})
}

// Initialized closes the handshake. Later calls use the revision in the server's answer, and the session id in its header.
func (s *Session) Initialized(answer Answer, header http.Header) Call {
	s.revision = answer.Revision
	s.id = header.Get("Mcp-Session-Id")
	return s.call(methodInitialized, params{})
}

func (s *Session) call(method string, p params) Call {
	call := Call{Header: http.Header{
		"Content-Type": {"application/json"},
		"Accept":       {"application/json, text/event-stream"},
	}}
	if method != methodInitialized {
		s.calls++
		call.ID = s.calls
	}
	if s.revision != "" {
		call.Header.Set("MCP-Protocol-Version", s.revision)
	}
	if s.id != "" {
		call.Header.Set("Mcp-Session-Id", s.id)
	}

	message := request{JSONRPC: "2.0", ID: call.ID, Method: method, Params: p}
	call.Body, _ = json.Marshal(message) // these types always encode
	return call
}

// CallID recovers the id of a recorded call. It is 0 for a notification, and for a body that is no call.
func CallID(body []byte) int {
	var sent request
	_ = json.Unmarshal(body, &sent)
	return sent.ID
}
