package wellknown

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func errorOf[T any](read func([]byte) (T, error)) func([]byte) error {
	return func(body []byte) error {
		_, err := read(body)
		return err
	}
}

func outcome(err error) string {
	switch {
	case err == nil:
		return "valid"
	case errors.Is(err, ErrOther):
		return "other"
	case errors.Is(err, ErrEmpty), errors.Is(err, ErrNoMCPEntry):
		return "empty"
	}
	return "malformed"
}

const (
	agentCard = `"name":"Desk","description":"Answers","version":"1","capabilities":{},` +
		`"defaultInputModes":["text"],"defaultOutputModes":["text"]`
	oneSkill  = `"skills":[{"id":"a","name":"Ask","description":"Asks","tags":[]}]`
	acpFields = `"api_base_url":"https://a.test/acp","transports":["rest"],"capabilities":{"services":["checkout"]}`
)

// readers gives each reader's documents by the outcome that they should have.
var readers = map[string]struct {
	read      func([]byte) error
	documents map[string][]string
}{
	"mcp": {errorOf(ReadMCP), map[string][]string{
		"valid": {
			`{"$schema":"https://static.modelcontextprotocol.io/schemas/v1/server-card.schema.json",` +
				`"name":"test.a/desk","version":"1.0.0","description":"A desk"}`,
			`{"serverInfo":{"name":"desk"},"transport":{"type":"streamable-http","endpoint":"/mcp"},"capabilities":["tools"]}`,
			`{"name":"desk","transport":"http","serverUrl":"https://a.test/mcp"}`,
			`{"name":"test.a/desk","version":1,"remotes":[{"type":"sse","url":"https://{region}.a.test/sse"}]}`,
			`{"entries":[{"type":"application/ai-catalog+json",` +
				`"data":{"entries":[{"type":"application/mcp-server-card+json","url":"/a"}]}}]}`,
			`{"mcpServers":{"desk":{"url":"https://a.test/mcp"}}}`,
			`{"servers":[{"name":"desk","endpoint":"https://a.test/mcp"}]}`,
			`{"entries":[{"type":"text/markdown","url":"/a.md"},{"identifier":"urn:a",` +
				`"type":"application/mcp-server-card+json","data":{"name":"test.a/desk"}}]}`,
		},
		"empty":     {`{"entries":[]}`, `{"entries":[{"identifier":"urn:a","type":"application/a2a-agent-card+json","url":"/card"}]}`},
		"malformed": {`{"serverInfo":{"name":"desk"}}`, `{"entries":[{"type":"application/mcp-server-card+json"}]}`, `{"entries":3}`},
		"other":     {`{"name":"My API","version":"2"}`, `{"name":"NotFound","url":"/.well-known/mcp.json"}`},
	}},
	"oauth": {errorOf(ReadOAuth), map[string][]string{
		"valid": {
			`{"issuer":"https://a.test","authorization_endpoint":"https://a.test/a",` +
				`"token_endpoint":"https://a.test/t","response_types_supported":["code"]}`,
			`{"issuer":"https://a.test","token_endpoint":"https://a.test/t",` +
				`"grant_types_supported":["client_credentials"],"response_types_supported":[]}`,
			`{"issuer":"https://a.test","authorization_endpoint":"https://a.test/a","response_types_supported":["id_token"]}`,
			`{"resource":"https://a.test/mcp"}`,
		},
		"malformed": {`{"issuer":"https://a.test"}`, `{"authorization_servers":["https://a.test"]}`, `{"resource":"api"}`},
	}},
	"keys": {errorOf(CountSigningKeys), map[string][]string{
		"valid":     {`{"keys":[{},{"kty":"OKP","crv":"Ed25519","x":"AAAA"}]}`},
		"empty":     {`{"keys":[]}`},
		"malformed": {`{"keys":[{"kty":"OKP"}]}`, `{"keys":"none"}`},
	}},
	"catalog": {errorOf(ReadAPICatalog), map[string][]string{
		"valid": {
			`{"linkset":[{"anchor":"https://a.test/api","service-desc":[{"href":"/spec"}]}]}`,
			`{"linkset":[{"item":[{"href":"/api"}]}]}`,
		},
		"empty":     {`{"linkset":[]}`},
		"malformed": {`{"linkset":[{"anchor":"https://a.test/api"}]}`, `{"linkset":{}}`},
	}},
	"openapi": {errorOf(CountOpenAPIPaths), map[string][]string{
		"valid": {
			`{"openapi":"3.0.3","info":{"title":"A","version":1},"paths":{"/a":{}}}`,
			`{"openapi":"3.1.0","info":{"title":"A","version":"1"},"webhooks":{"sold":{}}}`,
			"# indented\n---\n  swagger: '2.0'\n  info: {title: A, version: 1}\n  paths: {/a: {}}\n",
			"  openapi : 3.1.0\n  x-info: &about {title: A, version: 1}\n  info: *about\n  paths: {/a: {}}\n",
			"%YAML 1.2\n---\nopenapi: 3.1.0\ninfo: {title: A, version: 1}\npaths: {/a: {}}\n",
			"# ours\r\nswagger: 2.0\r\ninfo:\r\n  title: A\r\n  version: 1.0\r\npaths:\r\n  /a: {}\r\n",
		},
		"empty": {`{"openapi":"3.1.0","info":{"title":"A","version":"1"},"paths":{}}`},
		"malformed": {
			`{"openapi":"3.0.3","info":{"title":"A","version":"1"},"components":{"schemas":{}}}`,
			"openapi: 3.1.0\ninfo: [",
			"openapi: 3.1.0\n",
		},
		"other": {"asyncapi: 3.0.0\n", "server:\n  swagger: true\n", "type Query { a: Int }"},
	}},
	"a2a": {errorOf(CountA2ASkills), map[string][]string{
		"valid": {
			`{` + agentCard + `,"url":"https://a.test/a2a",` + oneSkill + `}`,
			`{` + agentCard + `,"supportedInterfaces":[{"url":"a.test:443"}],` + oneSkill + `}`,
		},
		"empty":     {`{` + agentCard + `,"url":"https://a.test/a2a","skills":[]}`},
		"malformed": {`{` + agentCard + `,` + oneSkill + `}`, `{` + oneSkill + `}`},
	}},
	"skills": {errorOf(CountAgentSkills), map[string][]string{
		"valid": {
			`{"skills":[{"name":"find-a-kettle","type":"skill-md","description":"Finds","url":"a/SKILL.md",` +
				`"digest":"sha256:` + strings.Repeat("0a", 32) + `"}]}`,
			`{"skills":[{"name":"find","description":"Finds","files":["SKILL.md"]}]}`,
		},
		"empty":     {`{"skills":[]}`},
		"malformed": {`{"skills":[{"name":"Find--It","description":"Finds","files":["SKILL.md"]}]}`, `{"skills":["find"]}`},
	}},
	"tdmrep": {errorOf(CountTDMRules), map[string][]string{
		"valid":     {`[{"location":"/","tdm-reservation":1}]`, `[{"location":"/free/*","tdm-reservation":"0"}]`},
		"empty":     {`[]`},
		"malformed": {`[{"location":"/","tdm-reservation":2}]`, `{"location":"/","tdm-reservation":1}`, `[{"location":`},
	}},
	"ucp": {errorOf(ReadUCP), map[string][]string{
		"valid": {`{"ucp":{"version":"2026-08-25","services":{"a":[{"transport":"rest","endpoint":"/a"}]},"payment_handlers":{}}}`},
		"empty": {
			`{"ucp":{"version":"2026-08-25","services":{},"payment_handlers":{}}}`,
			`{"ucp":{"version":"2026-08-25","services":{"a":[],"b":[{"transport":"mcp"}],"c":{"rest":{}}}}}`,
		},
		"malformed": {`{"ucp":{"version":"2026-08-25"}}`, `{"ucp":{"version":"1.0","services":{}}}`, `{"ucp":true}`},
	}},
	"acp": {errorOf(ReadACP), map[string][]string{
		"valid":     {`{"protocol":{"name":"acp","version":"2026-04-17","supported_versions":["2026-04-17"]},` + acpFields + `}`},
		"malformed": {`{"protocol":{"name":"acp"}}`, `{` + acpFields + `}`},
		"other":     {`{"protocol":"agent-communication","agents":[]}`},
	}},
}

