package checks

import (
	"bytes"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
)

// platformOf names the site's platform by its home page. Even a wall or an error page may carry the platform's headers.
var platformOf = perVisit(func(view *visitView) string {
	if view.home.Reply == nil {
		return ""
	}
	return platform.Of(view.home.Header, view.home.page)
})

// cdn names the site's CDN by its home page or, if that got no reply, by the site's first reply.
func (view *visitView) cdn() string {
	if view.home.Reply != nil {
		return platform.CDN(view.home.Header)
	}
	for _, fetch := range view.Fetches {
		if len(fetch.Hops) > 0 {
			return platform.CDN(fetch.Hops[0].Header)
		}
	}
	return ""
}

// creditPlatform notes in a pass or warn that Shopify provides the feature. That is so on any
// of its stores, and wherever the target, a URL that may be empty, is on one of its hosts.
func (view *visitView) creditPlatform(v verdict, target string) verdict {
	if v.status != finding.Pass && v.status != finding.Warn {
		return v
	}
	if isShopifyAddress(target) || platformOf(view) == platform.Shopify {
		return v.viaShopify()
	}
	return v
}

// Shopify serves the same text files for every store, with this address near their start.
const (
	shopifyFileMark       = "https://shop.app/SKILL.md"
	shopifyFileMarkWithin = 8 << 10
)

// creditPlatformForFile is [visitView.creditPlatform] for a text file, which may itself show that it is Shopify's.
func (view *visitView) creditPlatformForFile(v verdict, file fetchView) verdict {
	body := file.Body()
	start := body[:min(len(body), shopifyFileMarkWithin)]
	if bytes.Contains(start, []byte(shopifyFileMark)) {
		return v.viaShopify()
	}
	return view.creditPlatform(v, "")
}

func (v verdict) viaShopify() verdict { return v.withDetail("%s (via Shopify)", v.detail) }

func isShopifyAddress(target string) bool {
	u, err := url.Parse(target)
	if err != nil {
		return false
	}
	dotted := "." + u.Hostname()
	return strings.HasSuffix(dotted, ".myshopify.com") || strings.HasSuffix(dotted, ".shopify.com")
}
