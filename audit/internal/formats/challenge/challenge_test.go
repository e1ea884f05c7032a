package challenge

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

func TestInBody(t *testing.T) {
	prose := "<title>Tides</title><p>" + strings.Repeat("The tide came in. ", 120)
	const imperva = `<script src="/_Incapsula_Resource?a=1"></script>`
	for _, c := range []struct {
		status int
		body   string
		want   Wall
	}{
		{403, prose + "<script>_cf_chl_opt={}</script>", Wall{Kind: Challenge, Vendor: "Cloudflare"}},
		{403, "<title>Attention Required! | Cloudflare</title>", Wall{Kind: Block, Vendor: "Cloudflare"}},
		{403, "<TITLE>Access Denied</TITLE>Reference&#32;&#35;18&#46;1", Wall{Kind: Block, Vendor: "Akamai"}},
		{200, `<div id="sec-if-cpt-container"></div>`, Wall{Kind: Challenge, Vendor: "Akamai"}},
		{403, "<script>var dd={host:'geo.captcha-delivery.com'}</script>", Wall{Kind: Challenge, Vendor: "DataDome"}},
		{403, `{"url":"https://geo.captcha-delivery.com/captcha/?a=1"}`, Wall{Kind: Challenge, Vendor: "DataDome"}},
		{200, `<div id="px-captcha"></div>`, Wall{Kind: Challenge, Vendor: "HUMAN"}},
		{200, imperva, Wall{Kind: Challenge, Vendor: "Imperva"}},
		{200, "<iframe>Request unsuccessful. Incapsula incident ID: 1</iframe>", Wall{Kind: Block, Vendor: "Imperva"}},
		{202, "<script>window.gokuProps={}</script>", Wall{Kind: Challenge, Vendor: "AWS WAF"}},
		{200, "<title>Request Rejected</title>The requested URL was rejected.", Wall{Kind: Block, Vendor: "F5"}},
		{200, `<script id="anubis_challenge" type="application/json">{}</script>`, Wall{Kind: Challenge, Vendor: "Anubis"}},
		{200, `<title>Oh noes!</title><script id="anubis_version"></script>`, Wall{Kind: Block, Vendor: "Anubis"}},
		{429, `<script>window.KPSDK={}</script><script src="/a/ips.js?KP_UIDz=1"></script>`, Wall{Kind: Challenge, Vendor: "Kasada"}},
		{403, "<title>Access&#32;Denied</title>Reference&#32;&#35;18", Wall{Kind: Block, Vendor: "Akamai"}},
		{200, "<title>Loading</title>" + imperva, Wall{Kind: Challenge, Vendor: "Imperva"}},
		{200, "<title>Making sure you&#39;re not a bot!</title>", Wall{Kind: Challenge, Vendor: "Anubis"}},
		{200, "<p>Press &amp; Hold to confirm you are a human", Wall{Kind: Challenge, Vendor: "HUMAN"}},
		{200, prose[:900] + `<div id="px-captcha"></div><script>_pxAppId='a'</script>`, Wall{Kind: Challenge, Vendor: "HUMAN"}},
		{200, `<form><input type=hidden name=wsidchk></form>`, Wall{Kind: Challenge, Vendor: "Imunify360"}},
		{200, `<script>post("/_sec/verify", {"bm-verify": 1})</script>`, Wall{Kind: Challenge, Vendor: "Akamai"}},
		{200, `<form action="/errors/validateCaptcha"><button>Weiter</button></form>`, Wall{Kind: Challenge, Vendor: "Amazon"}},
		{200, "<title>Radware Block Page</title>", Wall{Kind: Block, Vendor: "Radware"}},
		{200, `<script>document.cookie="a=1";location.reload()</script>`, Wall{Kind: Challenge}},
		{200, `<script>window.location.href="/lander"</script>`, Wall{Kind: Placeholder, Vendor: "GoDaddy"}},

		// Ordinary pages behind the same vendors, and pages about them.
		{200, `<script src="/cdn-cgi/challenge-platform/scripts/jsd/main.js"></script><div class="cf-turnstile">`, Wall{}},
		{200, prose + imperva, Wall{}},
		{200, `<script src="/app.js"></script><script>document.cookie="a=1";location.reload()</script>`, Wall{}},
		{404, "<h1>Not found</h1>" + imperva, Wall{}},
		{200, `<div id=root></div><script src="/app.js"></script>` + imperva, Wall{}},
		{200, prose + `<form><div id="px-captcha"></div></form>`, Wall{}},
		{200, `<h1>Write to us</h1><form><div id="px-captcha"></div><button>Send</button></form>`, Wall{}},
		{200, prose[:900] + "<script>window.gokuProps={}</script>", Wall{}},
		{200, `<link rel=preconnect href=//geo.captcha-delivery.com><script>var ddjskey="a"</script>`, Wall{}},
		{200, `<script src="/tooltips.js?v=2"></script><script>KPSDK.configure([])</script>`, Wall{}},
		{200, "<title>Notes</title><p>Look for <code>_cf_chl_opt</code>. Just a moment...", Wall{}},
		{200, "<title>Just a moment with the mayor</title>", Wall{}},
		{200, "<script>window._pxAppId='a';KPSDK.configure([])</script>", Wall{}},
		{403, "<title>Access Denied</title>Members only.", Wall{}},
		{400, "<title>Invalid URL</title>Reference #9 errors.edgesuite.net", Wall{}},
	} {
		got := InBody(c.status, []byte(c.body), func() (*page.Page, error) { return page.Parse([]byte(c.body), &url.URL{}) })
		if got != c.want {
			t.Errorf("%d %q is %+v, want %+v", c.status, strings.TrimPrefix(c.body, prose), got, c.want)
		}
	}
}

func TestInHeader(t *testing.T) {
	for _, c := range []struct {
		status      int
		name, value string
		want        Wall
	}{
		{200, "Cf-Mitigated", "challenge", Wall{Kind: Challenge, Vendor: "Cloudflare"}},
		{405, "X-Amzn-Waf-Action", "captcha", Wall{Kind: Challenge, Vendor: "AWS WAF"}},
		{403, "X-Vercel-Mitigated", "deny", Wall{Kind: Block, Vendor: "Vercel"}},
		{403, "X-Dd-B", "1", Wall{Kind: Challenge, Vendor: "DataDome"}},
		{429, "X-Kpsdk-Ct", "a", Wall{Kind: Challenge, Vendor: "Kasada"}},
		{200, "X-Kpsdk-Ct", "a", Wall{}},
		{403, "X-Datadome", "protected", Wall{}},
		{403, "Server", "cloudflare", Wall{}},
	} {
		if got := InHeader(c.status, http.Header{c.name: {c.value}}); got != c.want {
			t.Errorf("%d with %s is %+v, want %+v", c.status, c.name, got, c.want)
		}
	}
}
