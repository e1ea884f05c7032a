// Package challenge recognises the challenge and block pages of bot managers. It knows only
// marks that a wall has and an ordinary page behind the same vendor has not.
package challenge

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Wall is a bot manager's answer in place of a page. The zero value is no wall.
type Wall struct {
	Vendor string
	Final  bool // a block, which no browser could pass either
}

// InHeader returns the wall that a reply's header announces.
func InHeader(status int, header http.Header) Wall {
	says := func(name, value string) bool { return strings.EqualFold(strings.TrimSpace(header.Get(name)), value) }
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

// Denies reports whether a status is an error that does not simply say "not here".
func Denies(status int) bool {
	return status >= http.StatusBadRequest && status != http.StatusNotFound && status != http.StatusGone
}

// InBody returns the wall that a body shows. It calls parse only when the bytes hold some wall's mark.
func InBody(status int, body []byte, parse func() (*page.Page, error)) Wall {
	// A long page that was served will be parsed anyway, and its text rules out every mark at once.
	const long = 16 << 10
	if status/100 == 2 && len(body) > long {
		if p, err := parse(); err != nil || p.Characters() > wallCharacters {
			return Wall{}
		}
	}
	for _, s := range signatures {
		if !bytes.Contains(body, []byte(s.mark)) || !bytes.Contains(body, []byte(s.also)) {
			continue
		}
		if p, err := parse(); err == nil && s.fits(status, p) {
			return Wall{Vendor: s.vendor, Final: s.final}
		}
	}
	return Wall{}
}

// The most that a wall says when its status does not give it away.
const (
	wallCharacters   = 1500
	widgetCharacters = 500
)

// signature is one vendor's page.
type signature struct {
	vendor     string
	final      bool
	mark, also string // both are in the body
	in         place  // where mark stands
	text       string // in the visible text, where entities are decoded
	title      string // where entities may keep it from being the mark
}

type place uint8

const (
	markup    place = iota // and not in the visible text, as it is in an article about walls
	widget                 // as markup, but an ordinary page may embed it, as in a form
	title                  // as all of it
	prose                  // anywhere
	emptyPage              // in a page with no text and no other script; ordinary pages have the mark too
)

func (s signature) fits(status int, p *page.Page) bool {
	denied := Denies(status)
	if !denied && p.Characters() > wallCharacters || !strings.Contains(p.Text, s.text) {
		return false
	}
	switch s.in {
	case markup:
		return !strings.Contains(p.Text, s.mark)
	case widget:
		hasForm := slices.ContainsFunc(p.Buttons, func(button page.Control) bool { return button.Submits })
		return !strings.Contains(p.Text, s.mark) && (denied || p.Characters() <= widgetCharacters && !hasForm)
	case title:
		return strings.TrimRight(p.Title, ".…!") == cmp.Or(s.title, s.mark)
	case emptyPage:
		hasApp := slices.ContainsFunc(p.Scripts, func(src string) bool { return !strings.Contains(src, s.mark) })
		return p.Text == "" && (denied && p.Title == "" || status/100 == 2 && !hasApp)
	}
	return denied || p.IsShell()
}

// The first signature that fits names the wall.
var signatures = []signature{
	{vendor: "Cloudflare", mark: "_cf_chl_opt"},
	{vendor: "Cloudflare", mark: "/orchestrate/chl_page/"},
	{vendor: "Cloudflare", mark: "cf-browser-verification"},
	{vendor: "Cloudflare", mark: "Just a moment", in: title},
	{vendor: "Cloudflare", mark: "Attention Required! | Cloudflare", also: "captcha-bypass", in: title},
	{vendor: "Cloudflare", mark: "Attention Required! | Cloudflare", in: title, final: true},
	{vendor: "Cloudflare", mark: "Sorry, you have been blocked", in: prose, final: true},
	{vendor: "Cloudflare", mark: "used Cloudflare to restrict access", in: prose, final: true},
	{vendor: "Akamai", mark: "Denied", in: title, title: "Access Denied", text: "Reference #", final: true},
	{vendor: "Akamai", mark: "Denied", in: title, title: "Access Denied", text: "errors.edgesuite.net", final: true},
	{vendor: "Akamai", mark: "sec-if-cpt-container", in: widget},
	{vendor: "Akamai", mark: "/_sec/cp_challenge/", in: widget},
	{vendor: "DataDome", mark: "captcha-delivery.com", also: "var dd=", in: widget},
	{vendor: "DataDome", mark: "captcha-delivery.com", also: "var dd =", in: widget},
	{vendor: "DataDome", mark: "captcha-delivery.com/captcha", in: prose},
	{vendor: "DataDome", mark: "captcha-delivery.com/interstitial", in: prose},
	{vendor: "HUMAN", mark: "px-captcha", in: widget},
	{vendor: "HUMAN", mark: "captcha.px-cdn.net", in: widget},
	{vendor: "HUMAN", mark: "Hold to confirm", in: prose, text: "Press & Hold"},
	{vendor: "HUMAN", mark: "_pxAppId", in: widget, text: "Press & Hold"},
	{vendor: "Imperva", mark: "Incapsula incident ID", in: prose, final: true},
	{vendor: "Imperva", mark: "Pardon Our Interruption", in: title},
	{vendor: "Imperva", mark: "/_Incapsula_Resource", in: emptyPage},
	{vendor: "AWS WAF", mark: "window.gokuProps", in: widget},
	{vendor: "F5", mark: "Request Rejected", in: title, text: "The requested URL was rejected", final: true},
	{vendor: "Vercel", mark: "Vercel Security Checkpoint", in: title},
	{vendor: "Anubis", mark: "Oh noes", also: "anubis", in: title, final: true},
	{vendor: "Anubis", mark: "re not a bot", in: title, title: "Making sure you're not a bot"},
	{vendor: "Anubis", mark: "anubis_challenge"},
	{vendor: "Anubis", mark: "anubis_version"},
	{vendor: "Kasada", mark: "/ips.js?", also: "KPSDK", in: widget},
	{vendor: "Sucuri", mark: "Sucuri WebSite Firewall - Access Denied", in: title, final: true},
	{vendor: "SiteGround", mark: "/.well-known/sgcaptcha/"},
	{vendor: "Fastly", mark: "Client Challenge", also: "/_fs-ch-", in: title},
}
