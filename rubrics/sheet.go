package rubrics

import (
	"cmp"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/quantum"
)

// sight is what a site showed of a check.
type sight uint8

const (
	skipped  sight = iota // nothing
	forgiven              // that an optional check's document is not there
	judged
)

// Sheet holds many sites' credits, at 14 bytes a check, so that they can be scored again and
// again by a [Scorer] and its variants. Goroutines may share it once it is filled.
type Sheet struct {
	*layout
	credits    []float64 // site by site
	tallies    []tally   // beside credits
	confidence []uint8   // an index of confidences
}

// tally is what stands behind a credit, so that skips and warns can be paid at another rate.
type tally struct {
	sight         sight
	pages, warned uint16
}

// marks is one site's row of a sheet.
type marks struct {
	credits    []float64
	tallies    []tally
	confidence finding.Confidence
}

var confidences = []finding.Confidence{finding.Low, finding.Medium, finding.High}

// NewSheet returns an empty sheet with room for so many sites. It grows beyond that if it must.
func (s *Scorer) NewSheet(sites int) *Sheet {
	cells := sites * len(s.entries)
	return &Sheet{s.layout, make([]float64, 0, cells), make([]tally, 0, cells), make([]uint8, 0, sites)}
}

// Len is the number of sites added.
func (t *Sheet) Len() int { return len(t.confidence) }

// Add appends an audited site, and keeps nothing of the record.
func (t *Sheet) Add(record finding.Record) {
	t.credits = append(t.credits, make([]float64, len(t.entries))...)
	t.tallies = append(t.tallies, make([]tally, len(t.entries))...)
	t.confidence = append(t.confidence, uint8(max(0, slices.Index(confidences, record.Site.Confidence))))
	t.mark(t.row(t.Len()-1), record.Findings)
}

func (t *Sheet) row(site int) marks {
	from, to := site*len(t.entries), (site+1)*len(t.entries)
	return marks{t.credits[from:to], t.tallies[from:to], confidences[t.confidence[site]]}
}

// mark fills an empty row. A check's credit is the mean over the pages on which it was judged.
func (l *layout) mark(row marks, findings []finding.Finding) {
	type part struct {
		entry  int
		credit float64
	}
	parts := make([]part, 0, 16)
	for n := range findings {
		f := &findings[n]
		i, counts := l.index[f.Check]
		if !counts || !f.Status.Seen() || (f.Role != finding.RoleSite && f.Role != l.entries[i].Pages) {
			continue
		}
		e, t := &l.entries[i], &row.tallies[i]
		if e.Optional && f.Status == finding.Fail && (f.Reason == finding.Absent || f.Reason == finding.Soft404) {
			t.sight = max(t.sight, forgiven)
			continue
		}
		t.sight = judged
		t.pages++
		switch status := e.Steps.judge(f); {
		case e.Scale != nil && f.Value != nil:
			parts = append(parts, part{i, min(1, max(0, (*f.Value-e.Scale.Zero)/(e.Scale.Full-e.Scale.Zero)))})
		case status == finding.Pass:
			row.credits[i]++
		case status == finding.Warn:
			t.warned++
		}
	}
	// Fractions are added in order of size, so that the order of findings cannot move even the last bit.
	slices.SortFunc(parts, func(a, b part) int { return cmp.Compare(a.credit, b.credit) })
	for _, p := range parts {
		row.credits[p.entry] += p.credit
	}
	for i, t := range row.tallies {
		if t.pages > 0 {
			row.credits[i] = (row.credits[i] + l.warn*float64(t.warned)) / float64(t.pages)
		}
	}
}

// judge gives the status that a finding's value earns. With no steps or no value, its own stands.
func (s *Steps) judge(f *finding.Finding) finding.Status {
	if s == nil || f.Value == nil {
		return f.Status
	}
	value, pass, warn := quantum.Round(*f.Value), quantum.Round(s.Pass), quantum.Round(s.Warn)
	if s.Pass > s.Warn {
		value, pass, warn = -value, -pass, -warn
	}
	switch {
	case value <= pass:
		return finding.Pass
	case value <= warn:
		return finding.Warn
	}
	return finding.Fail
}
