package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// headRows is how many rows, not counting empty ones, a table's shape is judged by.
const headRows = 200

// shape is where a reading has its header and keys.
type shape struct {
	header Row
	key    int
	named  bool // the key column has one of its usual headings
	keys   int  // how many of the first rows have a key
}

// choose settles on the reading that gives the most keys under a known heading, or failing
// that the most keys. Of a workbook's sheets it takes the first that has any.
func (t *Table) choose(readings []reading) error {
	var best shape
	var failure error
	for _, r := range readings {
		head, err := headOf(r)
		if len(head) == 0 {
			failure = cmp.Or(failure, err)
			continue
		}
		found := t.layout.find(head)
		if t.rows == nil || found.beats(best, r.name == t.Name) {
			best, t.Name, t.rows, failure = found, r.name, r.rows, err
		}
	}
	if t.rows == nil && failure == nil {
		return badinput.Errorf("%s is empty", readings[0].name)
	}
	t.Header, t.Key = best.header, best.key
	if t.rows == nil || best.keys == 0 {
		return failure
	}
	return nil // any failure comes again in its place among the rows
}

func (s shape) beats(other shape, sameSheet bool) bool {
	switch {
	case (s.keys > 0) != (other.keys > 0):
		return s.keys > 0
	case s.named != other.named:
		return s.named
	case !sameSheet:
		return false
	}
	return cmp.Or(cmp.Compare(s.keys, other.keys), cmp.Compare(filled(s.header), filled(other.header))) > 0
}

func headOf(r reading) ([]Row, error) {
	var head []Row
	for row, err := range r.rows {
		if err != nil {
			return head, err
		}
		if head = append(head, row); len(head) == headRows {
			break
		}
	}
	return head, nil
}

func (l Layout) find(head []Row) shape {
	named, unnamed := l.findByName(head), l.findByContent(head)
	if named.named && (named.keys > 0 || unnamed.keys == 0) {
		return named
	}
	return unnamed
}

// findByName looks for a row with a known heading. A title or a note may have the word too,
// so the widest such row with keys below it wins.
func (l Layout) findByName(head []Row) shape {
	best := shape{key: -1}
	for i, row := range head {
		for _, name := range l.KeyNames {
			column := slices.IndexFunc(row.Cells, func(cell string) bool { return strings.EqualFold(cell, name) })
			if column < 0 {
				continue
			}
			found := shape{header: row, key: column, named: true, keys: l.countKeys(head[i+1:], column)}
			wider := filled(row) > filled(best.header) && 2*found.keys > best.keys
			// Beside a column of URLs, "site" may hold names, some of which look like domains.
			fuller := row.Number == best.header.Number && 3*found.keys > 4*best.keys
			if !best.named || found.keys > 2*best.keys || wider || fuller {
				best = found
			}
		}
	}
	return best
}

// findByContent takes the column with the most keys, and the row above the first key as its header if it looks like one.
func (l Layout) findByContent(head []Row) shape {
	best := shape{key: -1}
	width := 0
	for _, row := range head {
		width = max(width, len(row.Cells))
	}
	for column := range width {
		if keys := l.countKeys(head, column); keys > best.keys {
			best = shape{key: column, keys: keys}
		}
	}
	first := slices.IndexFunc(head, func(row Row) bool { return l.IsKey(row.Cell(best.key)) })
	for _, row := range head[:max(first, 0)] {
		if row.Cell(best.key) != "" && filled(row) > max(1, filled(best.header)) && !strings.HasPrefix(row.Cells[0], "# ") && !slices.ContainsFunc(row.Cells, isNumber) {
			best.header = row
		}
	}
	return best
}

func (l Layout) countKeys(rows []Row, column int) int {
	count := 0
	for _, row := range rows {
		if cell := row.Cell(column); cell != "" && l.IsKey(cell) {
			count++
		}
	}
	return count
}

func filled(row Row) int {
	count := 0
	for _, cell := range row.Cells {
		if cell != "" {
			count++
		}
	}
	return count
}

func isNumber(cell string) bool {
	return cell != "" && !strings.ContainsFunc(cell, func(r rune) bool { return !unicode.IsDigit(r) })
}
