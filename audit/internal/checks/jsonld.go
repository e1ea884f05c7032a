package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

var jsonldChecks = []check{
	{Check: finding.Check{
		ID: "jsonld.present", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "JSON-LD",
		PassesWhen:  "the page has a JSON-LD block",
		Source:      "JSON-LD 1.1: embedding in HTML",
		Severity:    finding.SeverityMedium,
		Remediation: `Describe the page with schema.org terms in a <script type="application/ld+json">.`,
	}, page: onJSONLD(judgeJSONLDPresent)},

	{Check: finding.Check{
		ID: "jsonld.valid", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "Valid JSON-LD",
		PassesWhen:  "every JSON-LD block is strict JSON; warn if some are",
		Source:      "JSON-LD 1.1; RFC 8259",
		Severity:    finding.SeverityMedium,
		Remediation: "Write each block with a JSON encoder: no comments, trailing commas, raw line breaks or empty blocks.",
	}, page: onJSONLD(judgeJSONLDValid)},

	{Check: finding.Check{
		ID: "jsonld.vocabulary", Revision: 1, Class: finding.Deterministic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "schema.org vocabulary",
		PassesWhen:  "the types and properties in the JSON-LD exist in schema.org; warn if some do",
		Source:      "schema.org, release 29.4",
		Severity:    finding.SeverityLow,
		Remediation: "Spell types and properties exactly as schema.org does, capitals included.",
	}, page: onJSONLD(judgeVocabulary)},

	{Check: finding.Check{
		ID: "jsonld.page_kind", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.EveryPage,
		Title:       "JSON-LD fits the page",
		PassesWhen:  "the JSON-LD has an Article, Product or FAQPage or, at home, an Organization or WebSite; warn for BreadcrumbList alone",
		Source:      "AgentSpeed; the list of types is our own",
		Severity:    finding.SeverityMedium,
		Remediation: "Use the type that says what the page is: Organization or WebSite at home, and Article, Product or FAQPage elsewhere.",
	}, page: onJSONLD(judgePageKind)},
}

func onJSONLD(judge func(*site, sight, *schemaorg.Data) verdict) func(*site, sight) verdict {
	return func(s *site, seen sight) verdict {
		data := seen.page.Data()
		if len(data.Blocks) == 0 {
			return fail(finding.Absent, "no JSON-LD block")
		}
		return judge(s, seen, data)
	}
}

// ifRepaired lowers the confidence of a verdict that rests on a mended JSON-LD block.
func (v verdict) ifRepaired(repaired bool) verdict {
	if repaired {
		return v.atMost(finding.Medium)
	}
	return v
}

func judgeJSONLDPresent(_ *site, _ sight, data *schemaorg.Data) verdict {
	return pass("JSON-LD blocks: %d", len(data.Blocks))
}

func judgeJSONLDValid(_ *site, _ sight, data *schemaorg.Data) verdict {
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

func judgeVocabulary(_ *site, _ sight, data *schemaorg.Data) verdict {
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
		v = v.quoting(strings.Join(unknown, ", ")).asRead()
		v.reason = "unknown_terms"
	case known == 0 && slices.Contains(data.Blocks, schemaorg.Broken):
		v = fail(finding.Malformed, "the JSON-LD cannot be read")
	}
	return v.ifRepaired(slices.Contains(data.Blocks, schemaorg.Repaired))
}

func judgePageKind(s *site, seen sight, data *schemaorg.Data) verdict {
	fitting := []string{"Article", "Product", "FAQPage"}
	if seen.fetch == s.home.fetch {
		fitting = append([]string{"Organization", "WebSite"}, fitting...)
	}
	inJSONLD := func(it *schemaorg.Item) bool { return it.Syntax == schemaorg.JSONLD }
	for _, kind := range fitting {
		var items []*schemaorg.Item
		switch kind {
		case "Article", "Product":
			items = seen.page.About(kind)
		case "Organization":
			items = data.Owners()
		default:
			items = data.Find(kind)
		}
		if at := slices.IndexFunc(items, inJSONLD); at >= 0 {
			return pass("has the type %s", kind).ifRepaired(items[at].Repaired)
		}
	}
	breadcrumbs := data.Find("BreadcrumbList")
	if at := slices.IndexFunc(breadcrumbs, inJSONLD); at >= 0 {
		return warn("partial", "a BreadcrumbList, but no type that says what the page is").ifRepaired(breadcrumbs[at].Repaired)
	}
	return fail(finding.Absent, "none of %s", strings.Join(fitting, ", "))
}
