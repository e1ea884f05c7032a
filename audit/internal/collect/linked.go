package collect

import (
	"net/http"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/linked"
)

// collectCatalogs fetches the catalogs that may list an MCP server.
func (v *visitor) collectCatalogs() { v.followLinks(linked.MCP) }

// followLinks fetches the places that the site points to, until one has the document.
func (v *visitor) followLinks(kind linked.Kind) {
	site := linked.Site{Visit: v.Visit, Replies: v.replies}
	if v.robots.File != nil {
		site.Agentmaps = v.robots.File.Agentmaps
	}

	for range linked.MaxFollowed {
		target, topic := site.Next(kind)
		if target == nil {
			return
		}
		v.fetcher.Do(fetch.Request{
			Purpose: evidence.ForLinked,
			Topic:   topic,
			URL:     target.String(),
			Header:  http.Header{"Accept": {kind.Accept}},
		})
	}
}
