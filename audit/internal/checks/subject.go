package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

// subjectJudge gives a verdict on the Article or Product that a page is about.
type subjectJudge func(schemaorg.Subject) verdict

// valueReader returns the usable text of a property's value, or "" if it has none.
type valueReader func(schemaorg.Value) string

// onSubject makes a page's judge of a subject's. A page that is about nothing of that type fails.
func onSubject(kind string, judge subjectJudge) fetchJudge {
	return func(_ *visitView, fetched fetchView) verdict {
		subject := fetched.page.About(kind)
		switch {
		case len(subject) > 0:
			return judge(subject)
		case fetched.page.Data().HasUnreadable(kind):
			return unreadable(kind)
		}
		return fail(finding.Absent, "no %s in the structured data", kind)
	}
}

// unreadable is the verdict on an item of a type that stands in a broken JSON-LD block.
func unreadable(kind string) verdict {
	return fail(finding.Malformed, "the %s is in a JSON-LD block that cannot be read", kind)
}

func judgeSubjectPresent(subject schemaorg.Subject) verdict {
	item := subject[0]
	return pass("in %s", item.Syntax).withQuote(item.Text("headline", "name")).ifRepaired(item.Repaired)
}

// byValue passes on the first value that has a usable text, and quotes that text.
func byValue(values []schemaorg.Value, what string, usable valueReader) verdict {
	if len(values) == 0 {
		return fail(finding.Absent, "lacks %s", what)
	}
	for _, value := range values {
		if text := usable(value); text != "" {
			itemRepaired := value.Item != nil && value.Item.Repaired
			return pass("has %s", what).withQuote(text).ifRepaired(value.Repaired || itemRepaired)
		}
	}

	first := values[0]
	return fail(finding.Malformed, "lacks %s: what is given is not usable", what).withQuote(first.Text).ifRepaired(first.Repaired)
}

// judgeProperty judges the values of one property of a subject.
func judgeProperty(property, what string, usable valueReader) subjectJudge {
	return func(subject schemaorg.Subject) verdict { return byValue(subject.Values(property), what, usable) }
}

func anyText(value schemaorg.Value) string { return value.Text }

// textThat accepts the texts for which valid holds.
func textThat(valid func(string) bool) valueReader {
	return func(value schemaorg.Value) string {
		if text := value.Address(); valid(text) {
			return text
		}
		return ""
	}
}
