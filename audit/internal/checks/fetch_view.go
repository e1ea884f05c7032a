package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// fetchView is what came of one fetch: a reply to judge, or the obstacle that kept it from us.
// It has both when the reply is itself the obstacle, as a wall or a 503 is.
type fetchView struct {
	*reply.Reply                 // the final reply; nil when there was none
	fetch        *evidence.Fetch // nil when the request was never made
	obstacle     finding.Reason  // why there is nothing to judge; empty when there is something
	page         *page.Page      // set by readPage, unless there is an obstacle
}

// ok reports whether the fetch got a 2xx reply and met no obstacle.
func (f fetchView) ok() bool { return f.obstacle == "" && f.Status/100 == 2 }

// skipped is the verdict on a fetch that met an obstacle.
func (f fetchView) skipped() verdict {
	v := skip(f.obstacle)
	if f.fetch != nil {
		v = v.withQuote(f.fetch.Error)
	}
	if f.Reply != nil {
		v = v.withDetail("HTTP %d", f.Status)
	}
	return v.basedOn(f)
}

// links returns the entries of a parsed page's Link headers, and then its link tags.
func (f fetchView) links() []page.Link {
	links := page.HeaderLinks(f.Header.Values("Link"))
	// A header's links are resolved here, because the page's base tag does not apply to them.
	for i, link := range links {
		if target := address.Resolve(f.URL, link.Href); target != nil {
			links[i].Href = target.String()
		}
	}
	return append(links, f.page.Links...)
}
