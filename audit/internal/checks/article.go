package checks

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
	"github.com/sitewave-project/sitewave/audit/internal/formats/unfilled"
)

var articleChecks = []check{
	{
		Check: finding.Check{
			ID:          "article.schema",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Article markup",
			PassesWhen:  "the structured data has an Article or a subtype",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityHigh,
			Remediation: "Describe each article as an Article, NewsArticle or BlogPosting in JSON-LD.",
		},
		judgePage: onSubject("Article", judgeSubjectPresent),
	},
	{
		Check: finding.Check{
			ID:          "article.headline",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Article headline",
			PassesWhen:  "the Article has a headline",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityMedium,
			Remediation: "Set headline on the Article.",
		},
		judgePage: onSubject("Article", judgeProperty("headline", "a headline", anyText)),
	},
	{
		Check: finding.Check{
			ID:          "article.date_published",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Publication date",
			PassesWhen:  "the Article has a datePublished that is no zero date; warn if it is not ISO 8601",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityMedium,
			Remediation: "Set datePublished on the Article, as in 2026-05-08T09:30:00+02:00.",
		},
		judgePage: onSubject("Article", judgeDate("datePublished")),
	},
	{
		Check: finding.Check{
			ID:          "article.date_modified",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Modification date",
			PassesWhen:  "the Article has a dateModified that is no zero date; warn if it is not ISO 8601",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityLow,
			Remediation: "Set dateModified on the Article, as in 2026-05-09T14:00:00+02:00.",
		},
		judgePage: onSubject("Article", judgeDate("dateModified")),
	},
	{
		Check: finding.Check{
			ID:          "article.author",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Named author",
			PassesWhen:  "the Article has an author with a name",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityMedium,
			Remediation: "Set author on the Article to a Person or Organization with a name.",
		},
		judgePage: onSubject("Article", judgeProperty("author", "a named author", schemaorg.Value.Name)),
	},
	{
		Check: finding.Check{
			ID:          "article.publisher",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Named publisher",
			PassesWhen:  "the Article has a publisher with a name",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityLow,
			Remediation: "Set publisher on the Article to an Organization with a name.",
		},
		judgePage: onSubject("Article", judgeProperty("publisher", "a named publisher", schemaorg.Value.Name)),
	},
	{
		Check: finding.Check{
			ID:          "article.author_profile",
			Revision:    2,
			Class:       finding.Deterministic,
			Collector:   finding.Core,
			Scope:       finding.SampledPage,
			Vertical:    finding.Publisher,
			Title:       "Author profile",
			PassesWhen:  "an author of the Article has a url or sameAs",
			Source:      "schema.org: Article",
			Severity:    finding.SeverityLow,
			Remediation: "Give each author a url or sameAs that leads to their profile.",
		},
		judgePage: onSubject("Article", judgeAuthorProfile),
	},
}

// judgeDate passes an ISO 8601 date in a property, and warns of one that is written in any other way.
func judgeDate(property string) subjectJudge {
	return func(article schemaorg.Subject) verdict {
		given := article.Values(property)
		dates := slices.DeleteFunc(slices.Clone(given), func(value schemaorg.Value) bool { return unfilled.IsDate(value.Text) })
		if len(given) > 0 && len(dates) == 0 {
			return fail(finding.Malformed, "%s is what a program prints for no date", property).withQuote(given[0].Text).conclusive()
		}

		v := byValue(dates, "a "+property, textThat(schemaorg.IsDate))
		isOtherText := v.reason == finding.Malformed && v.quote != ""
		if !isOtherText {
			return v
		}
		v.status = finding.Warn
		return v.withDetail("%s is not an ISO 8601 date", property).conclusive()
	}
}

func judgeAuthorProfile(article schemaorg.Subject) verdict {
	authors := article.Items("author")
	profiles := slices.Concat(authors.Values("url"), authors.Values("sameAs"))
	return byValue(profiles, "an author with a url or sameAs", schemaorg.Value.Address)
}
