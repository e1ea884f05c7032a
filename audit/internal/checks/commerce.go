package checks

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

var (
	ucpPaths = []evidence.Document{{Path: wellknown.UCPPath, Accept: acceptJSON}}
	acpPaths = []evidence.Document{{Path: "/.well-known/acp.json", Accept: acceptJSON}}
)

var commerceChecks = slices.Concat(storefrontChecks, []check{
	documentCheck(finding.Check{
		ID: "ucp.profile", Revision: 1, Class: finding.Deterministic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "UCP profile",
		PassesWhen:  "/.well-known/ucp is a valid profile of any published shape",
		Source:      "Universal Commerce Protocol, 2026-01-11 to 2026-08-25",
		Severity:    finding.SeverityHigh,
		Remediation: "Publish a Universal Commerce Protocol profile at /.well-known/ucp, or turn on your platform's support for it.",
	}, ucpPaths, onUCP(func(_ *site, _ sight, profile wellknown.UCP) verdict { return pass("version %s", profile.Version) })),

	documentCheck(finding.Check{
		ID: "ucp.checkout", Revision: 1, Class: finding.Deterministic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "UCP checkout",
		PassesWhen:  "the UCP profile offers dev.ucp.shopping.checkout",
		Source:      "Universal Commerce Protocol, checkout capability",
		Severity:    finding.SeverityHigh,
		Remediation: "Implement UCP's checkout capability and list dev.ucp.shopping.checkout in your profile.",
	}, ucpPaths, onUCP(judgeUCPCheckout)),

	documentCheck(finding.Check{
		ID: "ucp.mcp", Revision: 1, Class: finding.Deterministic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "UCP's MCP endpoint lists tools",
		PassesWhen:  "tools/list gives tools at the profile's MCP endpoint; warns if the server is there but protected",
		Unit:        "tools",
		Source:      "Universal Commerce Protocol, MCP binding; MCP Streamable HTTP",
		Severity:    finding.SeverityHigh,
		Remediation: "Name an MCP endpoint in your UCP profile, and let it answer tools/list without credentials.",
	}, ucpPaths, onUCP(judgeUCPEndpoint)),

	{Check: finding.Check{
		ID: "mcp.storefront", Revision: 1, Class: finding.Deterministic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "Storefront MCP server lists tools",
		PassesWhen:  "tools/list gives tools at /api/mcp; warns if the server is there but protected",
		Unit:        "tools",
		Source:      "Shopify Storefront MCP; MCP Streamable HTTP",
		Severity:    finding.SeverityMedium,
		Remediation: "Run an MCP server at /api/mcp, with tools to search your catalogue and policies, that answers tools/list without credentials.",
	}, site: func(s *site) verdict { return s.creditPlatform(s.judgeTools(mcp.StorefrontEndpoint), "") }},

	{Check: finding.Check{
		ID: "acp.supported", Revision: 1, Class: finding.Deterministic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "ACP is supported",
		PassesWhen:  "/.well-known/acp.json is valid, or the manifest gives acp as self-reported (at low confidence)",
		Source:      "Agentic Commerce Protocol, discovery (2026-04-17)",
		Severity:    finding.SeverityMedium,
		Remediation: "If you accept Agentic Commerce Protocol checkouts, say so in a discovery document at /.well-known/acp.json.",
	}, documents: acpPaths, site: judgeACP},
})

// creditPlatform marks what Shopify grants: whatever one of its stores has, or what points to its own hosts.
func (s *site) creditPlatform(v verdict, target string) verdict {
	if v.status != finding.Pass && v.status != finding.Warn {
		return v
	}
	var host string
	if u, err := url.Parse(target); err == nil {
		host = "." + u.Hostname()
	}
	if strings.HasSuffix(host, ".myshopify.com") || strings.HasSuffix(host, ".shopify.com") || s.platform() == platform.Shopify {
		return v.saying("%s (via Shopify)", v.detail)
	}
	return v
}

// onUCP makes a document's judge of a function that reads a valid profile.
func onUCP(judge func(*site, sight, wellknown.UCP) verdict) func(*site, sight) verdict {
	return func(s *site, seen sight) verdict {
		profile, err := wellknown.ReadUCP(seen.Text())
		if err != nil {
			return unusable(err)
		}
		return s.creditPlatform(judge(s, seen, profile), profile.MCPEndpoint)
	}
}

func judgeUCPCheckout(_ *site, _ sight, profile wellknown.UCP) verdict {
	if !profile.Checkout {
		return fail(finding.Absent, "the profile does not offer checkout")
	}
	return pass("the profile offers checkout")
}

func judgeUCPEndpoint(s *site, seen sight, profile wellknown.UCP) verdict {
	switch {
	case profile.MCPEndpoint == "":
		return fail(finding.Absent, "the profile names no MCP endpoint")
	case address.Resolve(seen.URL, profile.MCPEndpoint) == nil:
		return fail(finding.Malformed, "the profile's MCP endpoint is no web address").quoting(profile.MCPEndpoint)
	}
	return s.judgeTools(mcp.UCPEndpoint)
}

func judgeACP(s *site) verdict {
	found := s.judgeDocuments(s.documents(acpPaths), func(_ *site, seen sight) verdict {
		document, err := wellknown.ReadACP(seen.Text())
		switch {
		case err != nil:
			return unusable(err)
		case !document.Checkout:
			return pass("discovered, though checkout is not among its services")
		}
		return pass("discovered, with checkout")
	})
	if found.status != finding.Pass && slices.Contains(s.Entry.SelfReported, "acp") {
		return pass("self-reported in the manifest, and not verified").atMost(finding.Low)
	}
	return found
}
