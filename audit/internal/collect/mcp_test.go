package collect

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// officialServer is a server of the official SDK that lists its tools two to a page.
func officialServer(t *testing.T, tools int, revisions []string, transport sdk.StreamableHTTPOptions) http.Handler {
	t.Helper()

	options := &sdk.ServerOptions{PageSize: 2, SupportedProtocolVersions: revisions}
	server := sdk.NewServer(&sdk.Implementation{Name: "shop", Version: "1"}, options)
	neverCalled := func(context.Context, *sdk.CallToolRequest, struct{}) (*sdk.CallToolResult, struct{}, error) {
		t.Error("a tool was called")
		return nil, struct{}{}, nil
	}
	for i := range tools {
		sdk.AddTool(server, &sdk.Tool{Name: fmt.Sprint("tool_", i)}, neverCalled)
	}

	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &transport)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodPost {
			t.Errorf("the endpoint got a %s", r.Method)
		}
		handler.ServeHTTP(w, r)
	})
}

// storefrontAudit audits a store with this handler at /api/mcp, and a server with one tool at /api/mcp/.
func storefrontAudit(t *testing.T, endpoint http.Handler) audited {
	t.Helper()
	site := filesAt(nil)
	site.Handle("/api/mcp", endpoint)
	site.Handle("/api/mcp/", officialServer(t, 1, nil, sdk.StreamableHTTPOptions{}))
	return auditOf(t, serve(t, site, finding.Ecommerce, finding.Commerce), loopbackOptions())
}

func TestToolsOfTheOfficialServer(t *testing.T) {
	const profile = `{"ucp":{"version":"2026-01-11","services":{"dev.ucp.shopping":{"mcp":{"endpoint":"/buy"}}}}}`

	for name, test := range map[string]struct {
		stateless bool
		revisions []string
		requests  int
	}{
		"stateless":                 {true, nil, 2},
		"stateful":                  {false, nil, 5},
		"stateless, of an old year": {true, []string{"2025-06-18"}, 5},
		"stateful, of an old year":  {false, []string{"2025-03-26"}, 5},
	} {
		for _, asJSON := range []bool{true, false} {
			t.Run(fmt.Sprint(name, ", JSON ", asJSON), func(t *testing.T) {
				transport := sdk.StreamableHTTPOptions{Stateless: test.stateless, JSONResponse: asJSON}
				site := filesAt(map[string]string{"/.well-known/ucp": profile})
				site.Handle("/buy", officialServer(t, 3, test.revisions, transport))

				a := auditOf(t, serve(t, site, finding.Ecommerce, finding.Commerce), loopbackOptions())

				a.expect(t, "ucp.mcp pass=3", "mcp.storefront fail")
				want := append(slices.Repeat([]string{"/buy"}, test.requests), "/api/mcp", "/api/mcp")
				if got := a.requests(evidence.ForMCP); !slices.Equal(got, want) {
					t.Errorf("posted to %q, want %q", got, want)
				}
			})
		}
	}
}

func TestHandshakeFollowsAnyRefusalOfTheFirstCall(t *testing.T) {
	for status, body := range map[int]string{
		http.StatusUnprocessableEntity: "Unexpected message, expect initialize request",
		http.StatusNotFound:            "Invalid session ID",
		http.StatusForbidden:           "No session",
		http.StatusBadRequest:          `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"Unauthorized: no session"}}`,
	} {
		server := officialServer(t, 2, []string{"2025-06-18"}, sdk.StreamableHTTPOptions{})
		refusesStateless := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Mcp-Method") != "" { // only the stateless revision sends it
				http.Error(w, body, status)
				return
			}
			server.ServeHTTP(w, r)
		})

		storefrontAudit(t, refusesStateless).expect(t, "mcp.storefront pass=2")
	}
}

func TestAModernErrorRulesOutTheHandshake(t *testing.T) {
	const later = "2027-01-01"
	for refusal, want := range map[string]struct {
		finding  string
		requests int
	}{
		`{"code":-32021}`: {"mcp.storefront fail", 1},
		`{"code":-32022,"data":{"supported":["` + later + `"]}}`: {"mcp.storefront pass=1", 2},
	} {
		a := storefrontAudit(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("MCP-Protocol-Version") != later {
				http.Error(w, `{"jsonrpc":"2.0","id":1,"error":`+refusal+`}`, http.StatusBadRequest)
				return
			}
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":2,"result":{"tools":[{"name":"search"}]}}`)
		}))

		a.expect(t, want.finding)
		if got := len(a.requests(evidence.ForMCP)); got != want.requests {
			t.Errorf("%s: %d requests, want %d", refusal, got, want.requests)
		}
	}
}

func TestPagesOfToolsAreBounded(t *testing.T) {
	a := storefrontAudit(t, officialServer(t, 20, nil, sdk.StreamableHTTPOptions{Stateless: true}))
	a.expect(t, "mcp.storefront pass=6")
	if got := a.findings["mcp.storefront"].Confidence; got != finding.Medium {
		t.Errorf("the confidence in a part of the list is %s", got)
	}
}

func TestAStreamThatNeverCloses(t *testing.T) {
	endless := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		fmt.Fprint(w, ": ready\r\n\r\ndata: "+`{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"search"}]}}`+"\r\n\r\n")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})

	storefrontAudit(t, endless).expect(t, "mcp.storefront pass=1")
}

func TestAPostFollowsOnlyItsEndpoint(t *testing.T) {
	storefrontAudit(t, http.RedirectHandler("/api/mcp/", http.StatusMovedPermanently)).expect(t, "mcp.storefront pass=1")

	a := storefrontAudit(t, http.RedirectHandler("/login", http.StatusTemporaryRedirect))
	a.expect(t, "mcp.storefront fail")
	if got := a.requests(evidence.ForMCP); !slices.Equal(got, []string{"/api/mcp"}) {
		t.Errorf("posted to %q", got)
	}
}
