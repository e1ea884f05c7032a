package checks

import (
	"strings"
	"testing"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
	"github.com/sitewave-project/sitewave/audit/internal/formats/storefront"
	"github.com/sitewave-project/sitewave/audit/robots"
)

// passingVisit is a visit to an invented site that passes every check. It holds
// every kind of evidence that a check reads, and each document at its main path.
func passingVisit(vertical finding.Vertical) *evidence.Visit {
	subject := validArticle
	if vertical == finding.Ecommerce {
		subject = validProduct
	}
	home := validPage("/", validOrganization)
	const tools = `{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"search"}]}}`

	visit := visitOf(vertical,
		robotsReply(200, validRobots),
		homePage(home, "Link", "</.well-known/api-catalog>; rel=api-catalog"),
		sampledPage("/products/kettle", validPage("/products/kettle", subject)),
		sampledPage("/products/teapot", validPage("/products/teapot", subject)),
		served(evidence.ForNotFound, "", "/made-up", 404, ""),
		served(evidence.ForSitemap, sitemap.Declared, "/sitemap.xml", 200, validSitemap),
		served(evidence.ForMarkdown, "", "/", 200, "# Kettles", "Content-Type", "text/markdown"),
		served(evidence.ForPlainHTTP, "", "/", 301, "", "Location", origin+"/"),
		served(evidence.ForListing, "", "/collections/all", 200, validListing),
		toolsReply(mcp.StorefrontEndpoint, 200, tools),
		toolsReply(mcp.UCPEndpoint, 200, tools),
	)
	for _, wanted := range Builtin().Documents(visit.Settings) {
		if body, ok := validDocuments[wanted.Path]; ok {
			visit.Fetches = append(visit.Fetches, document(wanted.Path, 200, body))
		} else {
			visit.Fetches = append(visit.Fetches, document(wanted.Path, 404, ""))
		}
	}
	for _, policy := range storefront.Policies() {
		topic := string(policy)
		visit.Fetches = append(visit.Fetches, answeredWith("content", evidence.ForPolicy, topic, "/policies/"+topic))
	}
	for _, agent := range accessAgents() {
		visit.Fetches = append(visit.Fetches, served(evidence.ForAccess, agent, "/", 200, home))
	}

	visit.Render = &evidence.Render{URL: origin + "/", Status: 200, Load: time.Second, Bytes: 1000, DOM: []byte(home)}
	visit.Probe = &evidence.Probe{Reply: modelReply("end_turn", classification(true, true))}
	return visit
}

// accessAgents lists the topics of the access collector's requests.
func accessAgents() []string {
	agents := []string{evidence.Browser}
	for _, bot := range robots.Bots() {
		if bot.Probe != "" {
			agents = append(agents, bot.Token)
		}
	}
	return agents
}

func validPage(path, jsonld string) string {
	return `<!doctype html><html lang=en><title>Kettles at ` + path + `</title>
		<meta name=description content=Kettles><link rel=canonical href="` + path + `">
		<link rel=alternate type=application/rss+xml href=/feed.xml>
		<meta property=og:title content=Kettles><meta property=og:type content=website>
		<meta property=og:image content=/a.jpg><meta property=og:url content="` + path + `">` +
		jsonldScript(jsonld) + `
		<main><h1>Kettles</h1><h2 id=price>Price</h2><p>$24.50<p>` + strings.Repeat("It boils water for tea. ", 20) + `
		<a href=/buy>Buy now</a><form toolname=search></form></main>`
}

const (
	validRobots = `User-agent: GPTBot
Disallow: /

User-agent: OAI-SearchBot
Allow: /
Content-Signal: ai-train=no
`
	validSitemap = `<urlset><url><loc>` + origin + `/products/kettle</loc><lastmod>2026-05-08</lastmod></url></urlset>`
	validListing = `<!doctype html><title>All products</title><main>
		<a href=/products/kettle>Kettle</a> <a href=/products/teapot>Teapot</a> <a href=/products/cup>Cup</a></main>`
	validOrganization = `{"@type":"Organization","name":"Example","email":"shop@example.test"}`
	validArticle      = `{"@type":"Article","headline":"Kettles","datePublished":"2026-05-08","dateModified":"2026-05-09",
		"author":{"name":"A Writer","url":"https://example.test/writer"},"publisher":{"name":"Example"}}`
	validProduct = `{"@type":"Product","name":"Kettle","image":"/a.jpg","brand":"Example","sku":"K-1",
		"aggregateRating":{"ratingValue":4,"ratingCount":3},"review":{"reviewBody":"It boils."},
		"offers":{"price":"24.50","priceCurrency":"USD","availability":"https://schema.org/InStock"}}`
)

// validDocuments holds a valid document for each main path.
var validDocuments = map[string]string{
	"/llms.txt":                "# Kettles\n- [Docs](/docs)\n- [Pricing](/pricing)",
	"/llms-full.txt":           "All about kettles.",
	"/agents.md":               "# For agents",
	"/openapi.json":            `{"openapi":"3.1.0","info":{"title":"A","version":"1"},"paths":{"/a":{"get":{}}}}`,
	"/.well-known/mcp.json":    `{"serverInfo":{"name":"desk"},"transport":{"endpoint":"/mcp"}}`,
	"/.well-known/api-catalog": `{"linkset":[{"anchor":"https://example.test/api","service-desc":[{"href":"/openapi.json"}]}]}`,
	"/.well-known/tdmrep.json": `[{"location":"/","tdm-reservation":1}]`,

	"/.well-known/oauth-authorization-server": `{"issuer":"https://example.test","response_types_supported":["code"],
		"authorization_endpoint":"https://example.test/a","token_endpoint":"https://example.test/t"}`,
	"/.well-known/http-message-signatures-directory": `{"keys":[
		{"kty":"OKP","crv":"Ed25519","x":"AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA"}]}`,
	"/.well-known/agent-card.json": `{"name":"Desk","description":"Sells kettles","url":"https://example.test/a2a","version":"1",
		"capabilities":{},"defaultInputModes":["text/plain"],"defaultOutputModes":["text/plain"],
		"skills":[{"id":"sell","name":"Sell","description":"Sells","tags":["kettles"]}]}`,
	"/.well-known/agent-skills/index.json": `{"skills":[{"name":"sell","description":"Sells","files":["SKILL.md"]}]}`,
	"/.well-known/ucp": `{"ucp":{"version":"2026-04-08",
		"services":{"dev.ucp.shopping":[{"transport":"mcp","endpoint":"https://example.test/mcp"}]},
		"capabilities":{"dev.ucp.shopping.checkout":[{"version":"2026-04-08"}]}}}`,
	"/.well-known/acp.json": `{"protocol":{"name":"acp","version":"2026-04-17","supported_versions":["2026-04-17"]},
		"api_base_url":"https://example.test/acp","transports":["rest"],"capabilities":{"services":["checkout"]}}`,
}

func TestTheInventedSitePassesEveryCheck(t *testing.T) {
	passed := map[string]bool{}
	for _, vertical := range finding.Verticals() {
		for _, f := range run(t, passingVisit(vertical)).Findings {
			if f.Status != finding.Pass {
				t.Errorf("%s is %s/%s (%s) on the %s site", f.Check, f.Status, f.Reason, f.Detail, vertical)
			}
			passed[f.Check] = true
		}
	}
	if want := len(Builtin().Checks()); len(passed) != want {
		t.Errorf("%d checks ran, want %d", len(passed), want)
	}
}
