package collect

import (
	"net/http"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/mcp"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

const (
	toolPages    = 3
	mcpBodyLimit = 2 << 20
)

// conversation is our talk with one MCP endpoint.
type conversation struct {
	visitor  *visitor
	topic    string
	endpoint string
	moved    bool // we have followed its one redirect
	session  mcp.Session
}

// listTools asks an endpoint for its tools: first as the stateless revision does, and then,
// if that is not understood, after the handshake of the earlier ones.
func (v *visitor) listTools(topic, endpoint string) {
	c := &conversation{visitor: v, topic: topic, endpoint: endpoint}
	answer, r := c.send(c.session.ListTools(nil))
	if needsHandshake(answer, r) {
		if answer, r = c.send(c.session.Initialize()); answer.Revision == "" {
			return
		}
		c.send(c.session.Initialized(answer, r.Header))
		answer, _ = c.send(c.session.ListTools(nil))
	}
	for page := 1; page < toolPages && answer.NextCursor != nil; page++ {
		answer, _ = c.send(c.session.ListTools(answer.NextCursor))
	}
}

func needsHandshake(answer mcp.Answer, r *reply.Reply) bool {
	if r == nil || r.Status == http.StatusUnauthorized || r.Status == http.StatusForbidden || r.Obstacle() == finding.RateLimited {
		return false
	}
	if answer.Error != nil {
		return r.Status == http.StatusBadRequest || !answer.Error.WantsCredentials()
	}
	// Servers differ in the status with which they refuse a call that comes before the handshake.
	return r.Status == http.StatusBadRequest || r.Status == http.StatusUnprocessableEntity
}

// send posts a call. The reply is nil if there was none, and the answer is zero if the reply holds none.
func (c *conversation) send(call mcp.Call) (mcp.Answer, *reply.Reply) {
	stream := mcp.Stream{ID: call.ID}
	r := c.visitor.final(c.visitor.session.Do(fetch.Request{
		Purpose: evidence.ForMCP, Topic: c.topic, URL: c.endpoint, Header: call.Header, Post: call.Body,
		Limit: mcpBodyLimit, NoRedirects: true, Until: stream.Answered,
	}))
	if r == nil {
		return mcp.Answer{}, nil
	}
	// A POST follows the endpoint to another host, scheme or final slash, and never to another page.
	if target := redirectOf(r); target != nil && !c.moved && strings.TrimSuffix(target.Path, "/") == strings.TrimSuffix(r.URL.Path, "/") {
		c.endpoint, c.moved = target.String(), true
		return c.send(call)
	}
	answer, _ := mcp.ReadAnswer(r.Body(), call.ID)
	return answer, r
}

// redirectOf returns where a reply redirects to, or nil.
func redirectOf(r *reply.Reply) *url.URL {
	if r == nil || r.Status/100 != 3 || r.Header.Get("Location") == "" {
		return nil
	}
	return address.Resolve(r.URL, r.Header.Get("Location"))
}
