package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// sampleSection says why each sampled page was taken.
func sampleSection(e analysis.Explanation) document.Section {
	var lines document.Bullets
	for _, member := range e.Sample {
		why := member.Why
		switch {
		case member.Pinned:
			why = "pinned in the manifest"
		case why == "":
			why = "no reason is recorded"
		}
		lines.Say("%s: %s", pathOn(e.Outcome.Origin, member.Page), why)
	}
	return listSection("Sampled pages, and why each was taken", lines)
}

// evidenceSection gives what was seen for each of the rubric's checks.
func evidenceSection(e analysis.Explanation) document.Section {
	var lines document.Bullets
	for _, p := range e.Points {
		lines = append(lines, evidenceLines(p.Findings, e.Outcome.Origin)...)
	}
	return listSection("Evidence", lines)
}

// evidenceLines describes one check's findings. Those that read alike share a line, which names their pages.
func evidenceLines(findings []finding.Finding, origin string) []string {
	var lines []string
	pagesOf := map[string][]string{}
	for _, f := range findings {
		observed := observation(f)
		if observed == "" {
			continue
		}
		line := fmt.Sprintf("%s, %s: %s", f.Check, f.Status, observed)
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
		if f.Page != "" {
			pagesOf[line] = append(pagesOf[line], pathOn(origin, f.Page))
		}
	}

	for i, line := range lines {
		pages := pagesOf[line]
		switch {
		case len(pages) > 1 && len(pages) == len(findings):
			lines[i] += fmt.Sprintf(" (all %d pages)", len(pages))
		case len(pages) > 0:
			lines[i] += " (" + strings.Join(pages, ", ") + ")"
		}
	}
	return lines
}

// observation is a finding's detail, followed by the start of its quote.
func observation(f finding.Finding) string {
	const longestQuote = 120
	detail := strings.TrimSuffix(f.Detail, ".")
	if f.Quote == "" {
		return detail
	}
	return strings.TrimSpace(detail + " “" + safetext.Clip(f.Quote, longestQuote) + "”")
}

// pathOn shortens the URL of a page of the site's own origin to its path.
func pathOn(origin, page string) string {
	if path, ok := strings.CutPrefix(page, origin+"/"); ok {
		return "/" + path
	}
	return page
}
