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
	platform.Shopify: {
		listings: []string{"/collections/all"},
		policies: map[Policy]string{
			Returns:  "/policies/refund-policy",
			Shipping: "/policies/shipping-policy",
			Privacy:  "/policies/privacy-policy",
			Terms:    "/policies/terms-of-service",
		},
	},
	"woocommerce": {
		listings: []string{"/shop/", "/?s=a&post_type=product"},
		policies: map[Policy]string{
			Returns: "/refund_returns/",
			Privacy: "/privacy-policy/",
			Terms:   "/terms-and-conditions/",
		},
	},
	"magento": {
		listings: []string{"/catalogsearch/result/?q=the"},
		policies: map[Policy]string{
			Privacy: "/privacy-policy-cookie-restriction-mode",
		},
	},
	"bigcommerce": {
		listings: []string{"/shop-all/", "/search.php?search_query=a"},
		policies: map[Policy]string{
			Returns:  "/shipping-returns/",
			Shipping: "/shipping-returns/",
		},
	},
	"prestashop": {
		listings: []string{"/index.php?controller=new-products"},
		policies: map[Policy]string{
			Shipping: "/content/1-delivery",
			Terms:    "/content/3-terms-and-conditions-of-use",
		},
	},
	"shopware": {listings: []string{"/search?search=der"}},
}

// anyStorePaths are tried after the platform's own.
var anyStorePaths = usualPaths{
	listings: []string{"/shop", "/search?q=a"},
	policies: map[Policy]string{
		Returns:  "/returns",
		Shipping: "/shipping",
		Privacy:  "/privacy-policy",
		Terms:    "/terms",
	},
}

// pathsOf returns a platform's paths. An unknown platform gets Shopify's,
// since a Shopify store with a front end of its own shows no marker but keeps those paths.
func pathsOf(software string) usualPaths {
	if software == "wordpress" {
		software = "woocommerce" // a WooCommerce store's home page may show only WordPress's markers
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
