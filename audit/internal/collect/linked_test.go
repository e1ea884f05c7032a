package collect

import (
	"net/http"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

const catalogWithServer = `{"entries":[{"type":"application/mcp-server-card+json","url":"/card"}]}`

func catalogLinkingTo(href string) string {
	return `{"entries":[{"type":"application/ai-catalog+json","url":"` + href + `"}]}`
}

func TestLinkedDocuments(t *testing.T) {
	const (
		resource = `{"resource":"https://a.test/mcp"}`
		spec     = "openapi: 3.1.0\ninfo: {title: A, version: 1}\npaths: {/a: {}}\n"
	)
	for name, test := range map[string]struct {
		site     fakeSite
		want     string
		followed []string
	}{
		"nested catalogs": {
			fakeSite{"/.well-known/ard.json": catalogLinkingTo("/c/1"), "/c/1": catalogLinkingTo("2"), "/c/2": catalogWithServer},
			"mcp.discovery pass", []string{"/c/1", "/c/2"},
		},
		"a circle of catalogs": {
			fakeSite{"/.well-known/ard.json": catalogLinkingTo("/1"), "/1": catalogLinkingTo("/.well-known/ard.json")},
			"mcp.discovery fail", []string{"/1"},
		},
		"a nested catalog is refused": {
			fakeSite{"/.well-known/ard.json": catalogLinkingTo("/1"), "/1": "status 403"},
			"mcp.discovery skip", []string{"/1"},
		},
		"more links than the allowance": {
			fakeSite{"/robots.txt": each("Agentmap: %s\n", numbered("/%d", 5))},
			"mcp.discovery skip", numbered("/%d", 4),
		},
		"a link to what was found already": {
			fakeSite{"/robots.txt": "Agentmap: /1", "/.well-known/ai-catalog.json": catalogWithServer},
			"mcp.discovery pass", nil,
		},
		"a description in a linked API catalog": {
			fakeSite{
				"/":          wordyPage("Home", `<a rel=api-catalog href=/apis.json>APIs</a>`),
				"/apis.json": `{"linkset":[{"service-desc":[{"href":"spec"}]}]}`,
				"/spec":      spec,
			},
			"api.openapi pass", []string{"/apis.json", "/spec"},
		},
		"metadata under the path of a card's endpoint": {
			fakeSite{"/.well-known/mcp.json": `{"name":"a","endpoint":"/mcp"}`, "/.well-known/oauth-protected-resource/mcp": resource},
			"oauth.metadata pass", []string{"/.well-known/oauth-protected-resource/mcp"},
		},
		"a guess is refused": {
			fakeSite{"/.well-known/mcp.json": `{"name":"a","endpoint":"/mcp"}`, "/.well-known/oauth-protected-resource/mcp": "status 403"},
			"oauth.metadata fail", []string{"/.well-known/oauth-protected-resource/mcp"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			a := auditOf(t, serve(t, test.site, finding.Publisher, finding.WellKnown), loopbackOptions())
			a.expect(t, test.want)
			if got := a.requests(evidence.ForLinked); !slices.Equal(got, test.followed) {
				t.Errorf("followed %q, want %q", got, test.followed)
			}
		})
	}
}

func TestAProtectedEndpointLeadsToItsMetadata(t *testing.T) {
	for demand, path := range map[string]string{
		`Bearer error="invalid_token", resource_metadata="/meta"`: "/meta",
		`Basic realm="a", Bearer`:                                 "/.well-known/oauth-protected-resource/api/mcp",
	} {
		site := filesAt(map[string]string{path: `{"resource":"https://a.test/api/mcp"}`})
		site.HandleFunc("/api/mcp", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("WWW-Authenticate", demand)
			w.WriteHeader(http.StatusUnauthorized)
		})

		a := auditOf(t, serve(t, site, finding.Ecommerce, finding.WellKnown, finding.Commerce), loopbackOptions())
		a.expect(t, "mcp.storefront warn", "oauth.metadata pass")
		if got := a.requests(evidence.ForMCP, evidence.ForLinked); !slices.Equal(got, []string{"/api/mcp", path}) {
			t.Errorf("asked for %q", got)
		}
	}
}
