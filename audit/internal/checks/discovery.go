package checks

import (
	"errors"
	"net/url"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/linked"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

var tdmrepPaths = []evidence.Document{{Path: "/.well-known/tdmrep.json", Accept: wellknown.AcceptJSON}}

var discoveryChecks = []check{
	linkedDocumentCheck(finding.Check{
		ID:         "mcp.discovery",
		Revision:   2,
		Class:      finding.Deterministic,
		Collector:  finding.Core,
		Scope:      finding.OncePerSite,
		Title:      "MCP server is announced",
		PassesWhen: "a server card, or a catalog with an MCP entry, of any generation is served",
		Source:     "MCP Server Cards (SEP-2127, and the draft SEP-1649); Agentic Resource Discovery",
		Severity:   finding.SeverityLow,
		Remediation: "If you run an MCP server, list its server card in /.well-known/ai-catalog.json, " +
			"and serve the card at /.well-known/mcp.json for older clients.",
	}, linked.MCP, judgeMCPDiscovery),

	linkedDocumentCheck(finding.Check{
		ID:          "oauth.metadata",
		Revision:    2,
		Class:       finding.Deterministic,
		Collector:   finding.WellKnown,
		Scope:       finding.OncePerSite,
		Title:       "OAuth metadata",
		PassesWhen:  "valid metadata describes an authorization server, an OpenID provider or a protected resource",
		Source:      "RFC 8414, RFC 9728, OpenID Connect Discovery 1.0",
		Severity:    finding.SeverityLow,
		Remediation: "If agents can sign in, describe your issuer and its endpoints at /.well-known/oauth-authorization-server.",
	}, linked.OAuth, judgeOAuth),

	documentCheck(finding.Check{
		ID:         "webbotauth.directory",
		Revision:   2,
		Class:      finding.Deterministic,
		Collector:  finding.WellKnown,
		Scope:      finding.OncePerSite,
		Title:      "Web Bot Auth key directory",
		PassesWhen: "the directory is a JWK Set with at least one public key",
		Source:     "IETF draft: HTTP Message Signatures Directory",
		Severity:   finding.SeverityLow,
		Remediation: "If you run a bot that signs its requests, " +
			"publish its keys at /.well-known/http-message-signatures-directory. Otherwise serve nothing there.",
	}, []evidence.Document{
		{
			Path:   "/.well-known/http-message-signatures-directory",
			Accept: "application/http-message-signatures-directory+json, " + wellknown.AcceptJSON,
		},
	}, byCount("public keys", wellknown.CountSigningKeys)),

	linkedDocumentCheck(finding.Check{
		ID:          "api.catalog",
		Revision:    2,
		Class:       finding.Deterministic,
		Collector:   finding.WellKnown,
		Scope:       finding.OncePerSite,
		Title:       "API catalog",
		PassesWhen:  "the catalog, at its path or linked from the home page, is a linkset with a link to at least one API",
		Source:      "RFC 9727",
		Severity:    finding.SeverityLow,
		Remediation: "If you offer APIs, list them in a linkset at /.well-known/api-catalog, each with a service-desc link.",
	}, linked.APICatalog, byCount("links to APIs", countAPILinks)),

	linkedDocumentCheck(finding.Check{
		ID:         "api.openapi",
		Revision:   2,
		Class:      finding.Deterministic,
		Collector:  finding.WellKnown,
		Scope:      finding.OncePerSite,
		Title:      "OpenAPI description",
		PassesWhen: "a description with a title, a version and paths is linked as service-desc or has a recommended file name",
		Source:     "OpenAPI Specification 2.0 to 3.2; RFC 8631",
		Severity:   finding.SeverityLow,
		Remediation: "If you offer an API, serve its description at /openapi.json, " +
			"or link to it as service-desc from the API catalog.",
	}, linked.OpenAPI, byCount("paths", wellknown.CountOpenAPIPaths)),

	documentCheck(finding.Check{
		ID:          "a2a.card",
		Revision:    2,
		Class:       finding.Deterministic,
		Collector:   finding.WellKnown,
		Scope:       finding.OncePerSite,
		Title:       "A2A agent card",
		PassesWhen:  "the card has its required fields, an endpoint and at least one skill",
		Source:      "Agent2Agent Protocol 0.2 to 1.0",
		Severity:    finding.SeverityLow,
		Remediation: "If you run an agent that other agents may call, describe it at /.well-known/agent-card.json.",
	}, []evidence.Document{
		{Path: "/.well-known/agent-card.json", Accept: wellknown.AcceptJSON},
		{Path: "/.well-known/agent.json", Accept: wellknown.AcceptJSON},
	}, byCount("skills", wellknown.CountA2ASkills)),

	documentCheck(finding.Check{
		ID:         "skills.index",
		Revision:   2,
		Class:      finding.Deterministic,
		Collector:  finding.WellKnown,
		Scope:      finding.OncePerSite,
		Title:      "Agent Skills index",
		PassesWhen: "the index lists at least one skill with its required fields",
		Source:     "Agent Skills discovery 0.1.0 and 0.2.0",
		Severity:   finding.SeverityLow,
		Remediation: "List your skills at /.well-known/agent-skills/index.json, each with a name, type, description, " +
			"url and digest.",
	}, []evidence.Document{
		{Path: "/.well-known/agent-skills/index.json", Accept: wellknown.AcceptJSON},
		{Path: "/.well-known/skills/index.json", Accept: wellknown.AcceptJSON},
	}, byCount("skills", wellknown.CountAgentSkills)),

	documentCheck(finding.Check{
		ID:          "agents.md",
		Revision:    2,
		Class:       finding.Deterministic,
		Collector:   finding.WellKnown,
		Scope:       finding.OncePerSite,
		Title:       "agents.md",
		PassesWhen:  "/agents.md is non-empty text, not HTML",
		Unit:        "bytes",
		Source:      "Shopify's agents.md convention",
		Severity:    finding.SeverityLow,
		Remediation: "Serve /agents.md: Markdown that tells an agent what it can do on your site, and through which endpoints.",
	}, []evidence.Document{{Path: "/agents.md"}}, judgeTextDocument),

	{
		Check: finding.Check{
			ID:         "licence.declared",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.WellKnown,
			Scope:      finding.OncePerSite,
			Title:      "Licence terms for machines",
			PassesWhen: "robots.txt or a page gives an RSL licence, or TDMRep is declared by its file, a header or a meta tag",
			Source:     "Really Simple Licensing 1.0; W3C TDM Reservation Protocol",
			Severity:   finding.SeverityLow,
			Remediation: `Point to your terms with a "License: URL" line in robots.txt, ` +
				`or reserve text and data mining rights in /.well-known/tdmrep.json.`,
		},
		documents: tdmrepPaths,
		judgeSite: judgeLicence,
	},
}

// unusable is the verdict on a document that its reader refused.
func unusable(err error) verdict {
	switch {
	case errors.Is(err, wellknown.ErrOther):
		return fail(finding.Soft404, "some other reply stands in its place").conclusive()
	case errors.Is(err, wellknown.ErrNoMCPEntry):
		return fail(finding.Absent, "%v", err)
	case errors.Is(err, wellknown.ErrEmpty):
		return fail(finding.Empty, "%v", err)
	case errors.Is(err, wellknown.ErrTooLarge):
		return skip(finding.TooLarge).withDetail("%v", err)
	}
	return fail(finding.Malformed, "%v", err)
}

// byCount makes the judge of a document that lists things. It passes unless count refuses the document.
func byCount(things string, count func(body []byte) (int, error)) fetchJudge {
	return func(_ *visitView, fetched fetchView) verdict {
		n, err := count(fetched.Text())
		if err != nil {
			return unusable(err)
		}
		return pass("%s, %s: %d", placeOf(fetched), things, n)
	}
}

func countAPILinks(body []byte) (int, error) {
	catalog, err := wellknown.ReadAPICatalog(body)
	return catalog.Links, err
}

// placeOf says where a document was found. A linked address is the site's own words, so a detail may not hold it.
func placeOf(fetched fetchView) string {
	if fetched.fetch.Purpose == evidence.ForDocument {
		return "at " + fetched.fetch.Topic
	}
	return "at a linked address"
}

func judgeMCPDiscovery(_ *visitView, fetched fetchView) verdict {
	form, err := wellknown.ReadMCP(fetched.Text())
	if err != nil {
		return unusable(err)
	}
	return pass("%s %s", form, placeOf(fetched))
}

func judgeOAuth(view *visitView, fetched fetchView) verdict {
	metadata, err := wellknown.ReadOAuth(fetched.Text())
	if err != nil {
		return unusable(err)
	}

	v := pass("an authorization server %s", placeOf(fetched))
	if metadata.Resource {
		v = pass("a protected resource %s", placeOf(fetched))
	}
	// Hosted sign-in services publish their own issuer on each customer's domain.
	subject, err := url.Parse(metadata.Subject)
	if err == nil && subject.Host != fetched.URL.Host {
		v = v.withDetail("%s, under another host's name, which strict clients refuse", v.detail)
	}
	return view.creditPlatform(v.withQuote(metadata.Subject), metadata.Subject)
}
