// Package collect decides what to request from a site. Each collector adds
// fetches to the site's visit; none judges what it gets.
package collect

import (
	"context"
	"fmt"
	"hash/fnv"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// acceptHTML is what a request for a page accepts.
const acceptHTML = "text/html,application/xhtml+xml,*/*;q=0.8"

// Plan is what every visit of a crawl is to collect, beside what its settings say.
type Plan struct {
	Documents []evidence.Document // the files that checks have declared
	Browser   *Browser            // nil unless the render collector runs
	Model     *Model              // nil unless the probe collector runs
}

// visitor is one visit under way.
type visitor struct {
	*evidence.Visit
	ctx     context.Context
	plan    Plan
	session *fetch.Session
	replies *reply.Cache

	origin *url.URL     // the site's, after redirects
	robots fetch.Robots // the origin's
	home   *reply.Reply // nil unless the home page was a 2xx with no obstacle
}

// Site fills in a visit through its session. The visit may be kept only if the session then verifies it.
func (p Plan) Site(ctx context.Context, session *fetch.Session, visit *evidence.Visit, replies *reply.Cache) {
	v := &visitor{Visit: visit, ctx: ctx, plan: p, session: session, replies: replies}
	v.Started = time.Now().UTC()
	defer func() { v.Finished = time.Now().UTC() }()
	if v.Outcome = v.findOrigin(); v.Outcome != finding.Audited {
		return
	}
	// What scores most depend on comes first, in case the budget runs out.
	v.get(evidence.ForNotFound, "", v.Origin+madeUpPath(v.Entry.Key))
	v.collectSample()
	v.collectDocuments()
	v.collectLinked()
	for _, collector := range []struct {
		name finding.Collector
		run  func()
	}{
		{"wellknown", v.collectWellKnown}, {"commerce", v.collectCommerce}, {"access", v.collectAccess},
		{"render", v.collectRender}, {"probe", v.collectProbe},
	} {
		if v.collects(collector.name) && session.Err() == nil {
			collector.run()
		}
	}
}

func (v *visitor) collects(collector finding.Collector) bool {
	return slices.Contains(v.Settings.Collectors, collector)
}

func (v *visitor) collectDocuments() {
	for _, document := range v.plan.Documents {
		request := fetch.Request{Purpose: evidence.ForDocument, Topic: document.Path, URL: v.Origin + document.Path}
		if document.Accept != "" {
			request.Header = http.Header{"Accept": {document.Accept}}
		}
		v.seek(request)
	}
}

// seek fetches what may not be there. A site that redirects every unknown path to one page is asked for that page once.
func (v *visitor) seek(request fetch.Request) *evidence.Fetch {
	if madeUp := v.Find(evidence.ForNotFound, ""); v.final(madeUp) != nil && v.final(madeUp).Obstacle() == "" {
		request.MadeUp = madeUp
	}
	return v.session.Do(request)
}

// madeUpPath is a path that no site has, the same on every visit.
func madeUpPath(key string) string {
	hash := fnv.New32a()
	hash.Write([]byte(key))
	return fmt.Sprintf("/sitewave-no-such-page-%08x", hash.Sum32())
}

// get fetches a URL, accepting anything.
func (v *visitor) get(purpose evidence.Purpose, topic, address string) *evidence.Fetch {
	return v.session.Do(fetch.Request{Purpose: purpose, Topic: topic, URL: address})
}

// getPage fetches a URL as an HTML page.
func (v *visitor) getPage(purpose evidence.Purpose, topic, address string) *evidence.Fetch {
	return v.session.Do(fetch.Request{Purpose: purpose, Topic: topic, URL: address, Header: http.Header{"Accept": {acceptHTML}}})
}

// final returns a fetch's whole, final reply, whatever its status, or nil.
func (v *visitor) final(f *evidence.Fetch) *reply.Reply {
	if f.Last() == nil || f.Failure != "" {
		return nil
	}
	return v.replies.Read(f.Last())
}

// content returns a fetch's final reply if that is a 2xx with no obstacle, or nil.
func (v *visitor) content(f *evidence.Fetch) *reply.Reply {
	if r := v.final(f); r != nil && r.OK() {
		return r
	}
	return nil
}
