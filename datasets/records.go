package datasets

import (
	"cmp"
	"context"
	"iter"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// The columns that are looked at before a row is read.
const (
	siteColumn  = 0
	checkColumn = 1
)

// Records streams the selected sites in the order of the wave's list. It ends after the first error.
// A withheld site has no key, and no finding has a quote.
func (d *Dataset) Records(ctx context.Context, q finding.Query) iter.Seq2[finding.Record, error] {
	return func(yield func(finding.Record, error) bool) {
		// Rows that are missing or out of order show only at the end, which a reader of one site would not wait for.
		var held []finding.Record
		err := d.scan(ctx, q, func(record finding.Record) bool {
			if q.Sites == nil {
				return yield(record, nil)
			}
			held = append(held, record)
			return true
		})
		if err != nil {
			yield(finding.Record{}, err)
			return
		}
		for _, record := range held {
			if !yield(record, nil) {
				return
			}
		}
	}
}

// selection is a query's list of names. A nil one has them all.
type selection map[string]bool

func selectionOf(names []string) selection {
	if names == nil {
		return nil
	}
	s := selection{}
	for _, name := range names {
		s[name] = name != ""
	}
	return s
}

func (s selection) has(name string) bool { return s == nil || s[name] }

func (d *Dataset) scan(ctx context.Context, q finding.Query, visit func(finding.Record) bool) (err error) {
	findings, bots := &rowReader[finding.Finding]{}, &rowReader[botRow]{} // at their ends, unless they are wanted
	if !q.NoFindings {
		if findings, err = findingsTable.open(d); err != nil {
			return err
		}
		defer findings.file.Close()
	}
	if q.Bots {
		if bots, err = botsTable.open(d); err != nil {
			return err
		}
		defer bots.file.Close()
	}
	sites, checks := selectionOf(q.Sites), selectionOf(q.Checks)
	for site, err := range sitesTable.rows(d) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		wanted := sites.has(site.Key)
		record := finding.Record{Site: site}
		if record.Findings, err = findings.takeSite(site.Key, func() bool { return wanted && checks.has(findings.peek(checkColumn)) }); err != nil {
			return err
		}
		policies, err := bots.takeSite(site.Key, func() bool { return wanted })
		if err != nil {
			return err
		}
		for _, row := range policies {
			record.Bots = append(record.Bots, row.BotPolicy)
		}
		if wanted && !visit(record) {
			return nil
		}
	}
	return cmp.Or(findings.expectEnd(), bots.expectEnd())
}

// takeSite passes over a site's rows, and reads those that are wanted.
func (r *rowReader[Row]) takeSite(key string, wanted func() bool) (rows []Row, err error) {
	for err == nil && r.cells != nil && r.peek(siteColumn) == key {
		if !wanted() {
			err = r.advance()
			continue
		}
		rows = append(rows, *new(Row))
		err = r.take(&rows[len(rows)-1])
	}
	return rows, err
}

func (r *rowReader[Row]) expectEnd() error {
	if r.cells == nil {
		return nil
	}
	return r.errorf("%q is not in %s, or the rows were sorted into another order", r.peek(siteColumn), sitesTable.file())
}
