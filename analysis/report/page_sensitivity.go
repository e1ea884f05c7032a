package report

import (
	"fmt"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report/internal/chart"
	"github.com/sitewave-project/sitewave/internal/document"
)

func (w *writer) sensitivityPage(s analysis.Sensitivity) *page {
	p := w.newPage("sensitivity.html", "Sensitivity")
	p.text(document.Heading{Level: 1, Text: "How far the results hold"},
		paragraph(fmt.Sprintf("The same findings, scored again with other weights, methods and samples than those of %s.", s.Rubric)))
	p.warn(s.Warnings)
	p.text(robustnessSentences(s))
	for i := range w.alternatives {
		w.addAlternative(p, i)
	}
	if s.Scored > 1 {
		w.addRanks(p, s)
		p.text(document.Heading{Level: 2, Text: "What the ranking leans on"})
		w.drawOmissions(p, s)
		p.text(demoted(slices.Concat(leaveOneOutSection(s), weightsSection(s), classesSection(s), sweepSection(s), redundancySection(s.Redundancy)))...)
		p.text(slices.Concat(methodsSection(s), bootstrapSection(s.Bootstrap))...)
	}
	if bias := exclusionBiasSection(s.Exclusion); bias != nil {
		p.text(document.Heading{Level: 2, Text: "What we could not see"})
		p.text(demoted(bias)...)
	}
	p.text(partialSection(s.Notes, nil)...)
	return p
}

func (w *writer) addAlternative(p *page, i int) {
	a := w.comparison.Alternatives[i]
	p.text(document.Heading{Level: 2, Text: "Under " + a.Rubric}, paragraph(sentence(a.RubricTitle)), findingSentences(w.summary, a))
	p.warn(w.warningsOf(a))
	before, after := w.scores.Paired(w.alternatives[i])
	if len(before) == 0 {
		return
	}
	p.beside(func() {
		w.draw(p, "rescore-"+a.Rubric, "Each site's score, before and after",
			fmt.Sprintf("Sites above the line gain, and equal ones share a dot; n = %d.", len(before)),
			chart.BeforeAfter(before, after, w.scoreAxis(), "Score under "+a.Rubric))
	}, func() { p.text(demoted(moversSection(a.Paired, a.Movers, ""))...) })
	details := slices.Concat(differencesSection(a, ""), leadersSection(a.Top, a.Leaders, ""), gradeChangesSection(a, ""), reweightingSection(a.Reweighting, ""), partialSection(a.Notes, nil))
	p.fold(fmt.Sprintf("Intervals, the top %d and the changed weights", a.Top.K), demoted(details))
}

func (w *writer) addRanks(p *page, s analysis.Sensitivity) {
	const leaders = 20
	s.Ranks = s.Ranks[:min(leaders, len(s.Ranks))]
	section := rankIntervalsSection(s)
	words, table := section[:len(section)-1], section[len(section)-1:]
	p.text(words...)
	var rows []chart.Span
	axis := chart.Axis{Label: "Rank", Min: 1, Whole: true}
	for _, r := range s.Ranks {
		rows, axis.Max = append(rows, chart.Span{Label: r.Site, Low: r.P05, Dot: float64(r.Rank), High: r.P95}), max(axis.Max, r.P95, float64(r.Rank))
	}
	w.draw(p, "rank-intervals", "How far each rank moves",
		fmt.Sprintf("The first %d of %d sites: the published rank, and its 5th to 95th percentile. Sites that tie may part when weights vary.", len(rows), s.Scored), chart.Spans(rows, axis))
	p.fold("The same as a table", table)
}

func (w *writer) drawOmissions(p *page, s analysis.Sensitivity) {
	axis := chart.Axis{Label: "Mean shift in rank, in places"}
	rows := map[analysis.Kind][]chart.Span{}
	for _, o := range byShift(s.LeaveOneOut) {
		if shift := o.MeanRankShift; shift != nil {
			rows[o.Kind], axis.Max = append(rows[o.Kind], chart.Span{Label: o.ID, Dot: *shift, High: *shift}), max(axis.Max, 1.05**shift)
		}
	}
	draw := func(kind analysis.Kind) func() {
		return func() {
			if len(rows[kind]) > 0 {
				w.draw(p, "leave-one-out-"+string(kind), fmt.Sprintf("Leaving out one %s", kind),
					fmt.Sprintf("How far sites move without it, n = %d.", s.Scored), chart.Spans(rows[kind], axis))
			}
		}
	}
	p.beside(draw(analysis.KindCheck), draw(analysis.KindCategory))
}
