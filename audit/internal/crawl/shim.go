package crawl

import (
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/store"
)

// Judge is a SHIM for [Attempt].
func Judge(position int, visit *evidence.Visit, replies *reply.Cache) store.Attempt {
	return Attempt(position, visit, checks.Builtin().Run(visit, replies, nil))
}

// checkSet is a SHIM for callers that leave Checks empty.
func (c *Crawler) checkSet() checks.Set {
	if len(c.Checks.Checks()) == 0 {
		return checks.Builtin()
	}
	return c.Checks
}
