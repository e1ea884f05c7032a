package checks

import (
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

var homeChecks = []check{
	{Check: finding.Check{
		ID: "http.link_header", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Link header for agents",
		PassesWhen:  "the home page's Link header points to a catalog, description or documentation",
		Source:      "RFC 8288; RFC 9727; RFC 8631",
		Severity:    finding.SeverityLow,
		Remediation: `Send a Link header with the home page, with rel="api-catalog", "service-desc", "service-doc" or "describedby".`,
	}, site: onHome(judgeLinkHeader)},

	{Check: finding.Check{
		ID: "feed.present", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "RSS or Atom feed",
		PassesWhen:  "the home page links to an RSS or Atom feed",
		Source:      "RSS Autodiscovery; RFC 4287",
		Severity:    finding.SeverityLow,
		Remediation: `Announce your feed on the home page with <link rel="alternate" type="application/rss+xml">.`,
	}, site: onHome(judgeFeedLink)},

	{Check: finding.Check{
		ID: "merchant.identity", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Merchant identity",
		PassesWhen:  "the home page or a sampled page describes the site's Organization, with a name",
		Source:      "AUR; schema.org: Organization",
		Severity:    finding.SeverityMedium,
		Remediation: "Describe the business on the home page as an Organization or OnlineStore with a name.",
	}, site: onAnyPage(judgeMerchantIdentity)},

	{Check: finding.Check{
		ID: "merchant.contact", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Merchant contact",
		PassesWhen:  "the site's Organization has an email, telephone, address or contact point, or the home page has a mail, telephone or contact link",
		Source:      "AUR; schema.org: ContactPoint",
		Severity:    finding.SeverityMedium,
		Remediation: "Give the Organization an email, telephone or contactPoint, and link to a contact page.",
	}, site: onAnyPage(judgeMerchantContact)},

	{Check: finding.Check{
		ID: "pricing.reachable", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Pricing within reach",
		PassesWhen:  "the home page has a price as text or as an Offer, or a link to pricing",
		Source:      "AgentSpeed; the patterns are our own",
		Severity:    finding.SeverityMedium,
		Remediation: "Show prices as text on the home page, or link to a pricing page in so many words.",
	}, site: onHome(judgePricing)},

	{Check: finding.Check{
		ID: "cta.link", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Call to action is a link",
		PassesWhen:  "the home page's main call to action is a real link with text",
		Source:      "AgentSpeed; the patterns are our own",
		Severity:    finding.SeverityMedium,
		Remediation: "Make the main call to action an <a href> with words in it, not a button that needs JavaScript.",
	}, site: onHome(judgeCallToAction)},

	{Check: finding.Check{
		ID: "webmcp.tools", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "WebMCP tools",
		PassesWhen:  "the home page declares tools on its forms, or registers them in an inline script",
		Unit:        "tools",
		Source:      "WebMCP (W3C Web Machine Learning Community Group draft)",
		Severity:    finding.SeverityLow,
		Remediation: "Add toolname and tooldescription to the forms that agents may use, or call document.modelContext.registerTool.",
	}, site: onHome(judgeWebMCP)},
}

var discoveryRelations = []string{"api-catalog", "ai-catalog", "ard", "service-desc", "service-doc", "service-meta", "describedby"}

func judgeLinkHeader(_ *site, home sight) verdict {
	for _, link := range page.HeaderLinks(home.Header.Values("Link")) {
		if at := slices.IndexFunc(discoveryRelations, link.Is); at >= 0 && link.Href != "" {
			return pass("has a %s link", discoveryRelations[at]).quoting(link.Href)
		}
	}
	return fail(finding.Absent, "no Link header points to a catalog, description or documentation").asRead()
}

func judgeFeedLink(_ *site, home sight) verdict {
	for _, link := range home.links() {
		if link.IsFeed() && home.page.Resolve(link.Href) != nil {
			return pass("a feed is announced").quoting(link.Href)
		}
	}
	for _, anchor := range home.page.Anchors {
		if leadsToFeed(anchor) && home.page.Resolve(anchor.Href) != nil {
			return pass("an anchor leads to a feed").quoting(anchor.Href)
		}
	}
	return fail(finding.Absent, "no link to a feed")
}

// leadsToFeed trusts a bare "/feed" only by the anchor's words, since social sites have one too.
func leadsToFeed(anchor page.Control) bool {
	target, _, _ := strings.Cut(anchor.Href, "?")
	switch file := strings.ToLower(path.Base(target)); file {
	case "rss.xml", "atom.xml", "feed.xml", "rss":
		return true
	case "feed", "atom", "index.xml":
		return feedPhrases.in(anchor.Name())
	default:
		return path.Ext(file) == ".rss" || path.Ext(file) == ".atom"
	}
}

// onAnyPage passes on the first page that does, since many shops name themselves only as a product's seller.
// Otherwise the home page decides.
func onAnyPage(judge func(*site, sight) verdict) func(*site) verdict {
	return func(s *site) verdict {
		atHome := onHome(judge)(s)
		if atHome.status == finding.Pass {
			return atHome
		}
		for _, sampled := range s.sample {
			if sampled.blind != "" {
				continue
			}
			if v := judge(s, sampled).from(sampled); v.status == finding.Pass {
				return v
			}
		}
		return atHome
	}
}

func judgeMerchantIdentity(_ *site, seen sight) verdict {
	owners := seen.page.Data().Owners()
	return byValue(append(owners.Values("name"), owners.Values("legalName")...), "an Organization with a name", schemaorg.Value.Name)
}

func judgeMerchantContact(s *site, seen sight) verdict {
	owners := seen.page.Data().Owners()
	points := owners.Items("contactPoint")
	ways := slices.Concat(
		owners.Values("email"), owners.Values("telephone"), points.Values("email"), points.Values("telephone"), points.Values("url"),
		owners.Values("address"), owners.Items("address").Values("streetAddress"))
	if v := byValue(ways, "an Organization with contact details", anyText); v.status == finding.Pass {
		return v
	}
	if seen.fetch == s.home.fetch {
		for _, anchor := range seen.page.Anchors {
			scheme, recipient, _ := strings.Cut(anchor.Href, ":")
			// A mail link with no recipient is for sharing the page.
			if (strings.EqualFold(scheme, "mailto") || strings.EqualFold(scheme, "tel")) && recipient != "" && recipient[0] != '?' {
				return pass("has a mail or telephone link").quoting(anchor.Href)
			}
			if contactPhrases.names(anchor) && isRealLink(seen.page, anchor) {
				return pass("links to a contact page").quoting(anchor.Href)
			}
		}
	}
	return fail(finding.Absent, "no contact details or contact link")
}

func judgeWebMCP(_ *site, home sight) verdict {
	tools := home.page.Tools
	count := len(tools.Declared) + tools.Registered
	if count == 0 {
		return fail(finding.Absent, "no tools in forms or inline scripts; external scripts are not read").measuring(0)
	}
	return pass("%d declared on forms, %d registered by scripts", len(tools.Declared), tools.Registered).
		measuring(float64(count)).quoting(strings.Join(tools.Declared, ", "))
}