func TestDocuments(t *testing.T) {
	for name, reader := range readers {
		for want, documents := range reader.documents {
			for _, document := range documents {
				for _, body := range []string{document, "\r\n" + document + "\n"} {
					if err := reader.read([]byte(body)); outcome(err) != want {
						t.Errorf("%s: %q is %s (%v), want %s", name, body, outcome(err), err, want)
					}
				}
			}
		}
	}
}

func TestErrorBodiesAreSomeOtherPage(t *testing.T) {
	for name, reader := range readers {
		for _, body := range []string{
			"", "Not found", "null", "{}", `{"error":"not found"}`, `{"status":"ok"}`,
			`{"name":"NotFoundError","message":"no route","statusCode":404,"url":"https://a.test/x","resource":"/x"}`,
		} {
			if err := reader.read([]byte(body)); !errors.Is(err, ErrOther) {
				t.Errorf("%s: %q gives %v, want ErrOther", name, body, err)
			}
		}
	}
}

func TestTheStartOfADocumentIsMalformed(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for name, reader := range readers {
		for _, document := range reader.documents["valid"] {
			if !strings.ContainsAny(document[:1], "{[") {
				continue // the start of a YAML file is a YAML file
			}
			for range 20 {
				start := document[:1+random.IntN(len(document)-1)]
				if got := outcome(reader.read([]byte(start))); got != "malformed" {
					t.Errorf("%s: %q is %s", name, start, got)
				}
			}
		}
	}
}

