package checks

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/robots"
)

var pageChecks = []check{
	{Check: finding.Check{
		ID: "page.title", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Page title",
		PassesWhen:  "the page has a title that is not empty",
		Source:      "HTML Standard: the title element",
		Severity:    finding.SeverityMedium,
		Remediation: "Give each page a <title> that says what it is about.",
	}, page: judgeTitle},

	{Check: finding.Check{
		ID: "page.description", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Meta description",
		PassesWhen:  "the page has a meta description that is not empty",
		Source:      "HTML Standard: standard metadata names",
		Severity:    finding.SeverityLow,
		Remediation: `Add <meta name="description"> with a sentence or two about the page.`,
	}, page: judgeDescription},

	{Check: finding.Check{
		ID: "page.lang", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Declared language",
		PassesWhen:  "the html element has a lang that is not empty",
		Source:      "HTML Standard: the lang attribute",
		Severity:    finding.SeverityLow,
		Remediation: `Name the language on the root element, as in <html lang="en">.`,
	}, page: judgeLang},

	{Check: finding.Check{
		ID: "page.canonical", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Canonical link",
		PassesWhen:  "a canonical link, in HTML or a header, leads to this site; warn if it leads to another site or from a sampled page to the home page, or if several conflict",
		Source:      "RFC 6596",
		Severity:    finding.SeverityMedium,
		Remediation: `Add one <link rel="canonical"> with the page's own preferred address.`,
	}, page: judgeCanonical},

	{Check: finding.Check{
		ID: "page.headings", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Heading outline",
		PassesWhen:  "there is an h1 and no level is skipped; warn if one of the two",
		Source:      "HTML Standard: headings and outlines",
		Severity:    finding.SeverityLow,
		Remediation: "Give the page an h1, and step down one heading level at a time.",
	}, page: judgeHeadings},

	{Check: finding.Check{
		ID: "page.heading_anchors", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Linkable headings",
		PassesWhen:  "the main content has h2–h4 headings and at least half can be linked to by an id; warn if some",
		Source:      "SARI; the threshold is our own",
		Severity:    finding.SeverityLow,
		Remediation: "Divide the content with h2–h4 headings and give each a stable id, so that an agent can cite the passage.",
	}, page: judgeHeadingAnchors},

	{Check: finding.Check{
		ID: "page.main_block", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Main content block",
		PassesWhen:  `there is a main, role="main" or article element with text`,
		Source:      "HTML Standard: the main and article elements; WAI-ARIA landmarks",
		Severity:    finding.SeverityMedium,
		Remediation: "Wrap the page's own content in <main> or <article>, apart from navigation and footers.",
	}, page: judgeMainBlock},

	{Check: finding.Check{
		ID: "page.indexable", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Indexable",
		PassesWhen:  "no meta tag or X-Robots-Tag header says noindex to all robots or to a listed bot; warn for nosnippet or noai",
		Source:      "Google Search Central: robots meta tag and X-Robots-Tag",
		Severity:    finding.SeverityHigh,
		Remediation: "Remove noindex, nosnippet and noai from the pages that agents should find and quote.",
	}, page: judgeIndexable},

	{Check: finding.Check{
		ID: "page.open_graph", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Open Graph",
		PassesWhen:  "og:title, og:type, og:image and og:url are there; warn if some",
		Source:      "The Open Graph protocol",
		Severity:    finding.SeverityLow,
		Remediation: "Add meta tags for og:title, og:type, og:image and og:url.",
	}, page: judgeOpenGraph},

	{Check: finding.Check{
		ID: "page.server_rendered", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Content without JavaScript",
		PassesWhen:  "the HTML has at least 200 characters of visible text outside noscript",
		Unit:        "characters",
		Source:      "Our own threshold",
		Severity:    finding.SeverityHigh,
		Remediation: "Render the content on the server or at build time: most agents run no JavaScript.",
	}, page: judgeServerRendered},
}

func judgeTitle(_ *site, seen sight) verdict { return byText(seen.page.Title, "title") }

func judgeDescription(_ *site, seen sight) verdict {
	return byText(seen.page.Meta("description"), "meta description")
}

func judgeLang(_ *site, seen sight) verdict { return byText(seen.page.Lang, "lang attribute") }

func byText(text, what string) verdict {
	if text == "" {
		return fail(finding.Absent, "no %s", what)
	}
	return pass("has a %s", what).quoting(text)
}

// links returns a page's link tags and the entries of its Link headers.
func (s sight) links() []page.Link {
	links := page.HeaderLinks(s.Header.Values("Link"))
	for i, link := range links { // a base tag has no hold on headers
		if target := address.Resolve(s.URL, link.Href); target != nil {
			links[i].Href = target.String()
		}
	}
	return append(links, s.page.Links...)
}

