package waves

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/table"
)

// The columns of a site list that are no labels, beside the domain's.
const (
	cohortColumn       = "cohort"
	pagesColumn        = "pages"
	selfReportedColumn = "self_reported"
	labelsColumn       = "labels"   // where a cell is a JSON object
	startColumn        = "start_at" // an origin, which in the domain column would be reduced to its key
)

var listLayout = table.Layout{
	KeyNames: []string{"domain", "site", "url", "website", "host"},
	IsKey: func(cell string) bool {
		_, err := parseAddress(uncommented(cell))
		return err == nil
	},
}

// ReadList makes a wave of the sites in a CSV, TSV, text or xlsx file.
// Repeats and rows without a domain are left out, with a warning.
func ReadList(path string, settings Settings) (*Wave, error) {
	if err := settings.clean(); err != nil {
		return nil, badinput.Errorf("%w", err)
	}
	b := newBuilder(settings)
	if err := b.addList(path); err != nil {
		return nil, err
	}
	return b.finish(), nil
}

// listReader turns a table's rows into sites.
type listReader struct {
	*builder
	table   *table.Table
	columns []string     // lower-case headings; "" for none
	unread  map[int]bool // columns without a heading that have been warned of
}

func (b *builder) addList(path string) error {
	t, err := table.Open(path, listLayout)
	if err != nil {
		return err
	}
	defer t.Close()
	noDomains := badinput.Errorf("%s lists no domains, such as example.org; put them in a column headed domain", t.Name)
	if t.Key < 0 {
		return noDomains
	}
	r := listReader{builder: b, table: t, unread: map[int]bool{}}
	for _, heading := range t.Header.Cells {
		name := strings.ToLower(cleanText(heading))
		if name != "" && slices.Contains(r.columns, name) {
			return t.Errorf(t.Header, "two columns are headed %s; rename one", quote(heading))
		}
		r.columns = append(r.columns, name)
	}
	for row, err := range t.Rows() {
		if err == nil {
			err = r.addRow(row)
		}
		if err != nil {
			return err
		}
	}
	if b.wave.Len() == 0 {
		return noDomains
	}
	return nil
}

func (r listReader) addRow(row table.Row) error {
	cell := uncommented(row.Cell(r.table.Key))
	address, err := parseAddress(cell)
	if cell == "" {
		r.remark("%s, row %d is left out: it has no domain", r.table.Name, row.Number)
		return nil
	} else if err != nil {
		r.remark("%s, row %d is left out: %v", r.table.Name, row.Number, err)
		return nil
	}
	site := Site{Domain: address.String()}
	if (address.scheme != "" || address.hasPath) && !address.literal {
		site.Domain = address.key()
	}
	for column, cell := range row.Cells {
		switch {
		case cell == "" || column == r.table.Key:
		case column >= len(r.columns) || r.columns[column] == "":
			r.skipCell(row, column)
		default:
			if err := site.set(r.columns[column], cell); err != nil {
				return r.table.Errorf(row, "%w", err)
			}
		}
	}
	if err := site.clean(); err != nil {
		return r.table.Errorf(row, "%w", err)
	}
	if site.Key != address.key() {
		return r.table.Errorf(row, "%s must be an address of %s, not of %s", startColumn, address.key(), site.Key)
	}
	if first, repeated := r.add(site, row.Number); repeated {
		r.remark("%s, row %d is left out: %s is already in row %d", r.table.Name, row.Number, site.Key, first)
	}
	return nil
}

// skipCell warns once of each column that has no heading, unless it holds a rank.
func (r listReader) skipCell(row table.Row, column int) {
	cell := row.Cells[column]
	if r.unread[column] || column < r.table.Key && strings.Trim(cell, "0123456789") == "" {
		return
	}
	r.unread[column] = true
	r.remark("%s, row %d: column %d has no heading, so %s and the cells below it are not read; add a heading, or quote a cell that has a separator in it",
		r.table.Name, row.Number, column+1, quote(cell))
}

// set reads a cell that is not empty.
func (s *Site) set(column, cell string) error {
	switch column {
	case cohortColumn:
		s.Cohort = cell
	case startColumn:
		s.Domain = cell
	case selfReportedColumn:
		s.SelfReported = strings.FieldsFunc(cell, func(r rune) bool { return strings.ContainsRune(" ,;|\n", r) })
	case pagesColumn:
		s.Pinned = true
		if !strings.HasPrefix(cell, "[") {
			s.Pages = strings.Split(betweenURLs.ReplaceAllString(cell, "\n$1$2"), "\n")
		} else if err := json.Unmarshal([]byte(cell), &s.Pages); err != nil {
			return fmt.Errorf("pages begins with [ but is no JSON list of URLs: %w", err)
		}
	default:
		var labels map[string]string
		if column == labelsColumn && json.Unmarshal([]byte(cell), &labels) == nil {
			for name, value := range labels {
				s.label(name, value)
			}
		} else {
			s.label(column, cell)
		}
	}
	return nil
}

func (s *Site) label(name, value string) {
	if s.Labels == nil {
		s.Labels = map[string]string{}
	}
	s.Labels[name] = value
}

// betweenURLs matches a separator only before a scheme or at a line's end: commas and spaces occur in URLs too.
var betweenURLs = regexp.MustCompile(`(?i)[\s,;|]+(https?://)|\s*\n\s*(\S)`)

// uncommented drops the note from "example.org # a note".
func uncommented(cell string) string {
	if i := strings.IndexByte(cell, '#'); i > 0 && (cell[i-1] == ' ' || cell[i-1] == '\t') {
		return cell[:i]
	}
	return cell
}
