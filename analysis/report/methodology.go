package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/analysis"
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/document"
)

// Release describes a published dataset. A run has none, and its zero value says so.
// A [finding.Source] that is a dataset tells [Write] so through a method Release() Release.
type Release struct {
	Title, Version, Description string
	Authors                     []string // as they are cited
	Date                        string   // YYYY-MM-DD
	URL, DOI                    string
	Contact                     string            // for corrections and removals; by default the wave's
	Changes                     document.Document // its changelog, with headings of level 3
}

// Methodology says how a wave was measured and scored under its own rubric, and how to cite it.
// It is the text of a report's methodology page and of a dataset's README, and reads no clock.
func Methodology(ctx context.Context, source finding.Source, release Release) (document.Document, error) {
	s, err := newStudy(ctx, source, release, Options{Options: analysis.Options{Draws: 1}}) // the text quotes no interval
	if err != nil {
		return nil, err
	}
	return s.methodology(), nil
}

func (s *study) methodology() (d document.Document) {
	d.Title("%s: methodology", s.title())
	d.Say("How %s %s audited%s for how usable %s to AI agents, how the scores were worked out, and how to cite them.",
		document.Count(s.summary.Audited, s.noun()), verb(s.summary.Audited, "was", "were"), s.period(), verb(s.summary.Audited, "it is", "they are"))
	if s.release.Description != "" {
		d.Add(document.Paragraph(s.release.Description))
	}
	return slices.Concat(d, s.figuresSection(), s.rubricSection(), s.weightTestSection(), s.sampleSection(), s.crawlSection(),
		s.blindSpotSection(), s.removalSection(), s.historySection(), s.citeSection())
}

// noun names one of the wave's sites.
func (s *study) noun() string {
	switch {
	case !s.crawled():
		return "site"
	case s.wave.Vertical == finding.Ecommerce:
		return "store"
	}
	return "publisher"
}

func (s *study) figuresSection() (d document.Document) {
	m := s.summary
	d.Section("The headline figures")
	for _, warning := range m.Warnings {
		d.Say("Warning: %s.", warning)
	}
	table := document.Table{Columns: []string{"Listed", "Audited", "Scored", "Excluded", "Mean", "Median", "Range"}}
	table.Add(document.Int(m.Listed), document.Int(m.Audited), document.Int(m.Scored), document.Int(m.Excluded), score(m.Mean), score(m.Median), span(m.Min, m.Max, score))
	d.Add(table)
	d.Say("Every mean, median, range and cohort figure is of the scored sites. Adoption needs no sampled page, so it counts every audited site.")
	var counts []string
	for _, id := range s.scores.Rubric().Scorer(s.wave.Vertical).Reads() {
		if a := m.Adoption[id]; a.Share != nil {
			counts = append(counts, fmt.Sprintf("%s %d", id, a.Count))
			if a.Unknown > 0 {
				counts[len(counts)-1] += fmt.Sprintf(" (%d unknown)", a.Unknown)
			}
		}
	}
	if counts != nil {
		d.Say("Sites that pass, of the %d audited: %s.", m.Audited, strings.Join(counts, ", "))
	}
	if all := m.AllAudited; all.N > m.Scored && m.Scored > 0 {
		d.Add(subsection("Why you may see other numbers"))
		d.Say("With the excluded sites in, the mean is %s and the median %s (n = %d). Those figures say as much about what we could reach as about the sites. "+
			"The ones to quote are the mean of %s and the median of %s (n = %d).", score(all.Mean), score(all.Median), all.N, score(m.Mean), score(m.Median), m.Scored)
	}
	return d
}

func (s *study) weightTestSection() (d document.Document) {
	d.Section("The weight test")
	if len(s.alternatives) == 0 {
		d.Say("This wave has not been compared with another rubric. Its findings are saved, so anyone can test other weights with no new crawl, by sitewave rescore and sitewave sensitivity.")
		return d
	}
	d.Say("Weights are a matter of judgement, so the saved findings were scored again under %s, with no new crawl.", document.Count(len(s.alternatives), "other rubric"))
	d.Add(comparisonTable(s.comparison))
	for i, a := range s.comparison.Alternatives {
		d.Add(subsection(a.Rubric), paragraph(sentence(a.RubricTitle)), findingSentences(s.summary, a))
		if s.reweighs(i) {
			d = append(d, withoutHeading(reweightingSection(a.Reweighting, ""))...)
		}
		for _, warning := range s.warningsOf(a) {
			d.Say("Warning: %s.", warning)
		}
	}
	return d
}

