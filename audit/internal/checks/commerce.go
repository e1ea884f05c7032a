package checks

import (
	"net/url"
	"strings"
)

var commerceChecks []check

// creditPlatform marks what Shopify grants its stores: whatever such a store has, or what points to Shopify's own hosts.
func (s *site) creditPlatform(v verdict, address string) verdict {
	var host string
	if u, err := url.Parse(address); err == nil {
		host = "." + u.Hostname()
	}
	if strings.HasSuffix(host, ".myshopify.com") || strings.HasSuffix(host, ".shopify.com") || strings.EqualFold(s.platform(), "shopify") {
		return v.saying("%s (via Shopify)", v.detail)
	}
	return v
}
