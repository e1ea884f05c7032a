// Package challenge recognises walls: pages that are served in place of the site. It knows some by a marker that
// a vendor's wall has and an ordinary page behind the same vendor lacks, and the rest by what they say and what they lack.
package challenge

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Wall is a page that is served in place of the site. The zero value is no wall.
type Wall struct {
	Kind   Kind
	Vendor string // empty when the wall is known only by what it says
}

// Kind is what a wall asks of a visitor.
type Kind uint8

// The kinds of wall.
const (
	None        Kind = iota
	Challenge        // a test that a browser might pass
	Block            // a notice of refusal, which no browser could pass
	Gate             // a consent, password or sign-in page
	Placeholder      // a parked, for-sale, coming-soon or default server page
)

// InHeader returns the wall that a reply's header announces.
func InHeader(status int, header http.Header) Wall {
	says := func(name, value string) bool {
		return strings.EqualFold(strings.TrimSpace(header.Get(name)), value)
	}

	switch {
	case says("Cf-Mitigated", "challenge"):
		return Wall{Kind: Challenge, Vendor: "Cloudflare"}
	case says("X-Amzn-Waf-Action", "challenge"), says("X-Amzn-Waf-Action", "captcha"):
		return Wall{Kind: Challenge, Vendor: "AWS WAF"}
	case says("X-Vercel-Mitigated", "challenge"):
		return Wall{Kind: Challenge, Vendor: "Vercel"}
	case says("X-Vercel-Mitigated", "deny"):
		return Wall{Kind: Block, Vendor: "Vercel"}
	case Denies(status) && header.Get("X-Dd-B") != "":
		return Wall{Kind: Challenge, Vendor: "DataDome"}
	case status == http.StatusTooManyRequests && header.Get("X-Kpsdk-Ct") != "":
		return Wall{Kind: Challenge, Vendor: "Kasada"}
	}
	return Wall{}
}

// Denies reports whether a status is an error other than 404 and 410, which only say that the page is missing.
func Denies(status int) bool {
	return status >= http.StatusBadRequest && status != http.StatusNotFound && status != http.StatusGone
}

// InBody returns the wall that a body shows by a vendor's marker. It avoids calling parse for a page that
// would not otherwise be parsed, unless the bytes hold some wall's marker.
func InBody(status int, body []byte, parse func() (*page.Page, error)) Wall {
	// A long page with a 2xx status will be parsed anyway, and a long text rules out every signature at once.
	const longBody = 16 << 10
	if status/100 == 2 && len(body) > longBody {
		p, err := parse()
		if err != nil || p.Characters() > wallCharacters {
			return Wall{}
		}
	}

	for _, s := range signatures {
		if !bytes.Contains(body, []byte(s.marker)) || !bytes.Contains(body, []byte(s.alsoInBody)) {
			continue
		}
		p, err := parse()
		if err == nil && s.matches(status, p) {
			return Wall{Kind: cmp.Or(s.wall, Challenge), Vendor: s.vendor}
		}
	}
	return Wall{}
}

// InPage returns the wall that a page is by its wording or its address, whoever made it.
func InPage(status int, p *page.Page, served *url.URL) Wall {
	if isSalePage(served) {
		return Wall{Kind: Placeholder}
	}
	return Wall{Kind: byWording(status, p, served)}
}
