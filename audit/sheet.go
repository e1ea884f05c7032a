package audit

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
	"github.com/sitewave-project/sitewave/internal/table"
	"github.com/sitewave-project/sitewave/waves"
)

// The limits of an imported table, besides [table.MaxRows].
const (
	mostColumns   = 1000
	mostWarnings  = 10 // about single rows
	longestCohort = 200
	longestQuote  = 60 // of a cell, in a message
)

// noRow is the index of a site that the sheet lacks.
const noRow = -1

// sheet is a table of findings, read whole so that a bad cell is met before anything is written.
// A cell takes a byte, or nine in a column with numbers.
type sheet struct {
	name, file string // for messages; and without its folder, for provenance
	sites      []sheetSite
	index      map[string]int // of each key in sites
	columns    []*sheetColumn // by id
	warnings   []string

	cohort, confidence int // columns, or -1
	describesSites     bool
	unheaded           []int
	leftOut            int
	marks              decimalMarks
}

type sheetSite struct {
	key, cohort string
	confidence  finding.Confidence
	row         int
}

type sheetColumn struct {
	check   finding.Check
	at      int
	kinds   []cellKind
	numbers []float64 // ends with the last cell that is a number
}

var signalID = regexp.MustCompile(`^x\.[\pL\d][\pL\d._+-]{0,61}$`)

// isSignal reports whether a check is a user's own.
func isSignal(id string) bool { return strings.HasPrefix(id, "x.") }

func readSheet(ctx context.Context, path string, vertical finding.Vertical) (*sheet, error) {
	t, err := table.Open(path, table.Layout{
		KeyNames:     []string{"site", "domain", "url", "website", "host"},
		IsKey:        func(cell string) bool { _, err := waves.Key(cell); return err == nil },
		ExactNumbers: true,
	})
	if err != nil {
		return nil, err
	}
	defer t.Close()
	s := &sheet{name: t.Name, file: safetext.Line(filepath.Base(path)), index: map[string]int{}, cohort: -1, confidence: -1}
	if err := s.readHeader(t, vertical); err != nil {
		return nil, err
	}
	for row, err := range t.Rows() {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		if err := s.readRow(t, row); err != nil {
			return nil, err
		}
	}
	if len(s.sites) == 0 {
		return nil, badinput.Errorf("%s has no row with a site", s.name)
	}
	if s.leftOut > mostWarnings {
		s.warn("%d more rows were left out", s.leftOut-mostWarnings)
	}
	return s, nil
}

func (s *sheet) warn(format string, args ...any) {
	s.warnings = append(s.warnings, s.name+": "+fmt.Sprintf(format, args...))
}

func (s *sheet) readHeader(t *table.Table, vertical finding.Vertical) error {
	const shape = "the header needs a column named site, and one for each check, named by a built-in id or x.NAME"
	if t.Header.Number == 0 || t.Key < 0 {
		return badinput.Errorf("%s: found no header with sites below it; %s", s.name, shape)
	}
	if len(t.Header.Cells) > mostColumns {
		return t.Errorf(t.Header, "the table has %d columns, and the limit is %d", len(t.Header.Cells), mostColumns)
	}
	first := map[string]int{}
	for at, heading := range t.Header.Cells {
		id := strings.ToLower(heading)
		if before, repeated := first[id]; repeated && id != "" {
			return t.Errorf(t.Header, "columns %d and %d are both headed %s", before+1, at+1, quote(heading))
		}
		switch first[id] = at; {
		case at == t.Key:
		case id == "":
			s.unheaded = append(s.unheaded, at)
		case id == "cohort":
			s.cohort, s.describesSites = at, true
		case id == "confidence":
			s.confidence, s.describesSites = at, true
		default:
			check, err := checkHeaded(heading, s.file)
			if errors.Is(err, errNoCheck) {
				s.warn("left out column %d, %s, which names no check; head a signal of your own x.NAME", at+1, quote(heading))
				continue
			}
			if err != nil {
				return t.Errorf(t.Header, "column %d: %v", at+1, err)
			}
			if check.Vertical != "" && check.Vertical != vertical {
				s.warn("%s is a check of the %s vertical, and this run's is %s", check.ID, check.Vertical, vertical)
			}
			s.columns = append(s.columns, &sheetColumn{check: check, at: at})
		}
	}
	if len(s.columns) == 0 {
		return t.Errorf(t.Header, "no column holds findings; %s", shape)
	}
	slices.SortFunc(s.columns, func(a, b *sheetColumn) int { return cmp.Compare(a.check.ID, b.check.ID) })
	return nil
}

// errNoCheck is for a heading such as "Notes", which was never meant for a check's id.
var errNoCheck = errors.New("no check")

