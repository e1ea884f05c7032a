package storefront

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
)

// usualPaths are where a platform puts its pages, unless the merchant moves them.
type usualPaths struct {
	listings []string
	policies map[Policy]string
}

var platformPaths = map[string]usualPaths{
	platform.Shopify: {[]string{"/collections/all"}, map[Policy]string{
		Returns: "/policies/refund-policy", Shipping: "/policies/shipping-policy", Privacy: "/policies/privacy-policy", Terms: "/policies/terms-of-service",
	}},
	"woocommerce": {[]string{"/shop/", "/?s=a&post_type=product"}, map[Policy]string{
		Returns: "/refund_returns/", Privacy: "/privacy-policy/", Terms: "/terms-and-conditions/",
	}},
	"magento":     {[]string{"/catalogsearch/result/?q=the"}, map[Policy]string{Privacy: "/privacy-policy-cookie-restriction-mode"}},
	"bigcommerce": {[]string{"/shop-all/", "/search.php?search_query=a"}, map[Policy]string{Returns: "/shipping-returns/", Shipping: "/shipping-returns/"}},
	"prestashop":  {[]string{"/index.php?controller=new-products"}, map[Policy]string{Shipping: "/content/1-delivery", Terms: "/content/3-terms-and-conditions-of-use"}},
	"shopware":    {listings: []string{"/search?search=der"}},
}

var anyStorePaths = usualPaths{[]string{"/shop", "/search?q=a"}, map[Policy]string{
	Returns: "/returns", Shipping: "/shipping", Privacy: "/privacy-policy", Terms: "/terms",
}}

// pathsOf takes an unknown platform for Shopify, whose stores with a front end of their own keep its paths.
func pathsOf(software string) usualPaths {
	if software == "wordpress" {
		software = "woocommerce" // which need leave no mark on a home page
	}
	if paths, known := platformPaths[software]; known {
		return paths
	}
	return platformPaths[platform.Shopify]
}

func usualListingPaths(software string) []string {
	return slices.Concat(pathsOf(software).listings, anyStorePaths.listings)
}

func usualPolicyPaths(software string, policy Policy) []string {
	if own := pathsOf(software).policies[policy]; own != "" {
		return []string{own, anyStorePaths.policies[policy]}
	}
	return []string{anyStorePaths.policies[policy]}
}
