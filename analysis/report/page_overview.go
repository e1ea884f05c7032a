package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/analysis/report/internal/chart"
	"github.com/sitewave-project/sitewave/internal/document"
)

// mostSpans bounds the rows of a figure, so that it fits a printed page.
const mostSpans = 30

func (w *writer) overviewPage(bootstrap analysis.Bootstrap) *page {
	p, m := w.newPage("index.html", ""), w.summary
	sites := document.Count(m.Audited, w.noun())
	lead := fmt.Sprintf("We audited %s%s for how usable %s to AI agents.", sites, w.period(), verb(m.Audited, "it is", "they are"))
	if !w.crawled() {
		lead = fmt.Sprintf("The findings on %s were imported from a table, and taken as they were given.", sites)
	}
	p.text(document.Heading{Level: 1, Text: w.title()}, paragraph(lead, headlineSentence(m)))
	p.text(paragraph(fmt.Sprintf("The rubric is %s: %s", m.Rubric, sentence(m.RubricTitle))))
	p.warn(m.Warnings)
	if m.Scored > 0 {
		estimate := func(name string, e analysis.Estimate) headline {
			note := fmt.Sprintf("n = %d", m.Scored)
			if e.Low != nil {
				note = fmt.Sprintf("95%% interval %s; %s", span(e.Low, e.High, score), note)
			}
			return headline{name, score(e.Value), note}
		}
		p.part("headlines", []headline{
			estimate("Mean score", bootstrap.Mean), estimate("Median score", bootstrap.Median),
			{"Middle half", span(m.Q1, m.Q3, score), fmt.Sprintf("n = %d", m.Scored)},
			{"Sites scored", document.Int(m.Scored), fmt.Sprintf("of %d audited and %d listed", m.Audited, m.Listed)},
		})
		p.beside(func() { w.drawDistribution(p) }, func() { w.drawGroups(p) })
	}
	p.text(slices.Concat(gradesSection(m), groupsSection(m))...)
	w.addAdoption(p)
	p.text(w.botSection()...)
	p.text(document.Heading{Level: 2, Text: "Who is counted"}, paragraph(populationSentences(m)))
	p.text(demoted(exclusionsSection(m))...)
	w.addLeaderboard(p)
	return p
}

func (w *writer) scoreAxis() string { return "Score under " + w.summary.Rubric }

func (w *writer) drawDistribution(p *page) {
	m := w.summary
	w.draw(p, "distribution", "How the scores are spread", fmt.Sprintf("Scored sites in steps of five points, n = %d.", m.Scored),
		chart.Histogram(w.scores.Values(), *m.Median, fmt.Sprintf("Median %s", score(m.Median)), w.scoreAxis()))
}

func (w *writer) drawGroups(p *page) {
	groups := slices.DeleteFunc(slices.Clone(w.summary.Groups), func(g analysis.Group) bool { return g.Scored == 0 })
	if len(groups) == 0 {
		return
	}
	note := "The median and the middle half of each one's scored sites."
	if len(groups) > mostSpans {
		note += fmt.Sprintf(" These are the largest %d of %d.", mostSpans, len(groups))
		slices.SortStableFunc(groups, func(a, b analysis.Group) int { return cmp.Compare(b.Scored, a.Scored) })
		groups = groups[:mostSpans]
	}
	slices.SortStableFunc(groups, func(a, b analysis.Group) int { return cmp.Compare(*b.Median, *a.Median) })
	var rows []chart.Span
	for _, g := range groups {
		rows = append(rows, chart.Span{Label: g.Name, Aside: fmt.Sprintf(" (n = %d)", g.Scored), Low: *g.Q1, Dot: *g.Median, High: *g.Q3})
	}
	w.draw(p, "groups", "Scores by "+w.summary.By, note, chart.Spans(rows, chart.Axis{Label: w.scoreAxis(), Max: 100}))
}

