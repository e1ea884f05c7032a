package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// reader reads one range of sites after another. Each query is a plain scan of one table,
// which is cheap, and which gives rows in the order in which they were added.
type reader struct {
	*DB
	Selection
	withheld   map[int]bool
	duplicates map[int]string // position to the key that counts instead; empty if that is withheld
	verdicts   []verdict

	sites []Site // the current range
	last  int    // the index in sites of the previous row's site
}

func (r *reader) read(ctx context.Context, where string) error {
	steps := []func(context.Context, string) error{r.readEntries, r.readAttempts}
	if !r.NoFindings {
		steps = append(steps, r.readFindings)
	}
	if r.Bots {
		steps = append(steps, r.readBots)
	}
	if r.Requests {
		steps = append(steps, r.readRequests)
	}
	for _, step := range steps {
		if err := step(ctx, where); err != nil {
			return err
		}
	}
	for i := range r.sites {
		r.workOutState(&r.sites[i])
	}
	return nil
}

// workOutState does for one site what the view of sites does.
func (r *reader) workOutState(s *Site) {
	s.Withheld = r.withheld[s.Position]
	counted, duplicate := r.duplicates[s.Position]
	s.Duplicate = duplicate
	switch {
	case r.AsStored:
	case s.Withheld:
		s.Attempt = Attempt{Position: s.Position, Record: finding.Record{Site: finding.Site{Key: s.Site.Key, State: finding.Withheld}}}
	case duplicate:
		s.Site.State, s.Site.DuplicateOf = finding.Duplicate, counted
		s.Findings, s.Bots, s.Requests, s.Sampled = nil, nil, nil, nil
		if counted == "" {
			s.Site.Origin, s.Host = "", ""
		}
	}
}

// at finds a site of the range. Rows come site by site, so it is nearly always the last one or the next.
func (r *reader) at(position int) *Site {
	switch {
	case r.sites[r.last].Position == position:
	case r.last+1 < len(r.sites) && r.sites[r.last+1].Position == position:
		r.last++
	default:
		r.last, _ = slices.BinarySearchFunc(r.sites, position, func(s Site, p int) int { return s.Position - p })
	}
	return &r.sites[r.last]
}

func (r *reader) readEntries(ctx context.Context, where string) error {
	columns := "position, site, cohort, labels"
	if r.Selection.Entries {
		columns += ", domain, pinned, pages, self_reported"
	}
	if r.Selection.Sites != nil {
		where += " ORDER BY position"
	}
	r.sites, r.last = r.sites[:0], 0
	return r.each(ctx, "SELECT "+columns+" FROM store.entries WHERE "+where, func(row row) error {
		r.sites = append(r.sites, Site{})
		s := &r.sites[len(r.sites)-1]
		s.Position, s.Site.Key, s.Site.Cohort, s.Site.State = row.int(0), row.text(1), row.text(2), finding.Pending
		if err := row.decode(3, &s.Site.Labels); err != nil || !r.Selection.Entries {
			return err
		}
		s.Entry = evidence.Entry{Key: s.Site.Key, Domain: cmp.Or(row.text(4), s.Site.Key), Cohort: s.Site.Cohort, Labels: s.Site.Labels, Pinned: row.bool(5)}
		return errors.Join(row.decode(6, &s.Entry.Pages), row.decode(7, &s.Entry.SelfReported))
	})
}

func (r *reader) readAttempts(ctx context.Context, where string) error {
	columns := "position, attempt, state, reason, origin, pages, confidence, scanner_blocked, platform, cdn, scan_id, scanned_at"
	if r.Selection.Entries {
		columns += ", alias_of, transient, sampled, warc_file, warc_offset, warc_length"
	}
	return r.each(ctx, fmt.Sprintf("SELECT %s FROM store.attempts WHERE finding_set = %d AND %s", columns, r.wave.FindingSet, where), func(row row) error {
		a := &r.at(row.int(0)).Attempt
		if row.int(1) < a.Site.Attempt {
			return nil
		}
		a.Site = finding.Site{
			Key: a.Site.Key, Cohort: a.Site.Cohort, Labels: a.Site.Labels, Attempt: row.int(1),
			State: finding.State(row.text(2)), Reason: finding.Reason(row.text(3)), Origin: row.text(4), Pages: row.int(5),
			Confidence: finding.Confidence(row.text(6)), ScannerBlocked: row.bool(7), Platform: row.text(8), CDN: row.text(9),
			ScanID: row.text(10), ScannedAt: row.time(11),
		}
		if !r.Selection.Entries {
			return nil
		}
		a.Host, a.Transient, a.Sampled = row.text(12), row.bool(13), nil
		a.Evidence = evidence.Location{File: row.text(15), Offset: row.int64(16), Length: row.int64(17)}
		return row.decode(14, &a.Sampled)
	})
}

