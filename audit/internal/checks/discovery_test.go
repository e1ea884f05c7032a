package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/linked"
)

func TestMCPDiscovery(t *testing.T) {
	const (
		main    = "/.well-known/mcp.json"
		other   = "/.well-known/ai-catalog.json"
		card    = `{"serverInfo":{"name":"desk"},"transport":{"endpoint":"/mcp"}}`
		catalog = `{"entries":[{"type":"application/mcp-server-card+json","url":"/card"}]}`
		nesting = `{"entries":[{"type":"application/ai-catalog+json","url":"/c.json"}]}`
	)
	followed := served(evidence.ForLinked, linked.MCP.Topic, "/c.json", 200, catalog)

	expectEach(t, "mcp.discovery", []verdictCase{
		{"a card", "pass", fetches{document(main, 200, "\ufeff"+card, "Content-Type", "text/html")}},
		{"a catalog, with the main path refused", "pass", fetches{document(main, 403, ""), document(other, 200, catalog)}},
		{"a linked catalog", "pass", fetches{document(main, 404, ""), followed}},
		{"a catalog of other things", "fail/absent", fetches{document(main, 404, ""), document(other, 200, `{"entries":[]}`)}},
		{"another path in trouble", "skip/server_error", fetches{document(main, 404, ""), document(other, 503, "")}},
		{"broken, with another in trouble", "skip/rate_limited", fetches{document(main, 200, card[:30]), document(other, 429, "")}},
		{"another path refused", "fail/absent", fetches{document(main, 404, ""), document(other, 403, "")}},
		{"a link that was not followed", "skip/not_collected", fetches{document(main, 404, ""), document(other, 200, nesting)}},
		{"the main path unseen", "skip/server_error", fetches{document(main, 503, ""), document(other, 404, "")}},
		{"a JSON error", "fail/soft_404", fetches{document(main, 200, `{"error":"not found"}`)}},
		{"broken", "fail/malformed", fetches{document(main, 200, card[:30])}},
		{"cut by us", "skip/too_large", fetches{cut(document(main, 200, card[:30]))}},
	})
}

func TestADescriptionIsNotMissingWhileItsCatalogIsUnread(t *testing.T) {
	for status, want := range map[int]string{404: "fail/absent", 403: "fail/absent", 500: "skip/server_error"} {
		catalog := document("/.well-known/api-catalog", status, "")
		expect(t, visitOf(finding.Publisher, catalog, document("/openapi.json", 404, "")), "api.openapi", want)
	}
}

func TestMetadataIsNotMissingWhileTheEndpointsPathIsUnread(t *testing.T) {
	card := document("/.well-known/mcp.json", 200, `{"serverInfo":{"name":"desk"},"transport":{"endpoint":"/mcp"}}`)
	missing := document("/.well-known/oauth-authorization-server", 404, "")
	expect(t, visitOf(finding.Publisher, card, missing), "oauth.metadata", "skip/not_collected")
}

func TestAnEmptyDocumentIsNotAMissingOne(t *testing.T) {
	for id, fetch := range map[string]*evidence.Fetch{
		"webbotauth.directory": document("/.well-known/http-message-signatures-directory", 200, `{"keys":[]}`),
		"api.catalog":          document("/.well-known/api-catalog", 200, `{"linkset":[]}`),
		"api.openapi":          document("/openapi.json", 200, `{"openapi":"3.1.0","info":{"title":"A","version":"1"},"paths":{}}`),
		"skills.index":         document("/.well-known/agent-skills/index.json", 200, `{"skills":[]}`),
		"agents.md":            document("/agents.md", 200, "\n"),
	} {
		expect(t, visitOf(finding.Publisher, fetch), id, "fail/empty")
	}
}

func TestOAuthOfAHostedIssuer(t *testing.T) {
	const metadata = `{"issuer":"https://shopify.com/authentication/1","response_types_supported":["code"],
		"authorization_endpoint":"https://a.test/a","token_endpoint":"https://a.test/t"}`
	visit := visitOf(finding.Ecommerce, document("/.well-known/oauth-authorization-server", 200, metadata))

	f := findingOf(t, visit, "oauth.metadata")
	if f.Status != finding.Pass || !strings.Contains(f.Detail, "another host") || !strings.Contains(f.Detail, "via Shopify") {
		t.Errorf("got %s: %s", f.Status, f.Detail)
	}
}

func TestLicence(t *testing.T) {
	const path = "/.well-known/tdmrep.json"
	expectEach(t, "licence.declared", []verdictCase{
		{"RSL", "pass", fetches{robotsReply(200, "License: https://a.test/license.xml"), document(path, 403, "")}},
		{"TDMRep", "pass", fetches{robotsReply(403, ""), document(path, 200, `[{"location":"/","tdm-reservation":1}]`)}},
		{"a comment", "fail/absent", fetches{robotsReply(200, "# License: https://a.test/license.xml"), document(path, 404, "")}},
		{"a licence's name", "fail/malformed", fetches{robotsReply(200, "License: CC-BY"), document(path, 404, "")}},
		{"robots.txt unseen", "skip/refused", fetches{robotsReply(403, ""), document(path, 404, "")}},
		{"TDMRep unseen", "skip/server_error", fetches{robotsReply(404, ""), document(path, 500, "")}},
	})
}
