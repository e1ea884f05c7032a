package collect

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/linked"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/formats/wellknown"
)

const (
	maxToolPages = 3
	mcpBodyLimit = 2 << 20
)

// mcpClient sends calls to one MCP endpoint.
type mcpClient struct {
	visitor    *visitor
	topic      string
	endpoint   string
	redirected bool // it follows only one redirect
	session    mcp.Session
}

// listTools asks an endpoint for its tools: first as the stateless revision of MCP does,
// and then, if that is not understood, after the handshake of the earlier revisions.
func (v *visitor) listTools(topic, endpoint string) {
	c := &mcpClient{visitor: v, topic: topic, endpoint: endpoint}

	answer, r := c.send(c.session.ListTools(nil))
	if c.negotiate(answer, r) {
		answer, _ = c.send(c.session.ListTools(nil))
	}

	for pagesRead := 1; pagesRead < maxToolPages && answer.NextCursor != nil; pagesRead++ {
		answer, _ = c.send(c.session.ListTools(answer.NextCursor))
	}

	// An endpoint that asks for a token shows where the site's OAuth metadata is.
	if v.collects(finding.WellKnown) {
		v.followLinks(linked.OAuth)
	}
}

// negotiate tries to mend a refusal of the first call, and reports whether the call is worth sending again.
func (c *mcpClient) negotiate(answer mcp.Answer, r *reply.Reply) bool {
	if answer.Error.RulesOutHandshake() {
		return c.session.AdoptRevision(answer.Error)
	}
	return needsHandshake(answer, r) && c.handshake()
}

// needsHandshake reports whether a first call was refused in a way that the handshake may mend. Servers refuse a call that
// comes before it with any 4xx, a plain 404 included, so only a demand for credentials, payment or patience rules it out.
func needsHandshake(answer mcp.Answer, r *reply.Reply) bool {
	switch {
	case r == nil, r.IsWall(), reply.IsRateLimit(r.Status):
		return false
	case r.Status == http.StatusUnauthorized, r.Status == http.StatusPaymentRequired, wellknown.AsksForToken(r.Header):
		return false
	case answer.Error != nil:
		// Some servers call the lack of a session "unauthorized".
		return r.Status == http.StatusBadRequest || !answer.Error.WantsCredentials()
	}
	return r.Status/100 == 4
}

// handshake opens a session, and reports whether the server agreed to one.
func (c *mcpClient) handshake() bool {
	answer, r := c.send(c.session.Initialize())
	if answer.Revision == "" {
		return false
	}

	c.send(c.session.Initialized(answer, r.Header))
	return true
}

// send posts a call. The reply is nil if there was none, and the answer is zero if the reply holds none.
func (c *mcpClient) send(call mcp.Call) (mcp.Answer, *reply.Reply) {
	stream := mcp.Stream{ID: call.ID}
	posted := c.visitor.fetcher.Do(fetch.Request{
		Purpose:     evidence.ForMCP,
		Topic:       c.topic,
		URL:         c.endpoint,
		Header:      call.Header,
		Post:        call.Body,
		Limit:       mcpBodyLimit,
		NoRedirects: true,
		Until:       stream.Answered,
	})
	r := c.visitor.finalReply(posted)
	if r == nil {
		return mcp.Answer{}, nil
	}

	// A POST follows the endpoint to another host, scheme or final slash, and never to another page.
	target := redirectTarget(r)
	if target != nil && !c.redirected && samePath(target, r.URL) {
		c.endpoint = target.String()
		c.redirected = true
		return c.send(call)
	}

	answer, _ := mcp.ReadAnswer(r.Body(), call.ID)
	return answer, r
}

// samePath reports whether two URLs have the same path, but for a final slash.
func samePath(a, b *url.URL) bool {
	return strings.TrimSuffix(a.Path, "/") == strings.TrimSuffix(b.Path, "/")
}

// redirectTarget returns where a reply redirects to, or nil. The reply may be nil.
func redirectTarget(r *reply.Reply) *url.URL {
	if r == nil || r.Status/100 != 3 || r.Header.Get("Location") == "" {
		return nil
	}
	return address.Resolve(r.URL, r.Header.Get("Location"))
}
