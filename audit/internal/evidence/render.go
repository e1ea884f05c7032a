package evidence

import (
	"net/http"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// SlowLoad is the time beyond which a home page's load is slow.
const SlowLoad = 3 * time.Second

// Render is the home page as a browser loaded it.
type Render struct {
	ID      string         `json:"id"`  // the WARC-Record-ID of the record that holds the DOM
	URL     string         `json:"url"` // after the browser's own redirects
	Browser string         `json:"browser,omitempty"`
	Started time.Time      `json:"started"`
	Status  int            `json:"status,omitempty"`
	Header  http.Header    `json:"header,omitempty"`
	Load    time.Duration  `json:"load_ns"`           // from the first request to the load event, less our own waiting
	Bytes   int64          `json:"bytes"`             // all that the browser received, for frames and workers too
	Failure finding.Reason `json:"failure,omitempty"` // why there is no DOM
	Error   string         `json:"error,omitempty"`

	Cut          bool `json:"cut,omitempty"`           // a limit of ours kept part of the page from loading
	RefusedHosts int  `json:"refused_hosts,omitempty"` // by the host policy
	SilentHosts  int  `json:"silent_hosts,omitempty"`  // that gave no reply
	Relayed      bool `json:"relayed,omitempty"`       // the crawler, not the browser, checked the certificates
	Disturbed    bool `json:"disturbed,omitempty"`     // our own link or machine was busy at every load, so Load may be too long

	Tools *Tools `json:"tools,omitempty"` // nil if the browser was not asked, or could not say

	Waterfall []Resource `json:"waterfall,omitempty"`
	DOM       []byte     `json:"-"` // serialised as UTF-8 HTML
}

// Head returns the page's address and status, and its header as it applies to the DOM.
func (r *Render) Head() (url string, status int, header http.Header) {
	header = r.Header.Clone()
	if header == nil {
		header = http.Header{}
	}
	header.Del("Content-Encoding")
	header.Set("Content-Type", "text/html; charset=utf-8")
	return r.URL, r.Status, header
}

// Wire returns the DOM, so that it can be read like a reply's body. The limit lies beyond its end, so that it never counts as reached.
func (r *Render) Wire() (body []byte, limit int64, cut bool) {
	return r.DOM, int64(len(r.DOM)) + 1, r.Cut
}

// Tools are the WebMCP tools that a page had registered with the browser.
type Tools struct {
	Count int      `json:"count"`
	Names []string `json:"names,omitempty"` // of the first hundred
}

// Resource is one request that the browser made.
type Resource struct {
	URL     string        `json:"url"`
	Type    string        `json:"type"`
	Status  int           `json:"status,omitempty"`
	Bytes   int64         `json:"bytes"` // on the wire
	Start   time.Duration `json:"start_ns"`
	Elapsed time.Duration `json:"elapsed_ns"` // 0 if it had not ended
	Error   string        `json:"error,omitempty"`
}