func (s *study) sampleSection() (d document.Document) {
	m := s.summary
	d.Section("Sample and exclusions")
	d.Add(paragraph(populationSentences(m)))
	if s.crawled() {
		d.Say("Unless the wave pinned a site's pages, up to %s drawn from its sitemaps, feeds and home-page links, in an order fixed by seed %d and never by their markup. In all, %s %s read.",
			document.Count(s.wave.PagesPerSite, "page")+verb(s.wave.PagesPerSite, " was", " were"), s.wave.Seed, document.Count(s.pagesRead, "sampled page"), verb(s.pagesRead, "was", "were"))
		d.Say("Confidence counts those pages, and is no probability: it is high at %s (three or more), medium at %d (one or two) and low at %d (none).",
			document.Count(m.Confidence[finding.High], "site"), m.Confidence[finding.Medium], m.Confidence[finding.Low])
	}
	excluded := document.Table{Columns: []string{"Excluded site", "Reason", "Meaning"}}
	for _, row := range s.excluded() {
		excluded.Add(document.Text(row.Site), document.Text(*row.Exclusion), document.Text(reasonSentence(*row.Exclusion)))
	}
	if m.Excluded > 0 {
		d.Say("Excluded sites stay in the data, flagged. They are left out of ranks and statistics.%s", firstOf(len(excluded.Rows), m.Excluded))
		d.Add(excluded)
	}
	if len(s.unaudited) > 0 {
		table := document.Table{Columns: []string{"Site not audited", "State"}}
		for _, site := range s.unaudited {
			table.Add(document.Text(site.Key), document.Text(site.State))
		}
		d.Say("A site that was not audited has no score.%s", firstOf(len(s.unaudited), m.Listed-m.Audited-m.States[finding.Withheld]-m.States[finding.Pending]))
		d.Add(table)
	}
	return d
}

// firstOf owns up to a list that was cut.
func firstOf(shown, total int) string {
	if shown == total {
		return ""
	}
	return fmt.Sprintf(" These are the first %d of %d; sitewave sites lists them all.", shown, total)
}

func (s *study) historySection() (d document.Document) {
	d.Section("Versions and changelog")
	d.Say("A rubric's version never changes, and no stored finding or score is altered. These figures are of wave %s, finding set %d, which Sitewave %s made.",
		s.wave.ID, s.wave.FindingSet, s.wave.Provenance.Engine)
	versions := document.Bullets{rubricSentence(s.summary.Basis)}
	for _, a := range s.comparison.Alternatives {
		versions = append(versions, rubricSentence(a.Basis))
	}
	d.Add(versions)
	if s.release.Version == "" {
		d.Say("This text describes a run, not a release. Each published release carries its own changelog.")
	}
	return append(d, s.release.Changes...)
}

func (s *study) citeSection() (d document.Document) {
	m, r := s.summary, s.release
	d.Section("How to cite")
	if m.Scored > 0 {
		d.Say("Quote the figures of the scored sites, with the rubric and the sample: “a mean of %s under %s across %s”.", score(m.Mean), m.Rubric, document.Count(m.Scored, "scored "+s.noun()))
	}
	year := r.Date
	if scanned := s.wave.Provenance.LastScan; year == "" && !scanned.IsZero() {
		year = scanned.UTC().Format(time.DateOnly)
	}
	year, _, _ = strings.Cut(cmp.Or(year, "n.d."), "-")
	citation := fmt.Sprintf("%s (%s). Wave %s, finding set %d, scored under %s. Sitewave %s.", s.title(), year, m.Wave, m.FindingSet, m.Rubric, m.Engine)
	if r.Version != "" {
		d.Say("The dataset is released under CC-BY-4.0: reuse it with attribution.")
		citation = fmt.Sprintf("%s (%s). %s (version %s) [Data set].", strings.Join(r.Authors, "; "), year, s.title(), r.Version)
	}
	if r.DOI != "" {
		r.URL = "https://doi.org/" + r.DOI
	}
	d.Add(document.Code{strings.TrimSpace(citation + " " + r.URL)})
	if source := s.scores.Rubric().Definition().Source; source != "" {
		d.Say("Credit the method to its source:")
		d.Add(document.Code{source})
	}
	return d
}

// withoutHeading returns a section's body, to stand under another heading.
func withoutHeading(section document.Document) document.Document {
	return section[min(1, len(section)):]
}

// demoted returns sections as subsections.
func demoted(sections document.Document) document.Document {
	sections = slices.Clone(sections)
	for i, block := range sections {
		if heading, ok := block.(document.Heading); ok {
			sections[i] = subsection(heading.Text)
		}
	}
	return sections
}
