package platform

import (
	"net/http"
	"net/url"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func TestOf(t *testing.T) {
	for _, c := range []struct {
		header     http.Header
		html, want string
	}{
		{header: http.Header{"Powered-By": {"Oxygen, Shopify"}}, want: Shopify},
		{header: http.Header{"Set-Cookie": {"a=1", "_shopify_y=1"}}, want: Shopify},
		{html: `<meta name="shopify-digital-wallet" content="/1">`, want: Shopify},
		{html: `<script src="https://cdn.shopify.com/buy-button.js"></script><p>We left WordPress.`},
		{html: `<meta name=generator content="WordPress 6.8">`, want: "wordpress"},
		{
			html: `<meta name=generator content="WordPress 6.8"><link rel=stylesheet href="/wp-content/plugins/woocommerce/a.css">`,
			want: "woocommerce",
		},
	} {
		p, err := page.Parse([]byte(c.html), &url.URL{})
		if err != nil {
			t.Fatal(err)
		}
		if got := Of(c.header, p); got != c.want {
			t.Errorf("%v %s is %q, want %q", c.header, c.html, got, c.want)
		}
	}
	if got := Of(http.Header{"X-Shopid": {"1"}}, nil); got != Shopify {
		t.Errorf("an unread page is %q", got)
	}
}

func TestCDN(t *testing.T) {
	for want, header := range map[string]http.Header{
		"cloudflare": {"Cf-Ray": {"1"}, "X-Vercel-Id": {"1"}},
		"fastly":     {"X-Served-By": {"cache-fra1-FRA"}},
		"":           {"Server": {"nginx"}, "X-Served-By": {"web1"}},
	} {
		if got := CDN(header); got != want {
			t.Errorf("%v is %q, want %q", header, got, want)
		}
	}
}
