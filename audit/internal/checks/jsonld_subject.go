package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

// onSubject makes a page's check of a function that reads the Article or Product that the page is about.
// Without one, the check fails.
func onSubject(kind string, judge func(schemaorg.Subject) verdict) func(*site, sight) verdict {
	return func(_ *site, seen sight) verdict {
		subject := seen.page.About(kind)
		if len(subject) == 0 {
			return fail(finding.Absent, "no %s in the structured data", kind)
		}
		return judge(subject)
	}
}

func judgeSubjectPresent(subject schemaorg.Subject) verdict {
	return pass("in %s", subject[0].Syntax).quoting(subject[0].Text("headline", "name")).ifRepaired(subject[0].Repaired)
}

// byValue passes on the first value that usable makes anything of, and quotes that.
func byValue(values []schemaorg.Value, what string, usable func(schemaorg.Value) string) verdict {
	for _, value := range values {
		if text := usable(value); text != "" {
			return pass("has %s", what).quoting(text).ifRepaired(value.Repaired || value.Item != nil && value.Item.Repaired)
		}
	}
	if len(values) == 0 {
		return fail(finding.Absent, "lacks %s", what)
	}
	return fail(finding.Malformed, "lacks %s: what is given is not usable", what).quoting(values[0].Text).ifRepaired(values[0].Repaired)
}

// judgeProperty judges the values of one property of a subject.
func judgeProperty(property, what string, usable func(schemaorg.Value) string) func(schemaorg.Subject) verdict {
	return func(subject schemaorg.Subject) verdict { return byValue(subject.Values(property), what, usable) }
}

func anyText(value schemaorg.Value) string { return value.Text }

// textThat accepts the texts for which valid holds.
func textThat(valid func(string) bool) func(schemaorg.Value) string {
	return func(value schemaorg.Value) string {
		if text := value.Address(); valid(text) {
			return text
		}
		return ""
	}
}