func TestUCPIsReadByShape(t *testing.T) {
	const endpoint = "https://a.test/mcp"
	for _, c := range []struct {
		services, capabilities string
		want                   UCP
	}{
		{
			services:     `{"dev.ucp.shopping":{"rest":{"endpoint":"https://a.test/rest"},"mcp":{"endpoint":"https://a.test/mcp"}}}`,
			capabilities: `[{"name":"dev.ucp.shopping.checkout"}]`,
			want:         UCP{Checkout: true, MCPEndpoint: endpoint},
		},
		{
			services:     `{"dev.ucp.shopping":[{"transport":"embedded"},{"transport":"mcp","endpoint":"https://a.test/mcp"}]}`,
			capabilities: `{"dev.ucp.shopping.checkout":[{"version":"x"}]}`,
			want:         UCP{Checkout: true, MCPEndpoint: endpoint},
		},
		{
			services:     `{"dev.ucp.shopping":[{"transport":"rest","endpoint":"https://a.test/rest"}]}`,
			capabilities: `{"dev.ucp.shopping.checkout":[{}]}`,
		},
		{
			services:     `{"dev.ucp.shopping":[{"transport":"embedded"}]}`,
			capabilities: `[{"name":"dev.ucp.shopping.discount","extends":"dev.ucp.shopping.checkout"}]`,
		},
	} {
		body := `{"ucp":{"version":"2026-01-11","services":` + c.services + `,"capabilities":` + c.capabilities + `}}`
		want := c.want
		want.Version = "2026-01-11"
		got, err := ReadUCP([]byte(body))
		if err != nil || got != want {
			t.Errorf("%s: got %+v, %v; want %+v", body, got, err, want)
		}
	}
}

func FuzzReaders(f *testing.F) {
	for _, reader := range readers {
		for _, documents := range reader.documents {
			for _, document := range documents {
				f.Add([]byte(document))
			}
		}
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		for name, reader := range readers {
			plain := outcome(reader.read(body))
			padded := outcome(reader.read(append(slices.Clip(body), '\n')))
			if plain != padded {
				t.Errorf("%s: %s, but %s with a final newline", name, plain, padded)
			}
		}
	})
}