func judgeCanonical(s *site, seen sight) verdict {
	var canonical *url.URL
	missing := fail(finding.Absent, "no canonical link")
	for _, link := range seen.links() {
		if !link.Is("canonical") || link.Href == "" {
			continue
		}
		switch target := seen.page.Resolve(link.Href); {
		case target == nil:
			missing = fail(finding.Malformed, "the canonical link is no web address").quoting(link.Href)
		case canonical == nil:
			canonical = target
		case !sameAddress(canonical, target):
			return warn("conflicting", "canonical links name different addresses").quoting(canonical.String() + " " + target.String()).asRead()
		}
	}
	v := pass("leads to this site")
	switch {
	case canonical == nil:
		return missing
	case !address.SameSite(canonical.Host, seen.URL.Host):
		v = warn("other_site", "leads to another site")
	case seen.fetch != s.home.fetch && s.isHome(canonical) && !s.isHome(seen.URL):
		v = warn("home_page", "leads to the home page")
	}
	return v.quoting(canonical.String()).asRead()
}

func sameAddress(a, b *url.URL) bool {
	host := func(u *url.URL) string { return strings.TrimSuffix(strings.TrimSuffix(u.Host, ":443"), ":80") }
	return a.Scheme == b.Scheme && strings.EqualFold(host(a), host(b)) && a.Path == b.Path && a.RawQuery == b.RawQuery
}

func (s *site) isHome(u *url.URL) bool {
	return len(u.Path) <= 1 && address.Untracked(u).RawQuery == "" || s.home.Reply != nil && address.SamePage(u, s.home.URL)
}

func judgeHeadings(_ *site, seen sight) verdict {
	headings := seen.page.Headings
	if len(headings) == 0 {
		return fail(finding.Absent, "no headings")
	}
	hasH1 := slices.ContainsFunc(headings, func(h page.Heading) bool { return h.Level == 1 })
	for i, h := range headings[1:] {
		switch before := headings[i].Level; {
		case h.Level <= before+1:
		case hasH1:
			return warn("skipped_level", "an h%d follows an h%d", h.Level, before).quoting(h.Text).asRead()
		default:
			return fail(finding.Absent, "no h1, and an h%d follows an h%d", h.Level, before).quoting(h.Text)
		}
	}
	if !hasH1 {
		return warn("no_h1", "no h1")
	}
	return pass("an h1, and no level skipped")
}

func judgeHeadingAnchors(_ *site, seen sight) verdict {
	var headings, linkable int
	for _, h := range seen.page.Headings {
		if h.InMain && h.Level >= 2 && h.Level <= 4 {
			headings++
			if h.Linkable {
				linkable++
			}
		}
	}
	const detail = "%d of %d headings can be linked to"
	switch {
	case headings == 0:
		return fail(finding.Absent, "the main content has no h2–h4 headings")
	case 2*linkable >= headings:
		return pass(detail, linkable, headings)
	}
	return byShare(linkable, headings, detail, linkable, headings)
}

func judgeMainBlock(_ *site, seen sight) verdict {
	if !seen.page.HasMain {
		return fail(finding.Absent, "no main or article element with text")
	}
	return pass("the main content is marked")
}

func judgeIndexable(_ *site, seen sight) verdict {
	directives := robotsDirectives(seen)
	for _, directive := range directives {
		if directive == "noindex" || directive == "none" {
			return fail("noindex", "the page asks not to be indexed").quoting(directive).asRead()
		}
	}
	for _, directive := range directives {
		if directive == "nosnippet" || directive == "noai" || directive == "max-snippet:0" {
			return warn("restricted", "the page says %s", directive).asRead()
		}
	}
	return pass("no noindex")
}

var spacedColon = regexp.MustCompile(`\s*:\s*`)

// robotsDirectives lists what a page's meta tags and X-Robots-Tag headers tell all robots, or a bot on our list.
func robotsDirectives(seen sight) []string {
	bots := robots.Bots()
	concernsAgents := func(name string) bool {
		return name == "robots" || slices.ContainsFunc(bots, func(bot robots.Bot) bool { return strings.EqualFold(bot.Token, name) })
	}
	var directives []string
	read := func(list string) {
		applies := true
		list = spacedColon.ReplaceAllString(strings.ToLower(list), ":")
		for directive := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == ';' || r <= ' ' }) {
			// Before a colon stands a bot's name, unless it is a directive that takes a value or a time of day.
			if name, rest, ok := strings.Cut(directive, ":"); ok && !strings.HasPrefix(name, "max-") && name != "unavailable_after" && name >= "a" {
				applies, directive = concernsAgents(name), rest
			}
			if applies {
				directives = append(directives, directive)
			}
		}
	}
	for _, list := range seen.Header.Values("X-Robots-Tag") {
		read(list)
	}
	for _, meta := range seen.page.Metas {
		if concernsAgents(meta.Name) {
			read(meta.Content)
		}
	}
	return directives
}

func judgeOpenGraph(_ *site, seen sight) verdict {
	required := []string{"og:title", "og:type", "og:image", "og:url"}
	missing := slices.DeleteFunc(slices.Clone(required), func(name string) bool {
		return seen.page.Meta(name) != "" || name == "og:image" && seen.page.Meta("og:image:url") != ""
	})
	if len(missing) == 0 {
		return pass("has all four properties")
	}
	return byShare(len(required)-len(missing), len(required), "no %s", strings.Join(missing, ", "))
}

func judgeServerRendered(_ *site, seen sight) verdict {
	characters := seen.page.Characters()
	if seen.page.IsShell() {
		return fail("shell", "only %d visible characters without JavaScript", characters).measuring(float64(characters))
	}
	return pass("%d visible characters without JavaScript", characters).measuring(float64(characters))
}
