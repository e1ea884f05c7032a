package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestHomeChecks(t *testing.T) {
	for _, c := range []pageCase{
		onHTML("merchant.identity", "pass", jsonldScript(`{"@type":"WebSite","publisher":{"@type":"Store","name":"Example"}}`)),
		onHTML("merchant.identity", "fail", jsonldScript(`{"@type":"Product","brand":{"@type":"Organization","name":"Other"}}`)),
		onHTML("merchant.identity", "pass", jsonldScript(`[{"@type":"Organization","@id":"#o","name":"Example","url":"/"},
			{"@type":"Product","brand":{"@id":"#o"}}]`)),
		onHTML("merchant.contact", "pass", jsonldScript(`{"@type":"Organization","contactPoint":{"telephone":"1"}}`)),
		onHTML("merchant.contact", "pass", `<a href=/k>お問い合わせ</a>`),
		onHTML("merchant.contact", "fail", `<a href="mailto:?subject=Look">Share</a><a href=/contact-lenses>Contact lenses</a>`),
		onHTML("pricing.reachable", "pass", "<p>From £9 a month"),
		onHTML("pricing.reachable", "pass", jsonldScript(`{"@type":"Offer","price":9}`)),
		onHTML("pricing.reachable", "pass", `<a href=/p>Preise</a>`),
		onHTML("pricing.reachable", "fail",
			`<a href=/2026/council-looks-at-road-pricing>The council looks at road pricing for $5 million</a>`),
		onHTML("cta.link", "pass", `<button class="btn btn-primary">Accept all</button><main><a href=/new>Get started</a></main>`),
		onHTML("cta.link", "fail/script_only", `<nav><a href=/new>Sign up</a></nav><main><button>Buy now</button></main>`),
		onHTML("cta.link", "fail/script_only", `<a href="#" class=cta>Go on</a>`),
		onHTML("cta.link", "fail/no_text", `<a href=/new class=cta><svg></svg></a>`),
		onHTML("pricing.reachable", "pass", `<footer><a href=/abo>Abonnieren</a></footer>`),
		onHTML("pricing.reachable", "fail", `<a href=/service/rundbrief>Abonnieren</a>`),
		onHTML("pricing.reachable", "fail", `<nav><a href=/gifts>Gifts for £20</a></nav><p>Welcome`),
		onHTML("cta.link", "pass", `<a href=/new><button>Book now</button></a>`),
		onHTML("cta.link", "pass", `<footer><a href=/new>Book now</a></footer><div><input type=email><button>Join</button></div>`),
		onHTML("cta.link", "fail/absent", `<header><a href="/">Shop Example</a></header>`),
		onHTML("cta.link", "pass", `<button class="btn btn-primary">Got it!</button><a href=/new>Learn more</a>`),
		onHTML("cta.link", "fail/form", `<form><input type=email><button>Start free trial</button></form>`),
		onHTML("cta.link", "fail/absent", `<a href=/en/ class=btn>Example</a><button class="btn nav-toggle">More</button>`),
		onHTML("cta.link", "fail/absent", `<div id=cookie-bar><button class=btn-primary>Fine by me</button></div>`),
		onHTML("cta.link", "fail/absent", `<a href=/>Home</a>`),
	} {
		t.Run(c.check, func(t *testing.T) {
			t.Log(c.html)
			expect(t, visitOf(finding.Ecommerce, homePage(c.html, c.headers...)), c.check, c.want)
			expect(t, visitOf(finding.Ecommerce, failed(evidence.ForHome, "", "/", finding.Timeout)), c.check, "skip/timeout")
		})
	}
}