// addAdoption draws the rubric's own checks, and keeps the table of all of them a click away.
func (w *writer) addAdoption(p *page) {
	m, section := w.summary, adoptionSection(w.summary)
	if section == nil {
		return
	}
	p.text(section[0])
	var scored, others []chart.Span
	reads := w.scores.Rubric().Scorer(w.wave.Vertical).Reads()
	for _, id := range slices.Sorted(maps.Keys(m.Adoption)) {
		a := m.Adoption[id]
		if a.Share == nil {
			continue
		}
		row := chart.Span{Label: id, Low: 100 * *a.Low, Dot: 100 * *a.Share, High: 100 * *a.High}
		if slices.Contains(reads, id) {
			scored = append(scored, row)
		} else if a.Count > 0 {
			others = append(others, row)
		}
	}
	draw := func(name, title string, rows []chart.Span) func() {
		return func() {
			slices.SortStableFunc(rows, func(a, b chart.Span) int { return cmp.Compare(b.Dot, a.Dot) })
			if len(rows) > 0 {
				w.draw(p, name, title, fmt.Sprintf("The share that pass, with its 95%% interval, n = %d.", m.Audited),
					chart.Spans(rows, chart.Axis{Label: "Per cent of audited sites", Max: 100}))
			}
		}
	}
	p.beside(func() {
		draw("adoption", "What the rubric asks of a whole site", scored)()
		p.text(paragraph("Sites where we could not look count as not passing, so each share is a lower bound. The table gives their number, and the checks that no site passes."))
	}, draw("adoption-unscored", "What else sites offer", others))
	p.fold(fmt.Sprintf("A table of %s", document.Count(len(m.Adoption), "check")), withoutHeading(section))
}

type leaderboard struct {
	Cohorts            []string
	Labels, Categories []string // the columns after the score
	Rows               []leaderboardRow
}

type leaderboardRow struct {
	Site, Key, Path, Cohort string // Key is what the filter reads
	Excluded                bool
	Rank, Score             document.Cell
	Labels                  []string
	Categories              []document.Cell
}

func (w *writer) addLeaderboard(p *page) {
	if len(w.rows) == 0 {
		return
	}
	scorer := w.scores.Rubric().Scorer(w.wave.Vertical)
	var board leaderboard
	for _, category := range scorer.Categories() {
		board.Categories = append(board.Categories, strings.ReplaceAll(category.ID, "_", " "))
	}
	labels := slices.DeleteFunc(leaderboardLabels(), func(l leaderboardLabel) bool {
		return !slices.ContainsFunc(w.rows, func(row analysis.SiteScore) bool { return l.of(row) != "" })
	})
	for _, label := range labels {
		board.Labels = append(board.Labels, label.name)
	}
	for _, site := range w.rows {
		row := leaderboardRow{
			Site: site.Site, Key: strings.ToLower(site.Site), Path: sitePath(site.Site), Cohort: orEmpty(site.Cohort),
			Excluded: !site.Included, Rank: whole(site.Rank), Score: shownScore(site.Score, scorer.Decimals()),
		}
		for _, label := range labels {
			row.Labels = append(row.Labels, label.of(site))
		}
		for _, category := range scorer.Categories() {
			row.Categories = append(row.Categories, score(site.Categories[category.ID]))
		}
		if board.Rows = append(board.Rows, row); row.Cohort != "" {
			board.Cohorts = append(board.Cohorts, row.Cohort)
		}
	}
	board.Cohorts = slices.Compact(slices.Sorted(slices.Values(board.Cohorts)))
	p.text(document.Heading{Level: 2, Text: "Leaderboard"},
		paragraph("Scores and categories are out of 100. Equal scores share a rank, and an excluded site has none."))
	if len(w.rows) < w.summary.Audited {
		p.part("notice", fmt.Sprintf("This wave is large: only the best %d of its %d audited sites are listed here and have a page. The figures above cover the whole wave.", len(w.rows), w.summary.Audited))
	}
	p.part("leaderboard", board)
}

// leaderboardLabel is a column of text, shown when any site has something in it.
type leaderboardLabel struct {
	name string
	of   func(analysis.SiteScore) string
}

func leaderboardLabels() []leaderboardLabel {
	return []leaderboardLabel{
		{"Grade", func(s analysis.SiteScore) string { return orEmpty(s.Grade) }},
		{"Cohort", func(s analysis.SiteScore) string { return orEmpty(s.Cohort) }},
		{"Note", func(s analysis.SiteScore) string {
			switch {
			case !s.Included:
				return "excluded"
			case s.ScannerBlocked:
				return "blocked us"
			}
			return ""
		}},
	}
}

func orEmpty(text *string) string { return *cmp.Or(text, new("")) }

func shownScore(v *float64, decimals int) document.Cell {
	return document.Optional(v, func(v float64) document.Cell { return document.Number(v, decimals) })
}
