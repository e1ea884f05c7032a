package checks

import (
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
)

// judgeTools reads our conversation with an MCP endpoint. The last reply says why, if no tools came of it.
func (s *site) judgeTools(endpoint string) verdict {
	last := s.look(nil)
	var answer mcp.Answer
	var listed sight
	tools := map[string]bool{}
	for _, fetch := range s.All(evidence.ForMCP) {
		if fetch.Topic != endpoint {
			continue
		}
		if last, answer = s.look(fetch), (mcp.Answer{}); last.Reply != nil {
			answer, _ = mcp.ReadAnswer(last.Body(), mcp.CallID(fetch.Last().RequestBody))
		}
		for _, name := range answer.Tools {
			tools[name], listed = true, last
		}
	}
	if len(tools) == 0 {
		return withoutTools(last, answer, endpoint == mcp.UCPEndpoint).from(last)
	}
	v := pass("tools listed: %d", len(tools))
	if answer.Tools == nil || answer.NextCursor != nil {
		v = pass("tools listed: %d, on the pages that were read", len(tools)).atMost(finding.Medium)
	}
	return v.measuring(float64(len(tools))).quoting(strings.Join(slices.Sorted(maps.Keys(tools)), ", ")).citing(listed)
}

// withoutTools judges a reply that lists none. At an endpoint that the site itself declared, any 401 is the server's;
// at one that we guessed, it could be a gateway's reply to every path.
func withoutTools(seen sight, answer mcp.Answer, declared bool) verdict {
	if seen.Reply == nil || seen.blind == finding.Challenged || seen.blind == finding.RateLimited || seen.blind == finding.PaymentRequired {
		return seen.skipped()
	}
	denied := seen.Status == http.StatusUnauthorized || seen.Status == http.StatusForbidden
	bearer := strings.Contains(strings.ToLower(strings.Join(seen.Header.Values("WWW-Authenticate"), ",")), "bearer")
	switch {
	case answer.Error.WantsCredentials(), denied && (bearer || answer.Error != nil), declared && seen.Status == http.StatusUnauthorized:
		return warn("protected", "the server is there, but lists its tools only to agents that it knows (HTTP %d)", seen.Status)
	case answer.Tools != nil:
		return fail("empty", "the server lists no tools").measuring(0)
	case answer.Error != nil && seen.Status < http.StatusInternalServerError:
		return fail("rpc_error", "the server answers with JSON-RPC error %d", answer.Error.Code).quoting(answer.Error.Message)
	case seen.ok():
		return fail(finding.Soft404, "the reply is no MCP server's")
	case seen.Status/100 == 3:
		return fail(finding.Soft404, "the endpoint redirects elsewhere")
	case seen.blind == "", seen.Status == http.StatusNotImplemented,
		seen.blind == finding.Refused && seen.Status/100 == 4 && !denied && seen.Status != http.StatusUnavailableForLegalReasons:
		// Such as 405 from a file server, or 422 from a framework that wanted a form.
		return fail(finding.Absent, "HTTP %d", seen.Status)
	}
	return seen.skipped()
}
