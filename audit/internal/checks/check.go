// Package checks turns a site's evidence into findings. A check is a declared
// value with a pure function: it has no points, no clock and no I/O.
package checks

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// check is a description, the files that it wants fetched, and one of two functions, by its scope.
type check struct {
	finding.Check
	documents []evidence.Document // the main path first
	site      func(*site) verdict
	page      func(*site, sight) verdict // called only for a page that was read
}

// all is the one list of checks, in the order of the catalogue.
var all = slices.Concat(
	robotsChecks,
	sitemapChecks,
	llmsChecks,
	discoveryChecks,
	transportChecks,
	accessChecks,
	homeChecks,
	commerceChecks,
	speedChecks,
	probeChecks,
	pageChecks,
	jsonldChecks,
	articleChecks,
	productChecks,
)

// Catalogue describes every check.
func Catalogue() []finding.Check {
	descriptions := make([]finding.Check, len(all))
	for i, c := range all {
		descriptions[i] = c.Check
	}
	return descriptions
}

// Collected lists the ids of the checks that a crawl with these settings gathers evidence for.
func Collected(settings evidence.Settings) []string {
	var ids []string
	for _, c := range all {
		if c.appliesTo(settings) && c.collectedBy(settings) {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

// Documents lists, once each, the files that the collected checks want from every site.
func Documents(settings evidence.Settings) []evidence.Document {
	var documents []evidence.Document
	for _, c := range all {
		if !c.appliesTo(settings) || !c.collectedBy(settings) {
			continue
		}
		for _, wanted := range c.documents {
			if !slices.ContainsFunc(documents, func(d evidence.Document) bool { return d.Path == wanted.Path }) {
				documents = append(documents, wanted)
			}
		}
	}
	return documents
}

func (c check) appliesTo(settings evidence.Settings) bool {
	return c.Vertical == "" || c.Vertical == settings.Vertical
}

func (c check) collectedBy(settings evidence.Settings) bool {
	return slices.Contains(settings.Collectors, c.Collector) || slices.Contains(settings.Collectors, c.AlsoCollector)
}
