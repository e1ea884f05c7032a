// Package challenge recognises the challenge and block pages of bot managers. It looks only for
// markers that a vendor's wall has and that an ordinary page behind the same vendor lacks.
package challenge

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Wall is a page that a bot manager serves in place of the site. The zero value is no wall.
type Wall struct {
	Vendor string
	Final  bool // it is a block, which no browser could pass, and not a challenge
}

// InHeader returns the wall that a reply's header announces.
func InHeader(status int, header http.Header) Wall {
	says := func(name, value string) bool {
		return strings.EqualFold(strings.TrimSpace(header.Get(name)), value)
	}

	switch {
	case says("Cf-Mitigated", "challenge"):
		return Wall{Vendor: "Cloudflare"}
	case says("X-Amzn-Waf-Action", "challenge"), says("X-Amzn-Waf-Action", "captcha"):
		return Wall{Vendor: "AWS WAF"}
	case says("X-Vercel-Mitigated", "challenge"):
		return Wall{Vendor: "Vercel"}
	case says("X-Vercel-Mitigated", "deny"):
		return Wall{Vendor: "Vercel", Final: true}
	case Denies(status) && header.Get("X-Dd-B") != "":
		return Wall{Vendor: "DataDome"}
	case status == http.StatusTooManyRequests && header.Get("X-Kpsdk-Ct") != "":
		return Wall{Vendor: "Kasada"}
	}
	return Wall{}
}

// Denies reports whether a status is an error other than 404 and 410, which only say that the page is missing.
func Denies(status int) bool {
	return status >= http.StatusBadRequest && status != http.StatusNotFound && status != http.StatusGone
}

// InBody returns the wall that a body shows. It avoids calling parse for a page that would not otherwise be parsed,
// unless the bytes hold some wall's marker.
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
			return Wall{Vendor: s.vendor, Final: s.final}
		}
	}
	return Wall{}
}
