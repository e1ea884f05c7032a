package demoweb

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
)

var (
	trainingBots      = []string{"GPTBot", "ClaudeBot", "Google-Extended", "CCBot"}
	citationBots      = []string{"OAI-SearchBot", "Claude-SearchBot", "PerplexityBot"}
	userTriggeredBots = []string{"ChatGPT-User", "Claude-User", "Perplexity-User", "meta-externalfetcher"}
)

const (
	htmlType = "text/html; charset=utf-8"
	textType = "text/plain; charset=utf-8"
	jsonType = "application/json"

	shellPage = `<!doctype html><html><head><title>Loading</title><script defer src="/app.js"></script></head>` +
		`<body><div id="root"></div></body></html>`
	challengePage = `<!doctype html><title>Just a moment...</title><script>window._cf_chl_opt={}</script>`
)

// ServeHTTP answers a request as the site's traits decide. The first case that applies wins.
func (s inventedSite) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if s.has(shopify) {
		w.Header().Set("Powered-By", "Shopify")
	}

	path := r.URL.Path
	isItem := slices.Contains(s.items(), path)
	switch {
	case s.movedTo != "":
		http.Redirect(w, r, "https://"+s.movedTo+r.URL.RequestURI(), http.StatusMovedPermanently)
	case path == "/robots.txt" && !s.has(noRobots):
		send(w, http.StatusOK, textType, s.robots())
	case s.has(walled):
		w.Header().Set("Server", "cloudflare")
		w.Header().Set("Cf-Mitigated", "challenge")
		send(w, http.StatusForbidden, htmlType, challengePage)
	case s.refusesBot(r.UserAgent()):
		sendError(w, http.StatusForbidden)
	case isItem && s.has(paywalled):
		sendError(w, http.StatusPaymentRequired)
	case isItem && s.has(overloaded):
		w.Header().Set("Retry-After", "0") // so that the demo does not wait for its retries
		sendError(w, http.StatusServiceUnavailable)
	case r.Method == http.MethodPost:
		s.answerMCP(w, r)
	case path == "/" && s.has(markdown) && strings.Contains(r.Header.Get("Accept"), "text/markdown"):
		send(w, http.StatusOK, "text/markdown; charset=utf-8", s.llms())
	default:
		s.answerGet(w, path)
	}
}

// refusesBot reports whether the site's firewall turns a User-Agent away.
func (s inventedSite) refusesBot(userAgent string) bool {
	var refused []string
	if s.has(refusesAgents) {
		refused = append(refused, userTriggeredBots...)
	}
	if s.has(refusesCrawlers) {
		refused = slices.Concat(refused, trainingBots, citationBots)
	}
	return slices.ContainsFunc(refused, func(token string) bool { return strings.Contains(userAgent, token) })
}

func (s inventedSite) answerGet(w http.ResponseWriter, path string) {
	if contentType, body := s.document(path); body != "" {
		send(w, http.StatusOK, contentType, body)
		return
	}
	p, found := s.page(path)
	switch {
	case s.has(scripted): // such sites route in the browser, so every path is a page
		send(w, http.StatusOK, htmlType, shellPage)
	case found:
		send(w, http.StatusOK, htmlType, s.render(p))
	case s.has(softNotFound):
		send(w, http.StatusOK, htmlType, s.render(s.home()))
	default:
		sendError(w, http.StatusNotFound)
	}
}

// mcpToolList is the reply to tools/list. It takes the call's id.
const mcpToolList = `{"jsonrpc":"2.0","id":%s,"result":{"tools":[` +
	`{"name":"search_catalog","inputSchema":{"type":"object"}},` +
	`{"name":"get_product","inputSchema":{"type":"object"}},` +
	`{"name":"create_checkout","inputSchema":{"type":"object"}}]}}`

// answerMCP answers tools/list at the site's MCP endpoints, which is the only POST that the crawler sends.
func (s inventedSite) answerMCP(w http.ResponseWriter, r *http.Request) {
	atUCPEndpoint := s.has(ucpCheckout) && r.URL.Path == ucpEndpoint
	atShopifyEndpoint := s.has(shopify) && r.URL.Path == "/api/mcp"
	if !atUCPEndpoint && !atShopifyEndpoint {
		sendError(w, http.StatusNotFound)
		return
	}

	var call struct {
		ID     json.RawMessage `json:"id"`
		Method string          `json:"method"`
	}
	err := json.NewDecoder(r.Body).Decode(&call)
	if err != nil || call.Method != "tools/list" {
		sendError(w, http.StatusBadRequest)
		return
	}
	send(w, http.StatusOK, jsonType, fmt.Sprintf(mcpToolList, call.ID))
}

func send(w http.ResponseWriter, status int, contentType, body string) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	fmt.Fprint(w, body)
}

func sendError(w http.ResponseWriter, status int) {
	send(w, status, htmlType, fmt.Sprintf("<!doctype html><title>%d %s</title><h1>%[2]s</h1>", status, http.StatusText(status)))
}