// findingsWanted is the condition that picks the selected checks, each from the crawl or from the table that replaced it.
func (r *reader) findingsWanted() string {
	var crawled, joined []int
	for id, v := range r.verdicts {
		switch {
		case r.Checks != nil && !slices.Contains(r.Checks, v.check):
		case !r.AsStored && slices.Contains(r.joined, v.check):
			joined = append(joined, id)
		default:
			crawled = append(crawled, id)
		}
	}
	wanted := fmt.Sprintf("finding_set = %d", r.wave.FindingSet)
	if len(crawled) < len(r.verdicts) {
		wanted += " AND verdict IN " + listOf(crawled, strconv.Itoa)
	}
	if joined != nil {
		wanted = fmt.Sprintf("(%s OR finding_set = 0 AND verdict IN %s)", wanted, listOf(joined, strconv.Itoa))
	}
	return wanted
}

func (r *reader) readFindings(ctx context.Context, where string) (err error) {
	// Only a writer's verdicts can grow, and those of the attempts just read are stored by now.
	if r.verdicts == nil || r.lock.activity != "" {
		if r.verdicts, err = r.readVerdicts(ctx); err != nil {
			return err
		}
	}
	columns := "position, attempt, verdict, value"
	if !r.Brief {
		columns += ", page, detail, quote, evidence"
	}
	room := 0 // sites have about as many findings as each other
	err = r.each(ctx, fmt.Sprintf("SELECT %s FROM store.findings WHERE %s AND %s", columns, where, r.findingsWanted()), func(row row) error {
		s, attempt := r.at(row.int(0)), row.int(1)
		if s.Site.State == finding.Pending || attempt != s.Site.Attempt && attempt != 0 {
			return nil
		}
		if s.Findings == nil {
			s.Findings = make([]finding.Finding, 0, room)
		}
		v := &r.verdicts[row.int(2)]
		s.Findings = append(s.Findings, finding.Finding{
			Site: s.Site.Key, Check: v.check, Revision: v.revision, Role: v.role, Status: v.status,
			Value: nullable[float64](row, 3), Reason: v.reason, Confidence: v.confidence,
		})
		room = max(room, len(s.Findings))
		if !r.Brief {
			f := &s.Findings[len(s.Findings)-1]
			f.Page, f.Detail, f.Quote, f.Evidence = row.text(4), row.text(5), row.text(6), row.text(7)
		}
		return nil
	})
	for i := range r.sites {
		// Findings are stored in order, but imported ones come last, and DuckDB may make a join of a long IN.
		if findings := r.sites[i].Findings; !slices.IsSortedFunc(findings, CompareFindings) {
			slices.SortStableFunc(findings, CompareFindings)
		}
	}
	return err
}

func (r *reader) readBots(ctx context.Context, where string) error {
	query := fmt.Sprintf("SELECT position, attempt, bot, class, named, allowed, line, rule, enforced FROM store.bots WHERE finding_set = %d AND %s", r.wave.FindingSet, where)
	return r.each(ctx, query, func(row row) error {
		if s := r.at(row.int(0)); row.int(1) == s.Site.Attempt {
			s.Bots = append(s.Bots, finding.BotPolicy{
				Bot: row.text(2), Class: row.text(3), Named: nullable[bool](row, 4), Allowed: nullable[bool](row, 5),
				Line: row.int(6), Rule: row.text(7), Enforced: finding.Treatment(row.text(8)),
			})
		}
		return nil
	})
}

func (r *reader) readRequests(ctx context.Context, where string) error {
	query := `SELECT position, attempt, purpose, topic, method, url, status, content_type, bytes, truncated, failure, error,
		started_at, ttfb_ns, elapsed_ns, evidence FROM store.requests WHERE ` + where
	return r.each(ctx, query, func(row row) error {
		if s := r.at(row.int(0)); row.int(1) == s.Site.Attempt {
			s.Requests = append(s.Requests, Request{
				Purpose: evidence.Purpose(row.text(2)), Topic: row.text(3), Method: row.text(4), URL: row.text(5),
				Status: row.int(6), ContentType: row.text(7), Bytes: row.int64(8), Truncated: evidence.Truncation(row.text(9)),
				Failure: finding.Reason(row.text(10)), Error: row.text(11), Started: row.time(12),
				TTFB: time.Duration(row.int64(13)), Elapsed: time.Duration(row.int64(14)), Evidence: row.text(15),
			})
		}
		return nil
	})
}
