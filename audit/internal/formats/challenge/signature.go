package challenge

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// The most visible characters on a wall that comes without an error status.
const (
	wallCharacters   = 1500
	widgetCharacters = 500 // for a marker that ordinary pages may embed too
)

// signature describes one vendor's wall. An empty string sets no condition.
type signature struct {
	vendor      string
	wall        Kind       // a challenge unless it is given
	marker      string     // must be in the body's bytes
	kind        markerKind // what else must hold of the marker
	alsoInBody  string     // must be in the body's bytes too
	visibleText string     // must be in the visible text, where entities are decoded
	title       string     // the decoded title, where entities keep the marker from spelling all of it
}

// markerKind says where a marker must stand for the page to be a wall.
type markerKind uint8

const (
	// markup is a marker outside the visible text. An article about walls has it in the text.
	markup markerKind = iota
	// widget is markup that an ordinary page may embed too, as a form does a CAPTCHA.
	widget
	// container is where a vendor draws its challenge. An ordinary page has one only in a form.
	container
	// wholeTitle is the page's title, but for final punctuation.
	wholeTitle
	// phrase may stand anywhere, in a page that has an error status or next to no text.
	phrase
	// loneScript is a script that ordinary pages load too, so the page must have nothing else.
	loneScript
	// inlineScript is code that an app's shell may have too, so the page must have no text and load no script.
	inlineScript
)

// matches reports whether a page whose bytes hold the signature's markers is that wall.
func (s signature) matches(status int, p *page.Page) bool {
	denied := Denies(status)
	if !denied && p.Characters() > wallCharacters {
		return false
	}
	if !strings.Contains(p.Text, s.visibleText) {
		return false
	}

	switch s.kind {
	case markup:
		return !strings.Contains(p.Text, s.marker)
	case widget:
		return !strings.Contains(p.Text, s.marker) && (denied || hasRoomOnlyForWidget(p))
	case container:
		return !strings.Contains(p.Text, s.marker) && !hasForm(p)
	case wholeTitle:
		return strings.TrimRight(p.Title, ".…!") == s.expectedTitle()
	case loneScript:
		return s.isAloneOnPage(status, p)
	case inlineScript:
		return p.Text == "" && len(p.Scripts) == 0
	default:
		return denied || p.IsShell()
	}
}

// hasRoomOnlyForWidget reports whether a page has little text and no form to send.
func hasRoomOnlyForWidget(p *page.Page) bool {
	return !hasForm(p) && p.Characters() <= widgetCharacters
}

func (s signature) expectedTitle() string {
	if s.title != "" {
		return s.title
	}
	return s.marker
}

// isAloneOnPage reports whether the page is neither the site's own error page nor the shell of its application.
func (s signature) isAloneOnPage(status int, p *page.Page) bool {
	if p.Text != "" {
		return false
	}
	if Denies(status) {
		return p.Title == ""
	}
	hasOtherScript := slices.ContainsFunc(p.Scripts, func(src string) bool { return !strings.Contains(src, s.marker) })
	return status/100 == 2 && !hasOtherScript
}

