package analysis

import (
	"fmt"
	"time"

	"github.com/sitewave-project/sitewave/rubrics"
)

// Citation identifies a score for good.
type Citation struct {
	Site         string     `json:"site"`
	Rubric       string     `json:"rubric"`
	RubricSHA256 string     `json:"rubric_sha256"`
	ScanID       *string    `json:"scan_id"`
	ScannedAt    *time.Time `json:"scanned_at"`
	FindingSet   int        `json:"finding_set"`
	Engine       string     `json:"engine"`
	Text         string     `json:"text"`
}

func newCitation(e Explanation) *Citation {
	c := &Citation{
		Site:         e.Site,
		Rubric:       e.Rubric,
		RubricSHA256: e.RubricSHA256,
		ScanID:       unlessZero(e.Outcome.ScanID),
		ScannedAt:    unlessZero(e.Outcome.ScannedAt.UTC()),
		FindingSet:   e.FindingSet,
		Engine:       e.Engine,
	}

	score := "has no score"
	if e.Score != nil {
		score = fmt.Sprintf("scored %.*f", e.Decimals, rubrics.Round(*e.Score, e.Decimals))
	}
	scan := "Wave " + e.Wave
	if c.ScanID != nil {
		scan += ", scan " + *c.ScanID
	}
	if c.ScannedAt != nil {
		scan += ", " + c.ScannedAt.Format(time.RFC3339)
	}
	c.Text = fmt.Sprintf("%s %s under %s (SHA-256 %s). %s, finding set %d. Sitewave %s.",
		c.Site, score, c.Rubric, c.RubricSHA256, scan, c.FindingSet, c.Engine)
	return c
}
