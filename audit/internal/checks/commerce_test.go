package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

func ucpProfileWith(endpoint string) *evidence.Fetch {
	service := `{"transport":"rest","endpoint":"/rest"},{"transport":"mcp","endpoint":"` + endpoint + `"}`
	return document(wellknown.UCPPath, 200, `{"ucp":{"version":"2026-04-08","services":{"dev.ucp.shopping":[`+service+`]}}}`)
}

// toolsReply is a fetch that asked an MCP endpoint for its tools.
func toolsReply(endpoint string, status int, body string, headers ...string) *evidence.Fetch {
	fetch := served(evidence.ForMCP, endpoint, mcp.StorefrontPath, status, body, headers...)
	fetch.Last().RequestBody = new(mcp.Session).ListTools(nil).Body
	return fetch
}

func TestStorefrontServer(t *testing.T) {
	answered := func(status int, body string, headers ...string) fetches {
		return fetches{toolsReply(mcp.StorefrontEndpoint, status, body, headers...)}
	}
	const rpc = `{"jsonrpc":"2.0","id":1,`
	const internalError = rpc + `"error":{"code":-32603,"message":"Oops"}}`
	forbidden := failed(evidence.ForMCP, mcp.StorefrontEndpoint, mcp.StorefrontPath, finding.Robots)

	expectEach(t, "mcp.storefront", []verdictCase{
		{"tools", "pass=1", answered(200, rpc+`"result":{"tools":[{"name":"search"}]}}`)},
		{"no tools", "fail/empty=0", answered(200, rpc+`"result":{"tools":[]}}`)},
		{"an error with 200", "fail/rpc_error", answered(200, rpc+`"error":{"code":-32601,"message":"No such method"}}`)},
		{"an internal error", "skip/server_error", answered(200, internalError)},
		{"an internal error, then no handshake", "skip/server_error", append(answered(200, internalError), answered(404, "")...)},
		{"it wants a token", "warn/protected", answered(401, "", "WWW-Authenticate", `Bearer resource_metadata="https://a.test/r"`)},
		{"it wants a profile", "warn/protected", answered(422, rpc+`"error":{"code":-32001,"data":{"code":"invalid_profile_url"}}}`)},
		{"a password for the whole site", "skip/refused", answered(401, "", "WWW-Authenticate", "Basic")},
		{"a firewall", "skip/refused", answered(403, "")},
		{"a captcha", "skip/challenged", answered(405, "", "X-Amzn-Waf-Action", "captcha")},
		{"a file server", "fail/absent", answered(405, "")},
		{"not found", "fail/absent", answered(404, "")},
		{"a page", "fail/soft_404", answered(200, "<!doctype html><p>Home")},
		{"a redirect", "fail/soft_404", answered(302, "", "Location", "/")},
		{"broken", "skip/server_error", answered(500, "")},
		{"forbidden by robots.txt", "skip/robots", fetches{forbidden}},
	})
	if !run(t, visitOf(finding.Ecommerce, answered(200, internalError)...)).Transient {
		t.Error("an internal error is no reason to retry")
	}
}

func TestUCPEndpoint(t *testing.T) {
	expectEach(t, "ucp.mcp", []verdictCase{
		{"no profile", "fail/absent", fetches{document(wellknown.UCPPath, 404, "")}},
		{"a profile unseen", "skip/refused", fetches{document(wellknown.UCPPath, 403, "")}},
		{"no endpoint", "fail/absent", fetches{ucpProfileWith("")}},
		{"no web address", "fail/malformed", fetches{ucpProfileWith("ftp://a.test/")}},
		{"a 404 and no handshake", "skip/not_collected", fetches{ucpProfileWith("/mcp"), toolsReply(mcp.UCPEndpoint, 404, "")}},
		{"a 404 to the handshake too", "fail/absent", fetches{
			ucpProfileWith("/mcp"), toolsReply(mcp.UCPEndpoint, 404, ""), toolsReply(mcp.UCPEndpoint, 404, ""),
		}},
		{"a bare 401", "warn/protected", fetches{ucpProfileWith("/mcp"), toolsReply(mcp.UCPEndpoint, 401, "")}},
	})
	expect(t, visitOf(finding.Ecommerce, ucpProfileWith("/mcp")), "ucp.checkout", "fail/absent")
}

func TestHollowAndRedirectedProfiles(t *testing.T) {
	const hollow = `{"ucp":{"version":"2026-04-08","services":{},"capabilities":{"dev.ucp.shopping.checkout":[{"version":"1"}]}}}`
	expectAll(t, visitOf(finding.Ecommerce, document(wellknown.UCPPath, 200, hollow)), "ucp.", "profile:fail/empty checkout:fail/empty")

	for firstStatus, wants := range map[int]string{308: "profile:warn/redirected checkout:fail/absent", 429: "profile:pass"} {
		profile := ucpProfileWith("/mcp")
		profile.Hops = append(document(wellknown.UCPPath, firstStatus, "").Hops, profile.Hops...)
		expectAll(t, visitOf(finding.Ecommerce, profile), "ucp.", wants)
	}
}

func TestWhatShopifyGrantsSaysSo(t *testing.T) {
	for endpoint, want := range map[string]bool{"https://kettles.myshopify.com/api/ucp/mcp": true, "https://notshopify.com/mcp": false} {
		f := findingOf(t, visitOf(finding.Ecommerce, ucpProfileWith(endpoint)), "ucp.profile")
		if f.Status != finding.Pass || strings.Contains(f.Detail, "via Shopify") != want {
			t.Errorf("%s: %s, %s", endpoint, f.Status, f.Detail)
		}
	}
}

func TestSelfReportedACP(t *testing.T) {
	visit := visitOf(finding.Ecommerce, document("/.well-known/acp.json", 404, ""))
	expect(t, visit, "acp.supported", "fail/absent")

	visit.Entry.SelfReported = []string{"acp"}
	f := findingOf(t, visit, "acp.supported")
	if f.Status != finding.Pass || f.Confidence != finding.Low || !strings.Contains(f.Detail, "self-reported") {
		t.Errorf("got %+v", f)
	}
}
