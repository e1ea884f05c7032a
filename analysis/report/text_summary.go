package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

// HeadlineText is the opening of [SummaryText]: who was scored, and how they did.
func HeadlineText(s analysis.Summary) (d Text) {
	d.Title("%s, under %s", waveName(s.Basis), s.Rubric)
	d.Add(paragraph(headlineSentence(s), populationSentences(s)))
	if s.AllAudited.N > 0 {
		d.Add(headlineTable(s))
	}
	return append(d, exclusionsSection(s)...)
}

// SummaryText is a summary for people.
func SummaryText(s analysis.Summary) Text {
	return slices.Concat(HeadlineText(s), gradesSection(s), groupsSection(s), adoptionSection(s), partialSection(nil, s.Warnings), basisSection(s.Basis))
}

func headlineSentence(s analysis.Summary) string {
	switch {
	case s.Scored == 0:
		return s.Note
	case s.Scored == 1:
		return fmt.Sprintf("The one scored site has %s out of 100.", score(s.Mean))
	case *s.Min == *s.Max:
		return fmt.Sprintf("All %d scored sites have %s out of 100.", s.Scored, score(s.Mean))
	}
	return fmt.Sprintf("The %d scored sites have a mean of %s and a median of %s out of 100, and range from %s to %s.",
		s.Scored, score(s.Mean), score(s.Median), score(s.Min), score(s.Max))
}

func populationSentences(s analysis.Summary) string {
	text := fmt.Sprintf("Of %s, %d %s audited: %d scored and %d excluded.",
		document.Count(s.Listed, "listed site"), s.Audited, verb(s.Audited, "was", "were"), s.Scored, s.Excluded)
	var others []string
	for _, state := range finding.States() {
		if n := s.States[state]; n > 0 && state != finding.Audited {
			others = append(others, fmt.Sprintf("%d %s", n, strings.ReplaceAll(string(state), "_", " ")))
		}
	}
	if others != nil {
		text += " Not audited: " + series(others, len(others)) + "."
	}
	if s.ScannerBlocked > 0 {
		text += fmt.Sprintf(" %s turned away even an ordinary browser from our address, which may say more about the address than about the site.",
			document.Count(s.ScannerBlocked, "audited site"))
	}
	return text
}

func headlineTable(s analysis.Summary) document.Table {
	table := statisticsTable("Sites")
	table.Add(statisticsRow(s.Statistics, document.Text("Scored"))...)
	if s.AllAudited.N > s.Scored {
		table.Add(statisticsRow(s.AllAudited, document.Text("With the excluded"))...)
	}
	return table
}

// reasonSentence words why a site has no pages or no rank.
func reasonSentence(reason string) string {
	return map[string]string{
		string(finding.NoCandidates):    "no page of the wave's vertical was found",
		string(finding.Challenged):      "a bot manager challenged or blocked us",
		string(finding.Refused):         "the site refused us (401, 403 or 451)",
		string(finding.PaymentRequired): "the site asked for payment (402)",
		string(finding.RateLimited):     "the site limited our rate (429 or 430)",
		string(finding.ServerError):     "the site answered with server errors",
		string(finding.Timeout):         "requests timed out",
		string(finding.Network):         "connections failed",
		string(finding.Redirects):       "there were too many redirects",
		string(finding.Robots):          "robots.txt forbids the pages, or could not be read",
		string(finding.Policy):          "our host policy forbids the pages",
		string(finding.TooLarge):        "the pages are larger than our limit",
		string(finding.Budget):          "our requests, bytes or time for the site ran out",
		string(rubrics.LowConfidence):   "confidence is low, or below what the rubric asks for",
		string(rubrics.LowCoverage):     "too little of the rubric's weight was seen",
		string(rubrics.NoScore):         "nothing that the rubric scores was seen",
	}[reason]
}

func reasonsTable(counts map[string]int, audited int) document.Table {
	table := document.Table{Columns: []string{"Reason", "Sites", "Share", "Meaning"}}
	reasons := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(reasons, func(a, b string) int { return cmp.Compare(counts[b], counts[a]) })
	for _, reason := range reasons {
		table.Add(document.Text(reason), document.Int(counts[reason]), document.Percent(float64(counts[reason])/float64(audited)), document.Text(reasonSentence(reason)))
	}
	return table
}

func exclusionsSection(s analysis.Summary) document.Document {
	d := unlessEmpty(fmt.Sprintf("Excluded (%d of %d audited)", s.Excluded, s.Audited), "", reasonsTable(s.Exclusions, s.Audited))
	for reason, count := range s.LowConfidence {
		if s.Exclusions[reason] != count { // the rubric keeps some that the table above would not show
			heading := fmt.Sprintf("Low confidence, whether excluded or not (%d of %d audited)", s.Confidence[finding.Low], s.Audited)
			return append(d, unlessEmpty(heading, "", reasonsTable(s.LowConfidence, s.Audited))...)
		}
	}
	return d
}

func gradesSection(s analysis.Summary) document.Document {
	table := document.Table{Columns: []string{"Grade", "Sites", "Share"}}
	for _, grade := range s.Grades {
		if s.Scored > 0 {
			table.Add(document.Text(grade.Grade), document.Int(grade.Count), document.Percent(float64(grade.Count)/float64(s.Scored)))
		}
	}
	return unlessEmpty(fmt.Sprintf("Grades (n = %d)", s.Scored), "", table)
}

func groupsSection(s analysis.Summary) document.Document {
	table := statisticsTable("Group", "Excluded")
	for _, group := range s.Groups {
		table.Add(statisticsRow(group.Statistics, document.Text(group.Name), document.Int(group.Excluded))...)
	}
	if len(s.Groups) == 0 && s.By != "cohort" {
		return document.Document{paragraph(fmt.Sprintf("No audited site has a known %s, so there are no groups.", s.By))}
	}
	return unlessEmpty("By "+s.By, "", table)
}

func adoptionSection(s analysis.Summary) document.Document {
	table := document.Table{Columns: []string{"Check", "Pass", "Share", "95% interval", "Unknown"}}
	checks := slices.Sorted(maps.Keys(s.Adoption))
	slices.SortStableFunc(checks, func(a, b string) int { return cmp.Compare(s.Adoption[b].Count, s.Adoption[a].Count) })
	for _, check := range checks {
		if a := s.Adoption[check]; a.N > 0 {
			table.Add(document.Text(check), document.Int(a.Count), percent(a.Share), span(a.Low, a.High, percent), document.Int(a.Unknown))
		}
	}
	return unlessEmpty(fmt.Sprintf("Adoption (n = %d audited)", s.Audited), "Sites where we could not look are unknown, and stay in n.", table)
}
