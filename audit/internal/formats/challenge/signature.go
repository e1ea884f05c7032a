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
	final       bool       // it is a block, and not a challenge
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
	// wholeTitle is the page's title, but for final punctuation.
	wholeTitle
	// phrase may stand anywhere, in a page that has an error status or next to no text.
	phrase
	// loneScript is a script that ordinary pages load too, so the page must have nothing else.
	loneScript
)

func (s signature) wall() Wall {
	if s.final {
		return Wall{Kind: Block, Vendor: s.vendor}
	}
	return Wall{Kind: Challenge, Vendor: s.vendor}
}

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
	case wholeTitle:
		return strings.TrimRight(p.Title, ".…!") == s.expectedTitle()
	case loneScript:
		return s.isAloneOnPage(status, p)
	default:
		return denied || p.IsShell()
	}
}

// hasRoomOnlyForWidget reports whether a page has little text and no form to send.
func hasRoomOnlyForWidget(p *page.Page) bool {
	hasForm := slices.ContainsFunc(p.Buttons, func(button page.Control) bool { return button.Submits })
	return !hasForm && p.Characters() <= widgetCharacters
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
	{vendor: "Cloudflare", marker: "Attention Required! | Cloudflare", kind: wholeTitle, final: true},
	{vendor: "Cloudflare", marker: "Sorry, you have been blocked", kind: phrase, final: true},
	{vendor: "Cloudflare", marker: "used Cloudflare to restrict access", kind: phrase, final: true},
	{vendor: "Akamai", marker: "Denied", kind: wholeTitle, title: "Access Denied", visibleText: "Reference #", final: true},
	{vendor: "Akamai", marker: "Denied", kind: wholeTitle, title: "Access Denied", visibleText: "errors.edgesuite.net", final: true},
	{vendor: "Akamai", marker: "sec-if-cpt-container", kind: widget},
	{vendor: "Akamai", marker: "/_sec/cp_challenge/", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com", alsoInBody: "var dd=", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com", alsoInBody: "var dd =", kind: widget},
	{vendor: "DataDome", marker: "captcha-delivery.com/captcha", kind: phrase},
	{vendor: "DataDome", marker: "captcha-delivery.com/interstitial", kind: phrase},
	{vendor: "HUMAN", marker: "px-captcha", kind: widget},
	{vendor: "HUMAN", marker: "captcha.px-cdn.net", kind: widget},
	{vendor: "HUMAN", marker: "Hold to confirm", kind: phrase, visibleText: "Press & Hold"},
	{vendor: "HUMAN", marker: "_pxAppId", kind: widget, visibleText: "Press & Hold"},
	{vendor: "Imperva", marker: "Incapsula incident ID", kind: phrase, final: true},
	{vendor: "Imperva", marker: "Pardon Our Interruption", kind: wholeTitle},
	{vendor: "Imperva", marker: "/_Incapsula_Resource", kind: loneScript},
	{vendor: "AWS WAF", marker: "window.gokuProps", kind: widget},
	{vendor: "F5", marker: "Request Rejected", kind: wholeTitle, visibleText: "The requested URL was rejected", final: true},
	{vendor: "Vercel", marker: "Vercel Security Checkpoint", kind: wholeTitle},
	{vendor: "Anubis", marker: "Oh noes", alsoInBody: "anubis", kind: wholeTitle, final: true},
	{vendor: "Anubis", marker: "re not a bot", kind: wholeTitle, title: "Making sure you're not a bot"},
	{vendor: "Anubis", marker: "anubis_challenge"},
	{vendor: "Anubis", marker: "anubis_version"},
	{vendor: "Kasada", marker: "/ips.js?", alsoInBody: "KPSDK", kind: widget},
	{vendor: "Sucuri", marker: "Sucuri WebSite Firewall - Access Denied", kind: wholeTitle, final: true},
	{vendor: "SiteGround", marker: "/.well-known/sgcaptcha/"},
	{vendor: "Fastly", marker: "Client Challenge", alsoInBody: "/_fs-ch-", kind: wholeTitle},
}