func checkHeaded(heading, file string) (finding.Check, error) {
	id := strings.ToLower(heading)
	if signalID.MatchString(id) {
		if isSignal(heading) { // a rubric will spell it the same way; "X." is a spreadsheet's capital
			id = heading
		}
		return finding.Check{
			ID: id, Revision: 1, Scope: finding.OncePerSite, Title: strings.TrimPrefix(id, "x."),
			PassesWhen: "the imported table says so, or gives a number other than zero", Source: "imported from " + file,
		}, nil
	}
	if isSignal(id) {
		return finding.Check{}, fmt.Errorf("%s cannot name a signal: after x. come at most 62 letters, digits, dots, dashes and underscores", quote(heading))
	}
	var ids []string
	for _, check := range Checks() {
		if check.ID == id {
			return check, nil
		}
		ids = append(ids, check.ID)
	}
	hint := badinput.Hint(id, append(ids, "cohort", "confidence"))
	if hint == "" && !strings.Contains(id, ".") {
		return finding.Check{}, errNoCheck
	}
	return finding.Check{}, fmt.Errorf("%s is no built-in check; remove the column, or head a signal of your own x.NAME%s", quote(heading), hint)
}

func quote(cell string) string { return fmt.Sprintf("%q", safetext.Clip(cell, longestQuote)) }

func (s *sheet) readRow(t *table.Table, row table.Row) error {
	for at, cell := range row.Cells {
		if cell != "" && (at >= len(t.Header.Cells) || slices.Contains(s.unheaded, at)) {
			return t.Errorf(row, "column %d has no heading, but holds %s; name or remove the column, and quote any cell that holds the separator", at+1, quote(cell))
		}
	}
	if row.Cell(t.Key) == "" {
		s.leaveOut(row, "has no site")
		return nil
	}
	key, err := waves.Key(row.Cell(t.Key))
	if err != nil {
		return t.Errorf(row, "column %s: %v", t.Header.Cell(t.Key), err)
	}
	// The clones let the rest of the row be freed.
	site := sheetSite{key: strings.Clone(key), row: row.Number, cohort: strings.Clone(safetext.Line(safetext.UnguardCell(row.Cell(s.cohort))))}
	if len(site.cohort) > longestCohort {
		return t.Errorf(row, "column cohort: %s is longer than %d bytes", quote(site.cohort), longestCohort)
	}
	if site.confidence, err = readConfidence(row.Cell(s.confidence)); err != nil {
		return t.Errorf(row, "column confidence: %v", err)
	}
	earlier, repeated := s.index[key]
	same := repeated && site.cohort == s.sites[earlier].cohort && site.confidence == s.sites[earlier].confidence
	for _, column := range s.columns {
		kind, number, err := readCell(row.Cell(column.at))
		if kind == aNumber {
			err = s.marks.note(row.Cell(column.at), row.Number)
		}
		switch {
		case err != nil:
			return t.Errorf(row, "column %s: %v", column.check.ID, err)
		case repeated:
			same = same && kind == column.kinds[earlier] && (kind != aNumber || number == column.numbers[earlier])
		default:
			column.add(kind, number)
		}
	}
	switch {
	case !repeated:
		s.index[site.key], s.sites = len(s.sites), append(s.sites, site)
	case same:
		s.leaveOut(row, fmt.Sprintf("repeats row %d", s.sites[earlier].row))
	default:
		return t.Errorf(row, "%s is also in row %d, with other cells; keep one row for each site", key, s.sites[earlier].row)
	}
	return nil
}

func (s *sheet) leaveOut(row table.Row, why string) {
	if s.leftOut++; s.leftOut <= mostWarnings {
		s.warn("row %d %s, and was left out", row.Number, why)
	}
}

func (c *sheetColumn) add(kind cellKind, number float64) {
	if kind == aNumber {
		c.numbers = append(append(c.numbers, make([]float64, len(c.kinds)-len(c.numbers))...), number)
	}
	c.kinds = append(c.kinds, kind)
}

// appendFindings appends the findings of the site at an index, or of [noRow].
func (s *sheet) appendFindings(findings []finding.Finding, index int) []finding.Finding {
	for _, column := range s.columns {
		f := finding.Finding{Check: column.check.ID, Revision: column.check.Revision, Role: finding.RoleSite, Status: finding.Skip}
		switch {
		case index == noRow:
		case column.kinds[index] != aNumber:
			f.Status = cellStatuses[column.kinds[index]]
		case column.numbers[index] == 0:
			f.Status, f.Value = finding.Fail, &column.numbers[index]
		default:
			f.Status, f.Value = finding.Pass, &column.numbers[index]
		}
		switch f.Confidence = finding.High; f.Status {
		case finding.Fail:
			f.Reason = finding.Absent
		case finding.Skip:
			f.Reason, f.Confidence = finding.NotCollected, finding.Low
		case finding.Blocked:
			f.Reason, f.Confidence = finding.Robots, finding.Low
		}
		findings = append(findings, f)
	}
	return findings
}
