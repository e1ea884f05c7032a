package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

// shortfall is a site that could do better on a check.
type shortfall struct {
	site   string
	status finding.Status
	gain   *float64 // nil when the rubric does not score the check
}

// writeSitePages returns, by check, the shortfalls of the sites that it wrote.
func (w *writer) writeSitePages(ctx context.Context, source finding.Source) (map[string][]shortfall, error) {
	var keys []string
	for name, path := range w.paths {
		if path == sitePath(name) {
			keys = append(keys, name)
		}
	}
	if keys == nil { // which would select every site
		return nil, nil
	}
	shortfalls, done := map[string][]shortfall{}, 0
	for record, err := range source.Records(ctx, finding.Query{Sites: keys}) {
		if err != nil {
			return nil, err
		}
		e := w.scores.Explain(withoutQuotes(record))
		if err := w.save(w.sitePage(e)); err != nil {
			return nil, err
		}
		for _, fix := range e.Fixes {
			shortfalls[fix.Check] = append(shortfalls[fix.Check], shortfall{e.Site, fix.Status, &fix.Gain})
		}
		for _, v := range e.Unscored {
			if v.Status == finding.Warn || v.Status == finding.Fail {
				shortfalls[v.Check] = append(shortfalls[v.Check], shortfall{e.Site, v.Status, nil})
			}
		}
		if done++; w.options.Progress != nil {
			w.options.Progress("writing site pages", done, len(keys))
		}
	}
	return shortfalls, nil
}

// withoutQuotes leaves out the site's own words, which are not ours to publish.
func withoutQuotes(record finding.Record) finding.Record {
	record.Findings = slices.Clone(record.Findings)
	for i := range record.Findings {
		record.Findings[i].Quote = ""
	}
	return record
}

func (w *writer) sitePage(e analysis.Explanation) *page {
	p := w.newPage(sitePath(e.Site), e.Site)
	p.text(document.Heading{Level: 1, Text: e.Site})
	if e.State != finding.Audited {
		p.text(paragraph(unauditedSentence(e.Outcome)))
		return p
	}
	p.text(scoreSentences(e))
	p.warn(e.Warnings)
	rank := headline{"Rank", whole(e.Rank), fmt.Sprintf("of %s", document.Count(e.Ranked, "scored site"))}
	if e.Rank == nil {
		rank.Note = "excluded from ranks"
	}
	headlines := []headline{{"Score", shownScore(e.Score, e.Decimals), "of 100, under " + e.Rubric}, rank}
	if e.Grade != nil {
		headlines = append(headlines, headline{"Grade", document.Text(*e.Grade), ""})
	}
	p.part("headlines", append(headlines, headline{"The wave's median", score(w.summary.Median), fmt.Sprintf("n = %d", w.summary.Scored)}))
	p.text(slices.Concat(gatesSection(e), fixesSection(e), subscoresSection(e), pointsSection(e), evidenceSection(e),
		unscoredSection(e), factsSection(e.Outcome), citationSection(e))...)
	return p
}

func factsSection(site finding.Site) document.Document {
	var facts []string
	for _, fact := range [][2]string{{"Address", site.Origin}, {"Cohort", site.Cohort}, {"Platform", site.Platform}, {"CDN", site.CDN}} {
		if fact[1] != "" {
			facts = append(facts, strings.Join(fact[:], ": "))
		}
	}
	if facts == nil {
		return nil
	}
	return document.Document{document.Heading{Level: 2, Text: "About the site"}, document.Bullets(facts)}
}
