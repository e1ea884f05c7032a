// Package platform names the software behind a site and the CDN in front of it. It goes by
// markers that the software leaves itself, never by assets that any other site could embed.
package platform

import (
	"net/http"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Shopify is the name of the platform that grants its stores UCP, MCP and llms.txt.
const Shopify = "shopify"

// signature lists the markers of one platform or CDN. Any one suffices, and all are in lower case.
type signature struct {
	name      string
	headers   []string // "name", or "name:part of its value"
	cookies   []string // the start of a name
	metas     []string // a name
	generator string   // the start of the generator meta tag
	assets    []string // part of the address of a script or style sheet
}

// platforms are tried in order. Shops come before the content systems that they may be built on.
var platforms = []signature{
	{
		name:    Shopify,
		headers: []string{"powered-by:shopify", "x-shopid", "x-shopify-stage"},
		cookies: []string{"_shopify_"},
		metas:   []string{"shopify-digital-wallet", "shopify-checkout-api-token"},
		assets:  []string{"/cdn/shop/t/"},
	},
	{
		name:      "woocommerce",
		generator: "woocommerce",
		cookies:   []string{"woocommerce_", "wp_woocommerce_"},
		assets:    []string{"/plugins/woocommerce/"},
	},
	{
		name:    "magento",
		headers: []string{"x-magento-tags", "x-magento-cache-debug"},
		cookies: []string{"x-magento-vary"},
		assets: []string{
			"/mage/requirejs/", "/js/mage/", "/skin/frontend/",
			"/static/frontend/magento/", "/mage/calendar.css", "/magento_theme/",
		},
	},
	{
		name:    "salesforce",
		headers: []string{"x-dw-request-base-id"},
		cookies: []string{"dwsid", "dwanonymous_"},
		assets:  []string{"/on/demandware.static/"},
	},
	{
		name:    "bigcommerce",
		headers: []string{"x-bc-is-ha"},
		cookies: []string{"shop_session_token"},
		assets:  []string{".bigcommerce.com/s-"},
	},
	{
		name:      "prestashop",
		headers:   []string{"powered-by:prestashop"},
		cookies:   []string{"prestashop-"},
		generator: "prestashop",
		assets:    []string{"/modules/ps_"},
	},
	{
		name:      "shopware",
		headers:   []string{"sw-context-token", "sw-invalidation-states", "sw-language-id"},
		generator: "shopware",
		assets:    []string{"/bundles/storefront/"},
	},
	{name: "wix", headers: []string{"x-wix-request-id"}, generator: "wix.com"},
	{name: "squarespace", headers: []string{"server:squarespace"}, assets: []string{"assets.squarespace.com/universal/"}},
	{name: "webflow", generator: "webflow"},
	{name: "ghost", headers: []string{"x-ghost-cache-status"}, generator: "ghost "},
	{
		name:    "substack",
		headers: []string{"x-served-by:substack", "x-cluster:substack"},
		assets:  []string{"substackcdn.com/bundle/"},
	},
	{name: "blogger", generator: "blogger"},
	{name: "arc", assets: []string{"/pf/dist/"}},
	{name: "drupal", headers: []string{"x-generator:drupal", "x-drupal-cache", "x-drupal-dynamic-cache"}, generator: "drupal"},
	{name: "joomla", generator: "joomla"},
	{name: "typo3", generator: "typo3"},
	{
		name:      "wordpress",
		headers:   []string{"link:api.w.org", "x-powered-by:wordpress"},
		generator: "wordpress",
		assets:    []string{"/wp-includes/", "/wp-content/themes/"},
	},
}

// cdns are tried in order. Those that often stand behind another CDN come last, so that the outermost is named.
var cdns = []signature{
	{name: "cloudflare", headers: []string{"cf-ray", "cf-mitigated", "server:cloudflare"}},
	{
		name: "akamai",
		headers: []string{
			"server:akamai", "akamai-grn", "x-akamai-transformed",
			"x-akamai-request-id", "akamai-cache-status", "server-timing:ak_p",
		},
	},
	{name: "imperva", headers: []string{"x-iinfo", "x-cdn:imperva", "x-cdn:incapsula"}},
	{name: "sucuri", headers: []string{"x-sucuri-id"}},
	{name: "fastly", headers: []string{"x-fastly-request-id", "fastly-restarts", "x-served-by:cache-"}},
	{name: "cloudfront", headers: []string{"x-amz-cf-id", "via:cloudfront"}},
	{name: "azure", headers: []string{"x-azure-ref"}},
	{name: "bunny", headers: []string{"server:bunnycdn"}},
	{name: "vercel", headers: []string{"x-vercel-id", "server:vercel"}},
	{name: "netlify", headers: []string{"x-nf-request-id", "server:netlify"}},
	{name: "google", headers: []string{"via:google"}},
}

// Of names the platform that served a page, or returns "". The page is nil when it could not be read.
func Of(header http.Header, p *page.Page) string {
	var assets string
	if p != nil {
		assets = assetAddresses(p)
	}
	for _, s := range platforms {
		if s.inHeader(header) || (p != nil && s.inPage(p, assets)) {
			return s.name
		}
	}
	return ""
}

// assetAddresses joins the addresses of a page's scripts and style sheets, in lower case.
func assetAddresses(p *page.Page) string {
	addresses := slices.Clone(p.Scripts)
	for _, link := range p.Links {
		if link.Is("stylesheet") {
			addresses = append(addresses, link.Href)
		}
	}
	return strings.ToLower(strings.Join(addresses, " "))
}

// CDN names the network that a reply came through, or returns "".
func CDN(header http.Header) string {
	for _, s := range cdns {
		if s.inHeader(header) {
			return s.name
		}
	}
	return ""
}

// inHeader reports whether a reply's header has one of the signature's headers or cookies.
func (s signature) inHeader(header http.Header) bool {
	for _, marker := range s.headers {
		name, part, _ := strings.Cut(marker, ":")
		for _, value := range header.Values(name) {
			if strings.Contains(strings.ToLower(value), part) {
				return true
			}
		}
	}
	for _, cookie := range header.Values("Set-Cookie") {
		for _, start := range s.cookies {
			if hasPrefixFold(cookie, start) {
				return true
			}
		}
	}
	return false
}

// inPage reports whether a page has one of the signature's assets or meta tags.
func (s signature) inPage(p *page.Page, assets string) bool {
	for _, part := range s.assets {
		if strings.Contains(assets, part) {
			return true
		}
	}
	for _, meta := range p.Metas {
		namesGenerator := meta.Name == "generator" && s.generator != "" && hasPrefixFold(meta.Content, s.generator)
		if namesGenerator || slices.Contains(s.metas, meta.Name) {
			return true
		}
	}
	return false
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}