// signatures are tried in order, and the first that matches names the wall.
var signatures = []signature{
	{vendor: "Cloudflare", marker: "_cf_chl_opt"},
	{vendor: "Cloudflare", marker: "/orchestrate/chl_page/"},
	{vendor: "Cloudflare", marker: "cf-browser-verification"},
	{vendor: "Cloudflare", marker: "Just a moment", kind: wholeTitle},
	{vendor: "Cloudflare", marker: "Attention Required! | Cloudflare", alsoInBody: "captcha-bypass", kind: wholeTitle},
	{vendor: "Cloudflare", marker: "Attention Required! | Cloudflare", kind: wholeTitle, wall: Block},
	{vendor: "Cloudflare", marker: "Sorry, you have been blocked", kind: phrase, wall: Block},
	{vendor: "Cloudflare", marker: "used Cloudflare to restrict access", kind: phrase, wall: Block},
	{vendor: "Akamai", marker: "Denied", kind: wholeTitle, title: "Access Denied", visibleText: "Reference #", wall: Block},
	{vendor: "Akamai", marker: "Denied", kind: wholeTitle, title: "Access Denied", visibleText: "errors.edgesuite.net", wall: Block},
	{vendor: "Akamai", marker: "sec-if-cpt-container", kind: container},
	{vendor: "Akamai", marker: "bm-verify", alsoInBody: "/_sec/verify"},
	{vendor: "Akamai", marker: "triggerInterstitialChallenge"},
	{vendor: "Akamai", marker: "?bm-verify=", kind: widget},
	{vendor: "Akamai", marker: "/_sec/cp_challenge/", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com", alsoInBody: "var dd=", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com", alsoInBody: "var dd =", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com/captcha", kind: phrase},
	{vendor: "DataDome", marker: "captcha-delivery.com/interstitial", kind: phrase},
	{vendor: "HUMAN", marker: "px-captcha", kind: widget},
	{vendor: "HUMAN", marker: "px-captcha", alsoInBody: "_pxAppId", kind: container},
	{vendor: "HUMAN", marker: "captcha.px-cdn.net", kind: widget},
	{vendor: "HUMAN", marker: "Hold to confirm", kind: phrase, visibleText: "Press & Hold"},
	{vendor: "HUMAN", marker: "_pxAppId", kind: widget, visibleText: "Press & Hold"},
	{vendor: "Imperva", marker: "Incapsula incident ID", kind: phrase, wall: Block},
	{vendor: "Imperva", marker: "Pardon Our Interruption", kind: wholeTitle},
	{vendor: "Imperva", marker: "/_Incapsula_Resource", kind: loneScript},
	{vendor: "AWS WAF", marker: "window.gokuProps", kind: widget},
	{vendor: "F5", marker: "Request Rejected", kind: wholeTitle, visibleText: "The requested URL was rejected", wall: Block},
	{vendor: "Vercel", marker: "Vercel Security Checkpoint", kind: wholeTitle},
	{vendor: "Anubis", marker: "Oh noes", alsoInBody: "anubis", kind: wholeTitle, wall: Block},
	{vendor: "Anubis", marker: "re not a bot", kind: wholeTitle, title: "Making sure you're not a bot"},
	{vendor: "Anubis", marker: "anubis_challenge"},
	{vendor: "Anubis", marker: "anubis_version"},
	{vendor: "Kasada", marker: "/ips.js?", alsoInBody: "KPSDK", kind: widget},
	{vendor: "Sucuri", marker: "Sucuri WebSite Firewall - Access Denied", kind: wholeTitle, wall: Block},
	{vendor: "SiteGround", marker: "/.well-known/sgcaptcha/"},
	{vendor: "Fastly", marker: "Client Challenge", alsoInBody: "/_fs-ch-", kind: wholeTitle},
	{vendor: "Imunify360", marker: "wsidchk"},
	{vendor: "Amazon", marker: "/errors/validateCaptcha"},
	{vendor: "Amazon", marker: "/errors_page/validateCaptcha"},
	{vendor: "Radware", marker: "Radware Captcha Page", kind: wholeTitle},
	{vendor: "Radware", marker: "Radware Bot Manager Captcha", kind: wholeTitle},
	{vendor: "Radware", marker: "ShieldSquare Captcha", kind: wholeTitle},
	{vendor: "Radware", marker: "Radware Block Page", kind: wholeTitle, wall: Block},
	{vendor: "Radware", marker: "Radware Bot Manager Block", kind: wholeTitle, wall: Block},
	{vendor: "Radware", marker: "captcha.perfdrive.com", kind: container},
	{vendor: "Servicepipe", marker: "id_captcha_frame_div", kind: container},
	{vendor: "Sucuri", marker: "sucuri_cloudproxy_js"},
	{vendor: "DDoS-Guard", marker: "/.well-known/ddos-guard/js-challenge/"},
	{vendor: "Qrator", marker: "/__qrator/", kind: loneScript},
	{vendor: "F5", marker: "bobcmn", alsoInBody: "/TSPD/", kind: inlineScript},
	{vendor: "Netsweeper", marker: "/webadmin/deny", kind: widget, wall: Block},

	// Challenges of no one vendor, whose script sets a cookie and asks for the page again.
	{marker: "document.cookie", alsoInBody: "location.reload(", kind: inlineScript},
	{marker: "slowAES.decrypt", kind: widget},

	// Parking services, whose pages are drawn by script.
	{vendor: "GoDaddy", marker: `location.href="/lander`, kind: inlineScript, wall: Placeholder},
	{vendor: "GoDaddy", marker: "/parking-lander/", kind: widget, wall: Placeholder},
	{vendor: "Sedo", marker: "sedoparking.com", wall: Placeholder},
	{vendor: "ParkingCrew", marker: "parkingcrew.net", wall: Placeholder},
	{vendor: "Bodis", marker: "window.park =", kind: widget, wall: Placeholder},
	{vendor: "Google", marker: "/adsense/domains/caf.js", wall: Placeholder},
	{vendor: "cPanel", marker: "/cgi-sys/defaultwebpage.cgi", kind: widget, wall: Placeholder},
}
