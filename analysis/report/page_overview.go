package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report/internal/chart"
	"github.com/sitewave-project/sitewave/internal/document"
)

// mostGroupsDrawn bounds the rows of the figure of groups, so that it fits a printed page.
const mostGroupsDrawn = 30

func (w *writer) overviewPage(bootstrap analysis.Bootstrap) *page {
	summary := w.summary

	p := w.newPage(indexPath, "")
	p.addTitle(w.title())
	p.add(paragraph(w.scopeSentence(), headlineSentence(summary)))
	p.add(paragraph(fmt.Sprintf("The rubric is %s: %s", summary.Rubric, sentence(summary.RubricTitle))))
	p.addWarnings(summary.Warnings)

	if summary.Scored > 0 {
		p.addHeadlines(overviewHeadlines(summary, bootstrap))
		p.addColumns(
			func() { w.addDistributionFigure(p) },
			func() { w.addGroupsFigure(p) },
		)
	}
	p.addSections(gradesSection(summary), groupsSection(summary))
	w.addAdoption(p)
	p.addSections(w.botSection())

	p.addHeading("Who is counted")
	p.add(paragraph(populationSentences(summary)))
	p.addSubsections(exclusionsSection(summary), lowConfidenceSection(summary))

	w.addLeaderboard(p)
	return p
}

// scopeSentence says what was measured, and when.
func (w *writer) scopeSentence() string {
	audited := w.summary.Audited
	sites := document.Count(audited, w.siteNoun())
	if w.wave.Imported() {
		return fmt.Sprintf("The findings on %s were imported from a table, and taken as they were given.", sites)
	}
	return fmt.Sprintf("We audited %s%s for how usable %s to AI agents.", sites, w.period(), byNumber(audited, "it is", "they are"))
}

func overviewHeadlines(s analysis.Summary, bootstrap analysis.Bootstrap) []headline {
	n := fmt.Sprintf("n = %d", s.Scored)
	noteOn := func(e analysis.Estimate) string {
		if e.Low == nil {
			return n
		}
		return fmt.Sprintf("95%% interval %s; %s", span(e.Low, e.High, score), n)
	}
	return []headline{
		{Name: "Mean score", Value: score(bootstrap.Mean.Value), Note: noteOn(bootstrap.Mean)},
		{Name: "Median score", Value: score(bootstrap.Median.Value), Note: noteOn(bootstrap.Median)},
		{Name: "Middle half", Value: span(s.Q1, s.Q3, score), Note: n},
		{Name: "Sites scored", Value: document.Int(s.Scored), Note: fmt.Sprintf("of %d audited and %d listed", s.Audited, s.Listed)},
	}
}

func scoreAxisLabel(rubric string) string { return "Score under " + rubric }

func (w *writer) addDistributionFigure(p *page) {
	s := w.summary
	w.addFigure(p, figure{
		name:  "distribution",
		title: "How the scores are spread",
		note:  fmt.Sprintf("Scored sites in steps of five points, n = %d.", s.Scored),
		plot:  chart.Histogram(w.scores.Values(), *s.Median, fmt.Sprintf("Median %s", score(s.Median)), scoreAxisLabel(s.Rubric)),
	})
}

func (w *writer) addGroupsFigure(p *page) {
	groups := slices.DeleteFunc(slices.Clone(w.summary.Groups), func(g analysis.Group) bool { return g.Scored == 0 })
	if len(groups) == 0 {
		return
	}
	note := "The median and the middle half of each one's scored sites."
	if len(groups) > mostGroupsDrawn {
		note += fmt.Sprintf(" These are the largest %d of %d.", mostGroupsDrawn, len(groups))
		slices.SortStableFunc(groups, func(a, b analysis.Group) int { return cmp.Compare(b.Scored, a.Scored) })
		groups = groups[:mostGroupsDrawn]
	}

	var rows []chart.Span
	for _, g := range groups {
		rows = append(rows, chart.Span{Label: g.Name, Aside: fmt.Sprintf(" (n = %d)", g.Scored), Low: *g.Q1, Dot: *g.Median, High: *g.Q3})
	}
	sortHighestFirst(rows)
	w.addFigure(p, figure{
		name:  "groups",
		title: "Scores by " + w.summary.By,
		note:  note,
		plot:  chart.Spans(rows, chart.Axis{Label: scoreAxisLabel(w.summary.Rubric), Max: 100}),
	})
}

// addAdoption draws the adoption of the rubric's checks and of the others, and folds the table of all of them away.
func (w *writer) addAdoption(p *page) {
	section := adoptionSection(w.summary)
	if section.Empty() {
		return
	}
	scored, others := w.adoptionSpans()

	p.addHeading(section.Title)
	p.addColumns(
		func() {
			w.addAdoptionFigure(p, "adoption", "What the rubric asks of a whole site", scored)
			p.add(paragraph(
				"Sites where we could not look count as not passing, so each share is a lower bound.",
				"The table gives their number, and the checks that no site passes.",
			))
		},
		func() { w.addAdoptionFigure(p, "adoption-unscored", "What else sites offer", others) },
	)
	p.addFolded("A table of "+document.Count(len(w.summary.Adoption), "check"), section.Body)
}

// adoptionSpans returns a row for each of the rubric's checks, and for each other check that some site passes.
func (w *writer) adoptionSpans() (scored, others []chart.Span) {
	inRubric := w.scorer.Reads()
	for _, id := range slices.Sorted(maps.Keys(w.summary.Adoption)) {
		a := w.summary.Adoption[id]
		if a.Share == nil {
			continue
		}
		row := chart.Span{Label: id, Low: *a.Low * 100, Dot: *a.Share * 100, High: *a.High * 100}
		if slices.Contains(inRubric, id) {
			scored = append(scored, row)
		} else if a.Count > 0 {
			others = append(others, row)
		}
	}
	sortHighestFirst(scored)
	sortHighestFirst(others)
	return scored, others
}

func (w *writer) addAdoptionFigure(p *page, name, title string, rows []chart.Span) {
	if len(rows) == 0 {
		return
	}
	w.addFigure(p, figure{
		name:  name,
		title: title,
		note:  fmt.Sprintf("The share that pass, with its 95%% interval, n = %d.", w.summary.Audited),
		plot:  chart.Spans(rows, chart.Axis{Label: "Per cent of audited sites", Max: 100}),
	})
}

func sortHighestFirst(rows []chart.Span) {
	slices.SortStableFunc(rows, func(a, b chart.Span) int { return cmp.Compare(b.Dot, a.Dot) })
}
