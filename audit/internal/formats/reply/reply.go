// Package reply reads a recorded HTTP reply as an agent would: it unpacks the
// body, parses it at most once, and tells content from a wall.
package reply

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/challenge"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Recorded is an exchange as the crawler saved it.
type Recorded interface {
	// Head returns the reply's address, status and header.
	Head() (url string, status int, header http.Header)
	// Wire returns the body as it arrived, the most bytes that may be unpacked of it, and whether it was cut.
	Wire() (body []byte, limit int64, cut bool)
}

// Cache lets the crawler and the checks share one reading of each of a site's
// replies. Its zero value is ready; it is not safe for concurrent use.
type Cache struct {
	read   map[Recorded]*Reply
	lastAt map[string]*Reply // for each address, the last reply whose body differed from the one before
	home   *Reply            // nil unless the home page was served
}

// Read returns the reply of an exchange. The same exchange always gives the same Reply.
func (c *Cache) Read(exchange Recorded) *Reply {
	if r, ok := c.read[exchange]; ok {
		return r
	}
	if c.read == nil {
		c.read = map[Recorded]*Reply{}
		c.lastAt = map[string]*Reply{}
	}

	address, status, header := exchange.Head()
	parsed, err := url.Parse(address)
	if err != nil {
		parsed = &url.URL{}
	}
	r := &Reply{URL: parsed, Status: status, Header: header, recorded: exchange, cache: c}
	c.read[exchange] = r

	// A page is often served again unchanged: in place of Markdown, or to each access request.
	if earlier := c.lastAt[address]; earlier != nil && r.hasSameBody(earlier) {
		r.body = earlier.body
		r.page = earlier.page
		r.pageErr = earlier.pageErr
	} else {
		c.lastAt[address] = r
	}
	return r
}

// NoteHomePage notes the final reply for the site's home page, on which the meaning of a later 429 depends.
func (c *Cache) NoteHomePage(exchange Recorded) {
	if home := c.Read(exchange); home.OK() {
		c.home = home
	}
}

// hasSameBody reports whether two replies must unpack and decode to the same text.
func (r *Reply) hasSameBody(other *Reply) bool {
	wire, limit, cut := r.recorded.Wire()
	otherWire, otherLimit, otherCut := other.recorded.Wire()
	return limit == otherLimit &&
		cut == otherCut &&
		slices.Equal(r.Header["Content-Encoding"], other.Header["Content-Encoding"]) &&
		slices.Equal(r.Header["Content-Type"], other.Header["Content-Type"]) &&
		bytes.Equal(wire, otherWire)
}

// Reply is one HTTP reply. Its methods do their work when first called.
type Reply struct {
	URL    *url.URL
	Status int
	Header http.Header

	recorded Recorded
	cache    *Cache
	body     *unpacked
	wall     *challenge.Wall
	page     *page.Page
	pageErr  error
	readings []any // the results that [Once] keeps, one of each type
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
func (r *Reply) Text() []byte { return decode(r.Body(), r.declaredEncoding()) }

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
