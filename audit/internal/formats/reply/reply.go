// Package reply reads a recorded HTTP reply as an agent would: it unpacks the
// body, parses it at most once, and tells content from a wall.
package reply

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/challenge"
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
	read   map[Recorded]*Reply
	lastAt map[string]*Reply // by address
}

// Read returns the reading of an exchange.
func (c *Cache) Read(exchange Recorded) *Reply {
	if r, ok := c.read[exchange]; ok {
		return r
	}
	if c.read == nil {
		c.read, c.lastAt = map[Recorded]*Reply{}, map[string]*Reply{}
	}
	address, status, header := exchange.Head()
	r := &Reply{URL: &url.URL{}, Status: status, Header: header, recorded: exchange}
	if parsed, err := url.Parse(address); err == nil {
		r.URL = parsed
	}
	c.read[exchange] = r
	if twin := c.lastAt[address]; twin != nil && r.repeats(twin) {
		r.body, r.page, r.pageErr = twin.body, twin.page, twin.pageErr
	} else {
		c.lastAt[address] = r
	}
	return r
}

// repeats reports whether a reply's body must read as another's does. A page
// is often served again unchanged: in place of Markdown, or to each access probe.
func (r *Reply) repeats(other *Reply) bool {
	wire, limit, cut := r.recorded.Wire()
	otherWire, otherLimit, otherCut := other.recorded.Wire()
	sameHeader := func(name string) bool { return slices.Equal(r.Header[name], other.Header[name]) }
	return limit == otherLimit && cut == otherCut && sameHeader("Content-Encoding") && sameHeader("Content-Type") && bytes.Equal(wire, otherWire)
}

// Reply is one HTTP reply. Its methods do their work when first called.
type Reply struct {
	URL    *url.URL
	Status int
	Header http.Header

	recorded Recorded
	body     *unpacked
	wall     *challenge.Wall
	page     *page.Page
	pageErr  error
	readings []any
}

// Once returns what read makes of the reply. It is computed once for each type of result,
// so that a collector and the checks share it.
func Once[T any](r *Reply, read func(*Reply) T) T {
	for _, reading := range r.readings {
		if result, ok := reading.(*T); ok {
			return *result
		}
	}
	result := read(r)
	r.readings = append(r.readings, &result)
	return result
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

func (r *Reply) unpacked() *unpacked {
	if r.body == nil {
		wire, limit, cut := r.recorded.Wire()
		r.body = unpack(wire, r.Header.Values("Content-Encoding"), limit, cut)
	}
	return r.body
}

// Body returns the body without its Content-Encoding, up to the exchange's limit.
// A gzip file is unpacked too, whatever it is called.
func (r *Reply) Body() []byte { return r.unpacked().bytes }

// Cut reports whether Body is only the start of what the site has.
func (r *Reply) Cut() bool { return r.unpacked().cut }

// Text returns the body as UTF-8 without a byte-order mark. XML, which names its own
// encoding, is better read from Body.
func (r *Reply) Text() []byte { return decode(r.Body(), r.Header.Get("Content-Type")) }

// MediaType returns the Content-Type in lower case, without parameters.
func (r *Reply) MediaType() string {
	name, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	return strings.ToLower(strings.TrimSpace(name))
}

// IsHTML reports whether the body is an HTML page, whatever its Content-Type says.
func (r *Reply) IsHTML() bool { return looksLikeHTML(r.Body(), r.MediaType() == "text/html") }

// Page returns the body parsed as HTML. An error means that the page is beyond our limits.
func (r *Reply) Page() (*page.Page, error) {
	if r.page == nil && r.pageErr == nil {
		r.page, r.pageErr = page.Parse(r.Text(), r.URL)
	}
	return r.page, r.pageErr
}

// The largest bodies that are searched for a wall's marks, by status. Walls are small, and only
// branded ones, which come with an error status, reach tens of kilobytes.
const (
	largestDenial   = 1 << 20
	largestSuccess  = 128 << 10
	largestNotFound = 16 << 10
)

// Wall returns the bot manager's page that the reply is, or the zero Wall.
func (r *Reply) Wall() challenge.Wall {
	if r.wall == nil {
		wall := challenge.InHeader(r.Status, r.Header)
		if wall.Vendor == "" && r.mayBeWall() {
			wall = challenge.InBody(r.Status, r.Body(), r.Page)
		}
		r.wall = &wall
	}
	return *r.wall
}

func (r *Reply) mayBeWall() bool {
	wire, _, _ := r.recorded.Wire()
	within := func(size int) bool { return len(wire) <= size && len(r.Body()) <= size }
	switch {
	case challenge.Denies(r.Status):
		return within(largestDenial)
	case r.Status/100 == 2:
		return within(largestSuccess) && r.IsHTML()
	}
	return within(largestNotFound) && r.IsHTML()
}

// Class classes the reply. Any refusal is a block, whoever made it; other errors are
// content here, and [Reply.Obstacle] tells them apart.
func (r *Reply) Class() Class {
	switch wall := r.Wall(); {
	case wall.Vendor != "" && !wall.Final:
		return Challenge
	case wall.Final, challenge.Denies(r.Status) && r.Status < http.StatusInternalServerError, r.Status == statusDenied:
		return Block
	case r.OK() && r.IsHTML():
		if p, err := r.Page(); err == nil && p.IsShell() {
			return Shell
		}
	}
	return Content
}

// Statuses that no standard names.
const (
	statusThrottled = 430 // Shopify's
	statusDenied    = 999 // LinkedIn's, and some firewalls'
)

// Obstacle returns the skip reason that keeps the reply from showing what was
// asked for, or "" when it shows that or plainly says that it is not there.
func (r *Reply) Obstacle() finding.Reason {
	switch status := r.Status; {
	case r.Wall().Vendor != "":
		return finding.Challenged
	case status == http.StatusNotFound, status == http.StatusGone:
		return ""
	case status == http.StatusPaymentRequired:
		return finding.PaymentRequired
	case status == http.StatusTooManyRequests, status == statusThrottled:
		return finding.RateLimited
	case status == http.StatusRequestTimeout:
		return finding.Timeout
	case status/100 == 4, status == statusDenied:
		return finding.Refused
	case status/100 == 3:
		return finding.Redirects
	case status/100 != 2, r.unpacked().corrupt:
		return finding.ServerError
	}
	return ""
}

// OK reports whether the reply is a 2xx with no obstacle.
func (r *Reply) OK() bool { return r.Status/100 == 2 && r.Obstacle() == "" }

// Absent reports whether the reply is a 404 or 410 with no obstacle.
func (r *Reply) Absent() bool {
	return (r.Status == http.StatusNotFound || r.Status == http.StatusGone) && r.Obstacle() == ""
}
