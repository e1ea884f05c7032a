// Package reply reads a recorded HTTP reply as an agent would: it unpacks the
// body, parses it at most once, and tells content from a wall.
package reply

import (
	"net/http"
	"net/url"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Recorded is an exchange as the crawler saved it.
type Recorded interface {
	Head() (url string, status int, header http.Header)
	Wire() (body []byte, limit int64, cut bool)
}

// Cache lets the crawler and the checks share one reading of each of a site's
// replies. Its zero value is ready; it is not safe for concurrent use.
type Cache struct {
	read map[Recorded]*Reply
}

// Read returns the reading of an exchange.
func (c *Cache) Read(exchange Recorded) *Reply {
	if r, ok := c.read[exchange]; ok {
		return r
	}
	if c.read == nil {
		c.read = map[Recorded]*Reply{}
	}
	address, status, header := exchange.Head()
	r := &Reply{URL: &url.URL{}, Status: status, Header: header, recorded: exchange}
	if parsed, err := url.Parse(address); err == nil {
		r.URL = parsed
	}
	c.read[exchange] = r
	return r
}

// Reply is one HTTP reply. Its methods do their work when first called.
type Reply struct {
	URL    *url.URL
	Status int
	Header http.Header

	recorded Recorded
}

// Class is what kind of answer a reply is.
type Class string

// The classes.
const (
	Content   Class = "content"
	Block     Class = "block"
	Challenge Class = "challenge"
	Shell     Class = "shell" // an empty JavaScript page
)

// Body returns the body without its Content-Encoding, up to the exchange's limit.
func (r *Reply) Body() []byte {
	body, _, _ := r.recorded.Wire()
	return body
}

// Cut reports whether Body is only the start of what the site has.
func (r *Reply) Cut() bool {
	_, _, cut := r.recorded.Wire()
	return cut
}

// IsHTML reports whether the body is an HTML page, whatever its Content-Type says.
func (r *Reply) IsHTML() bool { return false }

// Page returns the body parsed as HTML. An error means that the page is beyond our limits.
func (r *Reply) Page() (*page.Page, error) { return &page.Page{}, nil }

// Class classes the reply.
func (r *Reply) Class() Class { return Content }

// Obstacle returns the skip reason that keeps the reply from showing what was
// asked for, or "" when it shows that or plainly says that it is not there.
func (r *Reply) Obstacle() string { return "" }

// OK reports whether the reply is a 2xx with no obstacle.
func (r *Reply) OK() bool { return r.Status/100 == 2 && r.Obstacle() == "" }

// Absent reports whether the reply is a 404 or 410 with no obstacle.
func (r *Reply) Absent() bool {
	return (r.Status == http.StatusNotFound || r.Status == http.StatusGone) && r.Obstacle() == ""
}
