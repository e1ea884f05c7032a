package store

import (
	"fmt"
	"testing"

	"github.com/google/uuid"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// fullSized is an attempt with as many rows, and as much text, as a real site's.
func fullSized(position int) Attempt {
	a := audited(position, finding.Pass)
	a.Findings = nil
	a.Bots = nil
	a.Requests = nil
	for i := range 32 {
		a.Requests = append(a.Requests, Request{
			Purpose: evidence.ForDocument, Method: "GET", URL: fmt.Sprintf("%s/2026/a-story-about-%d", a.Site.Origin, i), Status: 200,
			ContentType: "text/html; charset=utf-8", Bytes: int64(position + i), Started: noon, Evidence: uuid.New().URN(),
		})
	}
	for i := range 130 {
		request := a.Requests[i%len(a.Requests)]
		a.Findings = append(a.Findings, finding.Finding{
			Check:      fmt.Sprintf("family.check_%03d", i/2),
			Revision:   1,
			Role:       finding.RoleSample,
			Page:       request.URL,
			Status:     passOrFail[(position+i)%2],
			Confidence: finding.High,
			Detail:     "a sentence that says what was found there",
			Evidence:   request.Evidence,
		})
	}
	for i := range 45 {
		a.Bots = append(a.Bots, finding.BotPolicy{Bot: fmt.Sprint("Bot", i), Class: "training", Named: new(false), Allowed: new(true)})
	}
	return a
}

// BenchmarkCommit stores one site an iteration, in batches such as a fast crawl makes.
func BenchmarkCommit(b *testing.B) {
	const perBatch = 30
	w := newRun(b, b.N)
	b.ResetTimer()
	var batch []Attempt
	for position := range b.N {
		batch = append(batch, fullSized(position))
		if len(batch) == perBatch || position == b.N-1 {
			succeed(b, w.Commit(batch))
			batch = batch[:0]
		}
	}
	succeed(b, w.Close())
}
