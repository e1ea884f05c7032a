package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/rubrics"
)

// ExplanationText tells one site's owner where its points came from and what to fix first.
func ExplanationText(e analysis.Explanation) (d Text) {
	d.Title("%s, under %s", e.Site, e.Rubric)
	if e.State != finding.Audited {
		d.Add(paragraph(unauditedSentence(e.Outcome)))
		return d
	}
	d.Add(scoreSentences(e))
	return slices.Concat(d, gatesSection(e), subscoresSection(e), fixesSection(e), pointsSection(e), evidenceSection(e), unscoredSection(e),
		partialSection(nil, e.Warnings), citationSection(e))
}

func unauditedSentence(site finding.Site) string {
	why := map[finding.State]string{
		finding.Unreachable: "it gave no HTTP reply at all",
		finding.OptedOut:    "its robots.txt shuts SitewaveBot out by name",
		finding.Rejected:    "the host policy forbids its address",
		finding.Duplicate:   "it ends at the same host as " + cmp.Or(site.DuplicateOf, "another listed site") + ", whose entry counts instead",
		finding.Withheld:    "it was removed on request",
		finding.Pending:     "it has not been crawled yet",
	}[site.State]
	if site.State == finding.Unreachable && site.Reason != "" {
		why += " (" + string(site.Reason) + ")"
	}
	return fmt.Sprintf("The site is %s and has no score: %s.", site.State, why)
}

func scoreSentences(e analysis.Explanation) document.Paragraph {
	if e.Score == nil {
		return paragraph("The site has no score: "+reasonSentence(string(rubrics.NoScore))+".", confidenceSentences(e))
	}
	shown := document.Number(*e.Score, e.Decimals)
	text := fmt.Sprintf("%s scores %s out of 100", e.Site, shown)
	if e.Grade != nil {
		text += ", which is graded " + *e.Grade
	}
	if e.Rank == nil {
		text += fmt.Sprintf(". It is left out of the wave's ranks and statistics: %s.", cmp.Or(reasonSentence(*e.Exclusion), *e.Exclusion))
	} else if text += "."; e.Ranked > 1 {
		text += fmt.Sprintf(" Its rank is %d of %d", *e.Rank, e.Ranked)
		if e.Tied > 0 {
			text += ", shared with " + document.Count(e.Tied, "other site")
		}
		text += "."
	}
	if *e.Raw != *e.Uncapped {
		text += fmt.Sprintf(" Its raw total is %s, which the rubric's curve and rounding make %s.", score(e.Raw), score(e.Uncapped))
	}
	if *e.Uncapped != *e.Score {
		text += fmt.Sprintf(" A gate lowers it from %s to %s.", score(e.Uncapped), shown)
	}
	if e.NearGrade {
		text += fmt.Sprintf(" The grade follows the unrounded score, %s.", figure(e.Score))
	}
	return paragraph(text, confidenceSentences(e))
}

func confidenceSentences(e analysis.Explanation) string {
	text := fmt.Sprintf("Confidence is %s", e.Confidence)
	if pages := e.Outcome.Pages; pages > 0 {
		text += fmt.Sprintf(" (%s read)", document.Count(pages, "sampled page"))
	} else if e.Outcome.Reason != "" {
		text += fmt.Sprintf(" (no sampled page was read: %s)", e.Outcome.Reason)
	}
	text += fmt.Sprintf(", and we could look at %s of the rubric's weight.", document.Percent(e.Coverage))
	if e.ScannerBlocked {
		text += " Even an ordinary browser was turned away from our address, so others may be treated better."
	}
	return text
}

func gatesSection(e analysis.Explanation) (d document.Document) {
	var lines document.Bullets
	for _, gate := range e.FiredGates {
		line := fmt.Sprintf("%s caps the score at %s.", gate.ID, figure(&gate.Cap))
		if *e.Uncapped <= gate.Cap {
			line = strings.TrimSuffix(line, ".") + ", which costs this site nothing yet."
		}
		switch reason := strings.TrimSuffix(gate.Reason, "."); {
		case gate.OnSkips && reason != "": // the reason must not read as something that we saw
			line += fmt.Sprintf(" It fired on skips alone: we could not look at any of its checks, so “%s” may not be true here.", reason)
		case gate.OnSkips:
			line += " It fired on skips alone: we could not look at any of its checks."
		case reason != "":
			line += " " + reason + "."
		}
		lines = append(lines, line)
	}
	if lines != nil {
		d.Section("Gates")
		d.Add(lines)
	}
	return d
}

func subscoresSection(e analysis.Explanation) document.Document {
	table := document.Table{Columns: []string{"Category", "Out of 100", "Points", "of"}}
	for _, c := range e.Subscores {
		table.Add(document.Text(c.ID), score(c.Score), document.Score(c.Earned), document.Score(c.Possible))
	}
	return unlessEmpty("Sub-scores", "", table)
}

