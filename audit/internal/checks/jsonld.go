package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

var jsonldChecks = []check{
	{
		Check: finding.Check{
			ID:          "jsonld.present",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "JSON-LD",
			PassesWhen:  "the page has a JSON-LD block",
			Source:      "JSON-LD 1.1: embedding in HTML",
			Severity:    finding.SeverityMedium,
			Remediation: `Describe the page with schema.org terms in a <script type="application/ld+json">.`,
		},
		judgePage: onJSONLD(judgeJSONLDPresent),
	},
	{
		Check: finding.Check{
			ID:          "jsonld.valid",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "Valid JSON-LD",
			PassesWhen:  "every JSON-LD block is strict JSON; warn if some are",
			Source:      "JSON-LD 1.1; RFC 8259",
			Severity:    finding.SeverityMedium,
			Remediation: "Write each block with a JSON encoder: no comments, trailing commas, raw line breaks or empty blocks.",
		},
		judgePage: onJSONLD(judgeJSONLDValid),
	},
	{
		Check: finding.Check{
			ID:          "jsonld.vocabulary",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.EveryPage,
			Title:       "schema.org vocabulary",
			PassesWhen:  "the types and properties in the JSON-LD exist in schema.org; warn if some do",
			Source:      "schema.org, release 29.4",
			Severity:    finding.SeverityLow,
			Remediation: "Spell types and properties exactly as schema.org does, capitals included.",
		},
		judgePage: onJSONLD(judgeVocabulary),
	},
	{
		Check: finding.Check{
			ID:        "jsonld.page_kind",
			Revision:  2,
			Class:     finding.Heuristic,
			Collector: finding.Core,
			Scope:     finding.EveryPage,
			Title:     "JSON-LD fits the page",
			PassesWhen: "the JSON-LD has an Article, Product or FAQPage or, at home, an Organization or WebSite; " +
				"warn for BreadcrumbList alone",
			Source:   "AgentSpeed; the list of types is our own",
			Severity: finding.SeverityMedium,
			Remediation: "Use the type that says what the page is: " +
				"Organization or WebSite at home, and Article, Product or FAQPage elsewhere.",
		},
		judgePage: onJSONLD(judgePageKind),
	},
}

// onJSONLD makes a page's judge of a function that reads its structured data. A page without a JSON-LD block fails.
func onJSONLD(judge func(*visitView, fetchView, *schemaorg.Data) verdict) fetchJudge {
	return func(view *visitView, fetched fetchView) verdict {
		data := fetched.page.Data()
		if len(data.Blocks) == 0 {
			return fail(finding.Absent, "no JSON-LD block")
		}
		return judge(view, fetched, data)
	}
}

func judgeJSONLDPresent(_ *visitView, _ fetchView, data *schemaorg.Data) verdict {
	return pass("JSON-LD blocks: %d", len(data.Blocks))
}

func judgeJSONLDValid(_ *visitView, _ fetchView, data *schemaorg.Data) verdict {
	strict := 0
	for _, block := range data.Blocks {
		if block == schemaorg.Strict {
			strict++
		}
	}

	v := byShare(strict, len(data.Blocks), "%d of %d blocks are strict JSON", strict, len(data.Blocks))
	if v.status != finding.Pass {
		v.reason = finding.Malformed
	}
	return v
}

func judgeVocabulary(_ *visitView, _ fetchView, data *schemaorg.Data) verdict {
	var unknown []string
	for _, term := range data.Terms {
		if !term.Known() {
			unknown = append(unknown, term.Name)
		}
	}

	known := len(data.Terms) - len(unknown)
	v := byShare(known, len(data.Terms), "%d of %d types and properties are in schema.org", known, len(data.Terms))
	switch {
	case len(unknown) > 0:
		v = v.withQuote(strings.Join(unknown, ", ")).conclusive()
		v.reason = finding.UnknownTerms
	case known == 0 && slices.Contains(data.Blocks, schemaorg.Broken):
		v = fail(finding.Malformed, "the JSON-LD cannot be read")
	}
	return v.ifRepaired(slices.Contains(data.Blocks, schemaorg.Repaired))
}

func judgePageKind(view *visitView, fetched fetchView, data *schemaorg.Data) verdict {
	fitting := []string{"Article", "Product", "FAQPage"}
	if view.isHomeFetch(fetched) {
		fitting = append([]string{"Organization", "WebSite"}, fitting...)
	}

	for _, kind := range fitting {
		if item := firstInJSONLD(itemsDescribing(fetched.page, kind)); item != nil {
			return pass("has the type %s", kind).ifRepaired(item.Repaired)
		}
	}
	if i := slices.IndexFunc(fitting, data.HasUnreadable); i >= 0 {
		return unreadable(fitting[i])
	}
	if item := firstInJSONLD(data.Find("BreadcrumbList")); item != nil {
		return warn(finding.Partial, "a BreadcrumbList, but no type that says what the page is").ifRepaired(item.Repaired)
	}
	return fail(finding.Absent, "none of %s", strings.Join(fitting, ", "))
}

// itemsDescribing returns the items of a type that describe the page or its site, and not something that it mentions.
func itemsDescribing(p *page.Page, kind string) []*schemaorg.Item {
	switch kind {
	case "Article", "Product":
		return p.About(kind)
	case "Organization":
		return p.Data().Owners()
	}
	return p.Data().Find(kind)
}

// firstInJSONLD returns the first item that is written in JSON-LD, or nil.
func firstInJSONLD(items []*schemaorg.Item) *schemaorg.Item {
	for _, item := range items {
		if item.Syntax == schemaorg.JSONLD {
			return item
		}
	}
	return nil
}
