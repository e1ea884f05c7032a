package store

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Attempt is all that is stored of one visit to a site.
type Attempt struct {
	Position int // of the site in the wave's list, from 0
	finding.Record
	Sampled   []string // the addresses that would pin this sample
	Transient bool     // a retry might see more
	Host      string   // the key of the host where the site ended; on reading, empty if that is its own
	Requests  []Request
	Evidence  evidence.Location

	SamplerRevision int // of the sampler that drew the pages; 0 if the visit does not say
}

// Request is one HTTP request that was sent, answered or not.
type Request struct {
	Purpose     evidence.Purpose
	Topic       string
	Method      string
	URL         string
	Status      int // 0 when nothing answered
	ContentType string
	Bytes       int64 // of the body, on the wire
	Truncated   evidence.Truncation
	Failure     finding.Reason
	Error       string
	Started     time.Time
	TTFB        time.Duration
	Elapsed     time.Duration
	Evidence    string // the WARC-Record-ID of the reply
}

// The most characters that are kept of a site's text.
const (
	urlLimit  = 2048
	textLimit = 300
)

// RequestsOf lists a visit's requests without their bodies, so that the visit need not be kept until the commit.
// What robots.txt, the host policy or a limit kept us from sending is no request.
func RequestsOf(visit *evidence.Visit) []Request {
	requests := make([]Request, 0, len(visit.Fetches))
	for _, fetch := range visit.Fetches {
		topic := safetext.Clip(fetch.Topic, textLimit)
		for _, hop := range fetch.Hops {
			requests = append(requests, Request{
				Purpose: fetch.Purpose, Topic: topic, Method: hop.Method, URL: safetext.Clip(hop.URL, urlLimit),
				Status: hop.Status, ContentType: safetext.Clip(hop.Header.Get("Content-Type"), textLimit), Bytes: int64(len(hop.Body)),
				Truncated: hop.Truncated, Started: hop.Started, TTFB: hop.TTFB, Elapsed: hop.Elapsed, Evidence: hop.ID,
			})
		}
		if fetch.Failure != finding.Timeout && fetch.Failure != finding.Network {
			continue
		}
		if last := fetch.Last(); last == nil || last.Truncated == "" || last.URL != fetch.FailedURL {
			requests = append(requests, Request{Purpose: fetch.Purpose, Topic: topic, URL: safetext.Clip(cmp.Or(fetch.FailedURL, fetch.URL), urlLimit)})
		}
		failed := &requests[len(requests)-1]
		failed.Failure, failed.Error = fetch.Failure, safetext.Clip(fetch.Error, textLimit)
	}
	return requests
}

// verdict is the part of a finding that is stored once and referred to by number.
type verdict struct {
	check      string
	revision   int
	role       finding.Role
	status     finding.Status
	reason     finding.Reason
	confidence finding.Confidence
}

// CompareFindings orders a site's findings as they are read: by check, then role, then page.
func CompareFindings(a, b finding.Finding) int {
	if a.Check != b.Check {
		return strings.Compare(a.Check, b.Check)
	}
	return cmp.Or(cmp.Compare(a.Role, b.Role), cmp.Compare(a.Page, b.Page))
}

// addAttempt appends what a finding set holds of an attempt.
func (w *Writer) addAttempt(b *batch, set, number int, a *Attempt) {
	site, aliasOf := a.Site, a.Host
	if aliasOf == site.Key || (site.State != finding.Audited && site.State != finding.OptedOut) {
		aliasOf = ""
	}
	b.add("attempts", a.Position, number, set,
		text(site.State), text(site.Reason), text(site.Origin), site.Pages, text(site.Confidence),
		site.ScannerBlocked, text(site.Platform), text(site.CDN), text(site.ScanID), unlessZero(site.ScannedAt.UTC()),
		text(aliasOf), a.Transient, b.encoded(a.Sampled, len(a.Sampled)),
		text(a.Evidence.File), a.Evidence.Offset, a.Evidence.Length)
	w.addFindings(b, a.Position, number, set, a.Findings)
	for _, bot := range a.Bots {
		b.add("bots", a.Position, number, set, text(bot.Bot), text(bot.Class), optional(bot.Named), optional(bot.Allowed),
			unlessZero(bot.Line), text(bot.Rule), text(bot.Enforced))
	}
}

// addFindings appends in the order in which findings are read, so that reading need not sort.
func (w *Writer) addFindings(b *batch, position, attempt, set int, findings []finding.Finding) {
	if !slices.IsSortedFunc(findings, CompareFindings) {
		findings = slices.SortedStableFunc(slices.Values(findings), CompareFindings)
	}
	for i := range findings {
		f := &findings[i]
		v := verdict{f.Check, f.Revision, f.Role, f.Status, f.Reason, f.Confidence}
		id, known := w.verdicts[v]
		if !known {
			id = len(w.verdicts)
			w.verdicts[v] = id
			b.add("verdicts", id, text(v.check), v.revision, text(v.role), text(v.status), text(v.reason), text(v.confidence))
		}
		b.add("findings", position, attempt, set, id, optional(f.Value), text(f.Page), text(f.Detail), text(f.Quote), text(f.Evidence))
	}
}

func (b *batch) addRequests(position, attempt int, requests []Request) {
	for i := range requests {
		r := &requests[i]
		var bytes, ttfb, elapsed any
		if r.Status != 0 {
			bytes, ttfb, elapsed = r.Bytes, int64(r.TTFB), int64(r.Elapsed)
		}
		b.add("requests", position, attempt, i+1, text(r.Purpose), text(r.Topic), text(r.Method), text(r.URL), unlessZero(r.Status),
			text(r.ContentType), bytes, text(r.Truncated), text(r.Failure), text(r.Error), unlessZero(r.Started.UTC()), ttfb, elapsed, text(r.Evidence))
	}
}
