package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

var homeChecks = []check{
	{
		Check: finding.Check{
			ID:         "http.link_header",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.Core,
			Scope:      finding.OncePerSite,
			Title:      "Link header for agents",
			PassesWhen: "the home page's Link header points to a catalog, description or documentation",
			Source:     "RFC 8288; RFC 9727; RFC 8631",
			Severity:   finding.SeverityLow,
			Remediation: `Send a Link header with the home page, with rel="api-catalog", "service-desc", ` +
				`"service-doc" or "describedby".`,
		},
		judgeSite: onHome(judgeLinkHeader),
	},
	{
		Check: finding.Check{
			ID:          "feed.present",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.OncePerSite,
			Title:       "RSS or Atom feed",
			PassesWhen:  "the home page links to an RSS or Atom feed",
			Source:      "RSS Autodiscovery; RFC 4287",
			Severity:    finding.SeverityLow,
			Remediation: `Announce your feed on the home page with <link rel="alternate" type="application/rss+xml">.`,
		},
		judgeSite: onHome(judgeFeedLink),
	},
	{
		Check: finding.Check{
			ID:          "merchant.identity",
			Revision:    2,
			Class:       finding.Heuristic,
			Collector:   finding.Core,
			Scope:       finding.OncePerSite,
			Title:       "Merchant identity",
			PassesWhen:  "the home page or a sampled page describes the site's Organization, with a name",
			Source:      "AUR; schema.org: Organization",
			Severity:    finding.SeverityMedium,
			Remediation: "Describe the business on the home page as an Organization or OnlineStore with a name.",
		},
		judgeSite: onAnyPage(judgeMerchantIdentity),
	},
	{
		Check: finding.Check{
			ID:        "merchant.contact",
			Revision:  2,
			Class:     finding.Heuristic,
			Collector: finding.Core,
			Scope:     finding.OncePerSite,
			Title:     "Merchant contact",
			PassesWhen: "the site's Organization has an email, telephone, address or contact point, or the home page has a mail, " +
				"telephone or contact link",
			Source:      "AUR; schema.org: ContactPoint",
			Severity:    finding.SeverityMedium,
			Remediation: "Give the Organization an email, telephone or contactPoint, and link to a contact page.",
		},
		judgeSite: onAnyPage(judgeMerchantContact),
	},
	{
		Check: finding.Check{
			ID:          "pricing.reachable",
			Revision:    2,
			Class:       finding.Heuristic,
			Collector:   finding.Core,
			Scope:       finding.OncePerSite,
			Title:       "Pricing within reach",
			PassesWhen:  "the home page has a price as text or as an Offer, or a link to pricing",
			Source:      "AgentSpeed; the patterns are our own",
			Severity:    finding.SeverityMedium,
			Remediation: "Show prices as text on the home page, or link to a pricing page in so many words.",
		},
		judgeSite: onHome(judgePricing),
	},
	{
		Check: finding.Check{
			ID:          "cta.link",
			Revision:    2,
			Class:       finding.Heuristic,
			Collector:   finding.Core,
			Scope:       finding.OncePerSite,
			Title:       "Call to action is a link",
			PassesWhen:  "the home page's main call to action is a real link with text",
			Source:      "AgentSpeed; the patterns are our own",
			Severity:    finding.SeverityMedium,
			Remediation: "Make the main call to action an <a href> with words in it, not a button that needs JavaScript.",
		},
		judgeSite: onHome(judgeCallToAction),
	},
	{
		Check: finding.Check{
			ID:         "webmcp.tools",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.Core,
			Scope:      finding.OncePerSite,
			Title:      "WebMCP tools",
			PassesWhen: "the home page declares tools on its forms, or registers them in an inline script",
			Unit:       "tools",
			Source:     "WebMCP (W3C Web Machine Learning Community Group draft)",
			Severity:   finding.SeverityLow,
			Remediation: "Add toolname and tooldescription to the forms that agents may use, " +
				"or call document.modelContext.registerTool.",
		},
		judgeSite: onHome(judgeWebMCP),
	},
}

// onHome makes a site's judge of a function that reads the parsed home page.
func onHome(judge fetchJudge) siteJudge {
	return func(view *visitView) verdict {
		if view.home.obstacle != "" {
			return view.home.skipped()
		}
		return judge(view, view.home).basedOn(view.home)
	}
}

// discoveryRelations are the link relations that lead an agent to a catalog, description or documentation.
var discoveryRelations = []string{"api-catalog", "ai-catalog", "ard", "service-desc", "service-doc", "service-meta", "describedby"}

func judgeLinkHeader(_ *visitView, home fetchView) verdict {
	for _, link := range page.HeaderLinks(home.Header.Values("Link")) {
		at := slices.IndexFunc(discoveryRelations, link.Is)
		if at >= 0 && link.Href != "" {
			return pass("has a %s link", discoveryRelations[at]).withQuote(link.Href)
		}
	}
	return fail(finding.Absent, "no Link header points to a catalog, description or documentation").conclusive()
}

func judgeFeedLink(_ *visitView, home fetchView) verdict {
	for _, link := range home.links() {
		if link.IsFeed() && home.page.Resolve(link.Href) != nil {
			return pass("a feed is announced").withQuote(link.Href)
		}
	}
	for _, anchor := range home.page.Anchors {
		if leadsToFeed(anchor) && home.page.Resolve(anchor.Href) != nil {
			return pass("an anchor leads to a feed").withQuote(anchor.Href)
		}
	}
	return fail(finding.Absent, "no link to a feed")
}

// leadsToFeed reports whether an anchor's address is a feed's. An address such as "/feed" counts only
// if the anchor's text says RSS or Atom, since social sites use it for an ordinary page.
func leadsToFeed(anchor page.Control) bool {
	file := strings.ToLower(lastSegment(anchor.Href))
	switch file {
	case "rss.xml", "atom.xml", "feed.xml", "rss":
		return true
	case "feed", "atom", "index.xml":
		return feedPhrases.occurIn(anchor.Name())
	}
	return path.Ext(file) == ".rss" || path.Ext(file) == ".atom"
}

func judgePricing(_ *visitView, home fetchView) verdict {
	if price, ok := firstPrice(home.page.Text); ok {
		return pass("a price stands in the text").withQuote(price)
	}
	if price := home.page.Data().Find("Offer").LowestPrice(); price.Amount > 0 {
		return pass("an Offer has a price").withQuote(price.Written).ifRepaired(price.Repaired)
	}
	for _, anchor := range home.page.Anchors {
		if pricingPhrases.occurInLabelOf(anchor) && isRealLink(home.page, anchor) {
			return pass("links to pricing").withQuote(anchor.Href)
		}
	}
	return fail(finding.Absent, "no price, Offer or link to pricing")
}

func judgeWebMCP(_ *visitView, home fetchView) verdict {
	tools := home.page.Tools
	count := len(tools.Declared) + tools.Registered
	if count == 0 {
		return fail(finding.Absent, "no tools in forms or inline scripts; external scripts are not read").withValue(0)
	}
	v := pass("%d declared on forms, %d registered by scripts", len(tools.Declared), tools.Registered)
	return v.withValue(float64(count)).withQuote(strings.Join(tools.Declared, ", "))
}
