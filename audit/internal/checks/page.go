package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/unfilled"
)

var pageChecks = []check{
	{
		Check: finding.Check{
			ID:          "page.title",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Page title",
			PassesWhen:  "the page has a title that is not empty",
			Source:      "HTML Standard: the title element",
			Severity:    finding.SeverityMedium,
			Remediation: "Give each page a <title> that says what it is about.",
		},
		judgePage: judgeTitle,
	},
	{
		Check: finding.Check{
			ID:          "page.description",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Meta description",
			PassesWhen:  "the page has a meta description that is not empty",
			Source:      "HTML Standard: standard metadata names",
			Severity:    finding.SeverityLow,
			Remediation: `Add <meta name="description"> with a sentence or two about the page.`,
		},
		judgePage: judgeDescription,
	},
	{
		Check: finding.Check{
			ID:          "page.lang",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Declared language",
			PassesWhen:  "the html element has a lang that is not empty",
			Source:      "HTML Standard: the lang attribute",
			Severity:    finding.SeverityLow,
			Remediation: `Name the language on the root element, as in <html lang="en">.`,
		},
		judgePage: judgeLang,
	},
	{
		Check: finding.Check{
			ID:        "page.canonical",
			Revision:  2,
			Class:     finding.Deterministic,
			Collector: finding.Core,
			Scope:     finding.EveryPage,
			Title:     "Canonical link",
			PassesWhen: "a canonical link, in HTML or a header, leads to this site; " +
				"warn if it leads to another site or from a sampled page to the home page, or if several conflict",
			Source:      "RFC 6596",
			Severity:    finding.SeverityMedium,
			Remediation: `Add one <link rel="canonical"> with the page's own preferred address.`,
		},
		judgePage: judgeCanonical,
	},
	{
		Check: finding.Check{
			ID:          "page.headings",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Heading outline",
			PassesWhen:  "there is an h1 and no level is skipped; warn if one of the two",
			Source:      "HTML Standard: headings and outlines",
			Severity:    finding.SeverityLow,
			Remediation: "Give the page an h1, and step down one heading level at a time.",
		},
		judgePage: judgeHeadings,
	},
	{
		Check: finding.Check{
			ID:          "page.heading_anchors",
			Revision:    2,
			Class:       finding.Heuristic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Linkable headings",
			PassesWhen:  "the main content has h2–h4 headings and at least half can be linked to by an id; warn if some",
			Source:      "SARI; the threshold is our own",
			Severity:    finding.SeverityLow,
			Remediation: "Divide the content with h2–h4 headings and give each a stable id, so that an agent can cite the passage.",
		},
		judgePage: judgeHeadingAnchors,
	},
	{
		Check: finding.Check{
			ID:          "page.main_block",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Main content block",
			PassesWhen:  `there is a main, role="main" or article element with text`,
			Source:      "HTML Standard: the main and article elements; WAI-ARIA landmarks",
			Severity:    finding.SeverityMedium,
			Remediation: "Wrap the page's own content in <main> or <article>, apart from navigation and footers.",
		},
		judgePage: judgeMainBlock,
	},
	{
		Check: finding.Check{
			ID:          "page.indexable",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Indexable",
			PassesWhen:  "no meta tag or X-Robots-Tag header says noindex to all robots or to a listed bot; warn for nosnippet or noai",
			Source:      "Google Search Central: robots meta tag and X-Robots-Tag",
			Severity:    finding.SeverityHigh,
			Remediation: "Remove noindex, nosnippet and noai from the pages that agents should find and quote.",
		},
		judgePage: judgeIndexable,
	},
	{
		Check: finding.Check{
			ID:          "page.open_graph",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Open Graph",
			PassesWhen:  "og:title, og:type, og:image and og:url are there; warn if some",
			Source:      "The Open Graph protocol",
			Severity:    finding.SeverityLow,
			Remediation: "Add meta tags for og:title, og:type, og:image and og:url.",
		},
		judgePage: judgeOpenGraph,
	},
	{
		Check: finding.Check{
			ID:        "page.server_rendered",
			Revision:  2,
			Class:     finding.Heuristic,
			Collector: finding.Core,
			Scope:     finding.EveryPage,
			Title:     "Content without JavaScript",
			PassesWhen: "the HTML has 200 characters of text apart from its menus, header, footer, banners and dialogs; " +
				"or 200 in all, with an h1 of its own and a price or 120 characters",
			Unit:        "characters",
			Source:      "Our own threshold",
			Severity:    finding.SeverityHigh,
			Remediation: "Render the content on the server or at build time: most agents run no JavaScript.",
		},
		judgePage: judgeServerRendered,
	},
}

