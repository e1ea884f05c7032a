package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func jsonldScript(json string) string {
	return `<script type="application/ld+json">` + json + "</script>"
}

func TestJSONLDChecks(t *testing.T) {
	good := jsonldScript(`{"@type":"Article"}`)
	expectOfSample(t, finding.Publisher,
		onHTML("jsonld.present", "pass", `<script type="Application/LD+JSON; charset=utf-8">{}</script>`),
		onHTML("jsonld.present", "fail", "<!--"+good+"-->"),
		onHTML("jsonld.present", "pass", "<noscript>"+good+"</noscript>"),
		onHTML("jsonld.valid", "pass", good),
		onHTML("jsonld.valid", "warn", good+jsonldScript("")),
		onHTML("jsonld.valid", "fail/malformed", jsonldScript("{};")),
		onHTML("jsonld.valid", "fail/absent", ""),
		onHTML("jsonld.vocabulary", "pass", jsonldScript(`{"@type":"https://schema.org/SearchAction","query-input":"q","dc:title":"a"}`)),
		onHTML("jsonld.vocabulary", "warn", jsonldScript(`{"@type":"Article","headLine":"a"}`)),
		onHTML("jsonld.vocabulary", "fail", jsonldScript(`{"@type":"review"}`)),
		onHTML("jsonld.page_kind", "pass", good),
		onHTML("jsonld.page_kind", "warn", jsonldScript(`{"@type":"BreadcrumbList"}`)),
		onHTML("jsonld.page_kind", "fail", jsonldScript(`{"@type":"WebSite"}`)),
	)
	expect(t, visitOf(finding.Publisher, homePage(jsonldScript(`{"@type":"OnlineStore"}`))), "home:jsonld.page_kind", "pass")
}

func TestCutOrRepairedPagesAreLessCertain(t *testing.T) {
	for _, sampled := range []*evidence.Fetch{
		sampledPage("/tides", jsonldScript(`{"@type":"Article","headline":"Tides",}`)),
		cut(sampledPage("/tides", jsonldScript(`{"@type":"Article","headline":"Tides"}`))),
	} {
		f := findingOf(t, visitOf(finding.Publisher, sampled), "article.headline")
		if f.Status != finding.Pass || f.Confidence != finding.Medium {
			t.Errorf("%s at confidence %s", f.Status, f.Confidence)
		}
	}
	expect(t, visitOf(finding.Publisher, cut(sampledPage("/tides", "<html>"))), "article.schema", "skip/too_large")
}
