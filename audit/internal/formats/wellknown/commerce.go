package wellknown

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// UCPPath is where a business publishes its Universal Commerce Protocol profile.
const UCPPath = "/.well-known/ucp"

const (
	ucpShopping = "dev.ucp.shopping"
	ucpCheckout = ucpShopping + ".checkout"
)

// UCP is a business's profile.
type UCP struct {
	Version     string // a date
	Checkout    bool   // it offers the checkout capability
	MCPEndpoint string // as written; empty when it offers no MCP transport
}

// ReadUCP reads a profile of any version. It goes by the fields' shapes and not by the declared version,
// since published examples mix the two up.
func ReadUCP(body []byte) (UCP, error) {
	var document struct {
		UCP struct {
			Version      string
			Services     object
			Capabilities json.RawMessage
		}
	}
	if err := decode(body, &document, "ucp"); err != nil {
		return UCP{}, err
	}
	profile := document.UCP
	fields := required{"ucp.version": isDate(profile.Version), "ucp.services": profile.Services != nil}
	if err := fields.check(); err != nil {
		return UCP{}, err
	}

	bindings := bindingsOf(profile.Services[ucpShopping])
	for _, name := range slices.Sorted(maps.Keys(profile.Services)) {
		if name != ucpShopping {
			bindings = append(bindings, bindingsOf(profile.Services[name])...)
		}
	}
	if !slices.ContainsFunc(bindings, binding.isUsable) {
		return UCP{}, fmt.Errorf("%w: no service has an endpoint", ErrEmpty)
	}
	return UCP{Version: profile.Version, Checkout: offersCheckout(profile.Capabilities), MCPEndpoint: mcpEndpoint(bindings)}, nil
}

// offersCheckout reads capabilities as a list of named ones or, since 2026-01-23, as versions by name.
func offersCheckout(capabilities json.RawMessage) bool {
	type capability struct{ Name string }
	if slices.Contains(as[[]capability](capabilities), capability{Name: ucpCheckout}) {
		return true
	}
	versions := as[object](capabilities)[ucpCheckout]
	isFilled := func(version object) bool { return len(version) > 0 }
	return slices.ContainsFunc(as[[]object](versions), isFilled) || isFilled(as[object](versions))
}

// binding is one way to reach a service.
type binding struct{ Transport, Endpoint string }

// isUsable reports whether a binding has an endpoint, or needs none.
func (b binding) isUsable() bool { return b.Endpoint != "" || b.Transport == "embedded" }

// bindingsOf reads a service as an object with a key for each transport or, since 2026-01-23, as a list of bindings.
func bindingsOf(service json.RawMessage) []binding {
	bindings := as[[]binding](service)
	byTransport := as[object](service)
	for _, transport := range []string{"rest", "mcp", "a2a", "embedded"} {
		if byTransport.hasAny(transport) {
			bindings = append(bindings, binding{Transport: transport, Endpoint: as[binding](byTransport[transport]).Endpoint})
		}
	}
	// A tolerant agent also takes a lone binding that is not in a list.
	return append(bindings, as[binding](service))
}

func mcpEndpoint(bindings []binding) string {
	for _, b := range bindings {
		if b.Transport == "mcp" && b.Endpoint != "" {
			return b.Endpoint
		}
	}
	return ""
}

// ACP is a seller's Agentic Commerce Protocol discovery document.
type ACP struct {
	Checkout bool // it offers the checkout service
}

// ReadACP reads the document. Unrelated protocols share its acronym, and theirs are [ErrOther].
func ReadACP(body []byte) (ACP, error) {
	var document struct {
		Protocol struct {
			Name, Version string
			Supported     []string `json:"supported_versions"`
		}
		BaseURL      string `json:"api_base_url"`
		Transports   []string
		Capabilities struct{ Services []string }
	}
	if err := decode(body, &document, "protocol", "api_base_url"); err != nil {
		return ACP{}, err
	}
	named := strings.EqualFold(document.Protocol.Name, "acp")
	if !named && document.BaseURL == "" {
		return ACP{}, ErrOther
	}

	fields := required{
		"protocol.name":               named,
		"protocol.version":            document.Protocol.Version != "",
		"protocol.supported_versions": len(document.Protocol.Supported) > 0,
		"api_base_url":                isWebURL(document.BaseURL),
		"transports":                  len(document.Transports) > 0,
		"capabilities.services":       len(document.Capabilities.Services) > 0,
	}
	return ACP{Checkout: slices.Contains(document.Capabilities.Services, "checkout")}, fields.check()
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}