func judgeTitle(_ *visitView, fetched fetchView) verdict {
	return byText(fetched.page.Title, "title")
}

func judgeDescription(_ *visitView, fetched fetchView) verdict {
	return byText(fetched.page.Meta("description"), "meta description")
}

func judgeLang(_ *visitView, fetched fetchView) verdict {
	return byText(fetched.page.Lang, "lang attribute")
}

// byText passes on any text that is neither empty nor an unfilled template, and quotes it.
func byText(text, what string) verdict {
	if text == "" {
		return fail(finding.Absent, "no %s", what)
	}
	if unfilled.Is(text) {
		return fail(finding.Malformed, "the %s is an unfilled template", what).withQuote(text).conclusive()
	}
	return pass("has a %s", what).withQuote(text)
}

func judgeHeadings(_ *visitView, fetched fetchView) verdict {
	headings := fetched.page.Headings
	if len(headings) == 0 {
		return fail(finding.Absent, "no headings")
	}

	hasH1 := slices.ContainsFunc(headings, func(h page.Heading) bool { return h.Level == 1 })
	for i := 1; i < len(headings); i++ {
		heading := headings[i]
		before := headings[i-1].Level
		if heading.Level <= before+1 {
			continue
		}
		if hasH1 {
			return warn(finding.SkippedLevel, "an h%d follows an h%d", heading.Level, before).withQuote(heading.Text).conclusive()
		}
		return fail(finding.Absent, "no h1, and an h%d follows an h%d", heading.Level, before).withQuote(heading.Text)
	}

	if !hasH1 {
		return warn(finding.NoH1, "no h1")
	}
	return pass("an h1, and no level skipped")
}

func judgeHeadingAnchors(_ *visitView, fetched fetchView) verdict {
	var headings, linkable int
	for _, h := range fetched.page.Own().Headings {
		if h.Level >= 2 && h.Level <= 4 {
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

func judgeMainBlock(_ *visitView, fetched fetchView) verdict {
	if !fetched.page.HasMain {
		return fail(finding.Absent, "no main or article element with text")
	}
	return pass("the main content is marked")
}

func judgeOpenGraph(_ *visitView, fetched fetchView) verdict {
	required := []string{"og:title", "og:type", "og:image", "og:url"}
	var missing []string
	for _, name := range required {
		if !hasOpenGraph(fetched.page, name) {
			missing = append(missing, name)
		}
	}

	if len(missing) == 0 {
		return pass("has all four properties")
	}
	return byShare(len(required)-len(missing), len(required), "no %s", strings.Join(missing, ", "))
}

// hasOpenGraph reports whether a page has a value for a property. The protocol makes og:image:url a synonym of og:image.
func hasOpenGraph(p *page.Page, name string) bool {
	if name == "og:image" && hasOpenGraph(p, "og:image:url") {
		return true
	}
	isAddress := name == "og:url" || strings.HasPrefix(name, "og:image")
	return slices.ContainsFunc(p.Metas, func(meta page.Meta) bool {
		if meta.Name != name || meta.Content == "" {
			return false
		}
		if isAddress {
			return !unfilled.InAddress(meta.Content)
		}
		return !unfilled.Is(meta.Content)
	})
}

func judgeServerRendered(_ *visitView, fetched fetchView) verdict {
	own := fetched.page.Own()
	characters := own.Characters()
	if fetched.page.IsShell() || own.IsShell() {
		return fail(finding.Shell, "only %d characters of its own without JavaScript", characters).withValue(float64(characters))
	}
	return pass("%d characters of its own without JavaScript", characters).withValue(float64(characters))
}