func fixesSection(e analysis.Explanation) (d document.Document) {
	if len(e.Fixes) == 0 {
		return nil
	}
	var lines document.Bullets
	for _, fix := range e.Fixes {
		line := fmt.Sprintf("%s %s (%s). %s", change(&fix.Gain), fix.Check, verdictSentence(fix.Status, fix.Severity), fix.Remediation)
		switch {
		case len(fix.Lifts) > 0:
			line += fmt.Sprintf(" This lifts %s.", series(fix.Lifts, len(fix.Lifts)))
		case fix.Optional:
			line += " It is optional: its absence does not count against the site."
		case fix.Gain == 0 && fix.RawGain > 0:
			line += fmt.Sprintf(" It adds %s to the raw total, which a gate or rounding hides.", score(&fix.RawGain))
		}
		lines = append(lines, line)
	}
	d.Section("Fixes, by the points that each would gain alone")
	d.Add(lines)
	return d
}

func verdictSentence(status finding.Status, severity finding.Severity) string {
	if severity == "" {
		return string(status)
	}
	return fmt.Sprintf("%s, %s severity", status, severity)
}

func pointsSection(e analysis.Explanation) document.Document {
	table := document.Table{Columns: []string{"Category", "Check", "Status", "Points", "of", "Why"}}
	for _, p := range e.Points {
		earned, possible := document.Score(p.Earned), document.Score(p.Possible)
		if p.Dropped {
			earned, possible = document.Undefined(), document.Undefined()
		}
		table.Add(document.Text(p.Category), document.Text(p.Check), document.Text(p.Status), earned, possible, document.Text(whySentence(p)))
	}
	return unlessEmpty("Points", "", table)
}

// whySentence sums up a check's findings in a few words.
func whySentence(p analysis.CheckPoints) string {
	var words []string
	seen, passed := 0, 0
	for _, f := range p.Findings {
		if f.Status.Seen() {
			seen++
		}
		if f.Status == finding.Pass {
			passed++
		} else if f.Reason != "" && !slices.Contains(words, string(f.Reason)) {
			words = append(words, string(f.Reason))
		}
	}
	if seen > 1 {
		words = slices.Insert(words, 0, fmt.Sprintf("%d of %d pages pass", passed, seen))
	} else if len(p.Findings) == 1 && p.Findings[0].Value != nil {
		words = slices.Insert(words, 0, fmt.Sprintf("%s: %s", cmp.Or(p.Unit, "value"), figure(new(rubrics.Round(*p.Findings[0].Value, 2)))))
	}
	if p.Dropped {
		words = append(words, "not counted")
	}
	return strings.Join(words, ", ")
}

// evidenceSection gives what was seen for each check, with the pages that it was seen on.
func evidenceSection(e analysis.Explanation) (d document.Document) {
	const longestQuote = 120
	var lines document.Bullets
	for _, p := range e.Points {
		var sightings []string
		pages := map[string][]string{}
		for _, f := range p.Findings {
			sighting := strings.TrimSuffix(f.Detail, ".")
			if f.Quote != "" {
				sighting = strings.TrimSpace(sighting + " “" + safetext.Clip(f.Quote, longestQuote) + "”")
			}
			if sighting == "" {
				continue
			}
			if sighting = fmt.Sprintf("%s, %s: %s", p.Check, f.Status, sighting); !slices.Contains(sightings, sighting) {
				sightings = append(sightings, sighting)
			}
			if f.Page != "" {
				pages[sighting] = append(pages[sighting], pathOn(e.Outcome.Origin, f.Page))
			}
		}
		for _, sighting := range sightings {
			switch on := pages[sighting]; {
			case len(on) > 1 && len(on) == len(p.Findings):
				sighting += fmt.Sprintf(" (all %d pages)", len(on))
			case len(on) > 0:
				sighting += " (" + strings.Join(on, ", ") + ")"
			}
			lines = append(lines, sighting)
		}
	}
	if lines != nil {
		d.Section("Evidence")
		d.Add(lines)
	}
	return d
}

// pathOn shortens the URL of a page of the site's own origin to its path.
func pathOn(origin, page string) string {
	if path, own := strings.CutPrefix(page, origin+"/"); own {
		return "/" + path
	}
	return page
}

func unscoredSection(e analysis.Explanation) (d document.Document) {
	var lines document.Bullets
	for _, severity := range []finding.Severity{finding.SeverityHigh, finding.SeverityMedium, finding.SeverityLow, ""} {
		for _, v := range e.Unscored {
			if v.Severity != severity {
				continue
			}
			verdict := verdictSentence(v.Status, v.Severity)
			if v.Deprecated {
				verdict += "; deprecated"
			}
			if v.Status == finding.Pass {
				v.Remediation = ""
			}
			lines = append(lines, fmt.Sprintf("%s (%s). %s", v.Check, verdict, v.Remediation))
		}
	}
	if lines != nil {
		d.Section("Also found, but not scored by %s", e.Rubric)
		d.Add(lines)
	}
	return d
}

func citationSection(e analysis.Explanation) (d document.Document) {
	d.Section("Cite as")
	d.Add(paragraph(e.Citation.Text), paragraph(e.Rubric, "is:", strings.TrimSuffix(e.RubricTitle, ".")+"."))
	return d
}
