package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
	"github.com/sitewave-project/sitewave/rubrics"
)

// weightOf returns what the rubric makes of a check, if anything.
func (w *writer) weightOf(id string) (weight rubrics.CheckWeight, scored bool) {
	weights := w.scores.Rubric().Scorer(w.wave.Vertical).Checks()
	if i := slices.IndexFunc(weights, func(c rubrics.CheckWeight) bool { return c.Check == id }); i >= 0 {
		return weights[i], true
	}
	return rubrics.CheckWeight{}, false
}

func (w *writer) checksPage() *page {
	p := w.newPage("checks.html", "Checks")
	passing := func(id string) document.Cell { return percent(w.summary.Adoption[id].Share) }
	scored := document.Table{Columns: []string{"Check", "Points", "Sites that pass", "Category", "What it asks for"}}
	for _, weight := range w.scores.Rubric().Scorer(w.wave.Vertical).Checks() {
		scored.Add(document.Text(weight.Check), document.Score(100*weight.Share), passing(weight.Check), document.Text(weight.Category), document.Text(w.check(weight.Check).Title))
	}
	others := document.Table{Columns: []string{"Check", "Sites that pass", "Severity", "What it asks for"}}
	for _, check := range w.checks {
		if _, isScored := w.weightOf(check.ID); !isScored {
			others.Add(document.Text(check.ID), passing(check.ID), document.Text(check.Severity), document.Text(check.Title))
		}
	}
	p.text(document.Heading{Level: 1, Text: "The checks"}, paragraph("Each check's page says when it passes, how to meet it, and which sites do not yet."),
		paragraph(fmt.Sprintf("Shares are of the %s, for the checks that judge a whole site.", document.Count(w.summary.Audited, "audited site"))))
	p.text(slices.Concat(unlessEmpty("Scored by "+w.summary.Rubric, "", scored), unlessEmpty("Recorded, but given no points", "", others))...)
	return p
}

func (w *writer) checkPage(check finding.Check, shortfalls []shortfall) *page {
	p := w.newPage(checkPath(check.ID), check.ID)
	weight, scored := w.weightOf(check.ID)
	p.text(document.Heading{Level: 1, Text: check.Title})
	if passes := rule(check, weight.Entry); passes != "" {
		p.text(paragraph("What the check", check.ID, "looks for:", passes))
	}
	headlines := []headline{{"Points", document.Score(100 * weight.Share), "of 100, under " + w.summary.Rubric}}
	if a := w.summary.Adoption[check.ID]; a.Share != nil {
		headlines = append(headlines, headline{"Sites that pass", percent(a.Share),
			fmt.Sprintf("%d of %d audited%s; %d unknown", a.Count, a.N, interval(a.Low, a.High, percent), a.Unknown)})
	}
	if check.Severity != "" {
		headlines = append(headlines, headline{"Severity", document.Text(check.Severity), "how much a failure hinders an agent"})
	}
	p.part("headlines", headlines)
	var d document.Document
	for _, part := range [][2]string{{"How to fix it", check.Remediation}, {"Where the rule comes from", originOf(check)}} {
		if part[1] != "" {
			d.Add(document.Heading{Level: 2, Text: part[0]}, paragraph(part[1]))
		}
	}
	p.text(append(d, w.shortfallSection(shortfalls, scored)...)...)
	return p
}

func originOf(check finding.Check) string {
	class := map[finding.Class]string{
		finding.Deterministic: "It follows an outside specification",
		finding.Heuristic:     "It rests on a threshold or pattern of our own",
		finding.ModelAssisted: "A language model classifies the page",
	}[check.Class]
	if class == "" {
		return "It was imported from a table, which does not say how it was measured."
	}
	return fmt.Sprintf("%s (class %s, revision %d). Source: %s", class, check.Class, check.Revision, check.Source)
}

func (w *writer) shortfallSection(shortfalls []shortfall, scored bool) document.Document {
	slices.SortFunc(shortfalls, func(a, b shortfall) int {
		return cmp.Or(cmp.Compare(*cmp.Or(b.gain, new(0.0)), *cmp.Or(a.gain, new(0.0))), cmp.Compare(a.site, b.site))
	})
	table := document.Table{Columns: []string{"Site", "Status"}}
	if scored {
		table.Columns = append(table.Columns, "Points to gain")
	}
	for _, s := range shortfalls {
		table.Add([]document.Cell{document.Text(s.site), document.Text(s.status), change(s.gain)}[:len(table.Columns)]...)
	}
	lead := fmt.Sprintf("%d of the %s.", len(shortfalls), document.Count(len(w.rows), "audited site"))
	if len(w.rows) < w.summary.Audited {
		lead = fmt.Sprintf("%d of the best %d, which alone have a page in this report.", len(shortfalls), len(w.rows))
	}
	return unlessEmpty("Sites that fall short", lead+" Those where we could not look are not among them.", table)
}
