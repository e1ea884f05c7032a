package audit

import (
	"context"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/collect"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/rubrics"
)

// lacking says what this machine lacks to run a collector, such as "Chromium is not on PATH", or returns "".
func (o CrawlOptions) lacking(collector finding.Collector, _ []*rubrics.Rubric) (string, error) {
	if collector == finding.Render || collector == finding.Probe {
		return "this build has none", nil
	}
	return "", nil
}

// equip gives a plan the browser and the model that the run's collectors need, and returns what puts them away.
func (o CrawlOptions) equip(context.Context, *collect.Plan, finding.Wave, *fetch.Client) (func(), error) {
	return func() {}, nil
}
