package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestLinkHeader(t *testing.T) {
	pointing := homePage("", "Link", `</a.css>; rel=preload, </.well-known/api-catalog>; rel="api-catalog"`)
	onlyInHTML := homePage(`<link rel=api-catalog href=/a>`, "Link", "</a.css>; rel=preload")
	expectEach(t, "http.link_header", []verdictCase{
		{"a catalog", "pass", fetches{pointing}},
		{"only in the HTML", "fail", fetches{onlyInHTML}},
	})
}

func TestFeedLinks(t *testing.T) {
	for want, markups := range map[string][]string{
		"pass": {
			`<link rel=alternate type=application/atom+xml href=/a>`,
			`<link rel=home type="application/rss+xml; charset=utf-8" href=/a>`,
			`<link rel=alternate type=application/rdf+xml href=/news.rdf>`,
			`<link rel=alternate type=application/feed+json href=/a.json>`,
			`<link rel=alternate type=text/xml title="RSS .92" href=/a>`,
			`<link rel=alternate href=/blog/atom.xml>`,
			`<a href=/latest type=application/rss+xml>Follow</a>`,
			`<a href=/feed/>RSS</a>`,
			`<a href=/feed/>Feed</a>`,
			`<a href=/feed>Follow our posts</a>`,
			`<link rel=alternate type=application/json href=/feed.json>`,
			`<a href=/feed><svg></svg></a>`,
			`<a href=/feed>Eintrags-Feed</a>`,
			`<a href=/backend.php>Flux RSS</a>`,
			`<a href=/dingyue>RSS订阅</a>`,
			`<a href=/out>Atom feed</a>`,
			`<a href=/out aria-label="Subscribe via RSS"></a>`,
			`<a href="/?feed=rss2">Follow</a>`,
			`<a href="/index.php?format=feed&type=atom">Follow</a>`,
			`<a href="/categories/tea?format=rss">Follow</a>`,
			`<a href=/blogs/news.atom>Follow</a>`,
			`<a href=/index.xml>Follow</a>`,
			`<a href=/feeds/posts/default>Posts</a>`,
			`<a href=https://feeds.elsewhere.test/example>Follow</a>`,
			`<a href=feed://example.test/all>RSS</a>`,
		},
		"fail/absent": {
			`<link rel=alternate type=application/json href=/wp-json/wp/v2/pages/2>`,
			`<a href=/feed>Your feed</a><link rel=alternate hreflang=de href=/de>`,
			`<link rel=meta type=application/rdf+xml href=/me.rdf><link rel=alternate type=application/rdf+xml href=/foaf.rdf>`,
			`<link rel=service.post type=application/atom+xml href=/post><link rel=stylesheet href=/rss>`,
			`<link rel=alternate type=text/xml+oembed href="/oembed?format=xml"><link rel=alternate type=application/rss+xml>`,
			`<a href=/2026/rss-chief-opens-a-new-school>RSS chief opens school</a><a href=/story/7>RSS holds rally</a>`,
			`<a href=/topic/rss>RSS</a><a href=/help>What is RSS?</a><a href=#>RSS</a>`,
			`<a href=/collections/feed/>Feed</a><a href=/feedback>Feedback</a><a href=/editors/atom>Editors</a>`,
			`<a href=/img/rss.png>Icon</a><a href=/sitemap.xml>Sitemap</a><a href=/sitemap_index.xml>Sitemap</a>`,
			`<a href=/jackets/atom>Atom</a><a href=https://social.test/feed/>Feed</a>`,
		},
	} {
		for _, markup := range markups {
			t.Run(markup, func(t *testing.T) {
				expect(t, visitOf(finding.Publisher, homePage("<!doctype html>"+markup)), "feed.present", want)
			})
		}
	}
	inHeader := homePage("<!doctype html>", "Link", `</all>; rel=alternate; type="application/atom+xml"`)
	expect(t, visitOf(finding.Publisher, inHeader), "feed.present", "pass")
}
