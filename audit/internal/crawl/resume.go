package crawl

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/waves"
)

// Listing is a wave with its sites, whether a manifest, a run or a queue holds it.
type Listing struct {
	finding.Wave
	Collect []string // the manifest's own list of collectors
	Entries iter.Seq2[evidence.Entry, error]
}

// Entries streams a manifest's sites as a run stores them.
func Entries(wave *waves.Wave) iter.Seq2[evidence.Entry, error] {
	return func(yield func(evidence.Entry, error) bool) {
		for site := range wave.Sites() {
			if !yield(evidence.Entry(site), nil) {
				return
			}
		}
	}
}

// Difference names the first way in which a wave differs from an earlier one, or returns "".
func Difference(planned, began Listing) (string, error) {
	var settings []string
	for _, field := range []struct {
		name     string
		now, was any
	}{
		{"id", planned.ID, began.ID},
		{"title", planned.Title, began.Title},
		{"vertical", planned.Vertical, began.Vertical},
		{"contact", planned.Contact, began.Contact},
		{"pages_per_site", planned.PagesPerSite, began.PagesPerSite},
		{"seed", planned.Seed, began.Seed},
		{"max_redirects", planned.MaxRedirects, began.MaxRedirects},
		{"collect", strings.Join(planned.Collect, ", "), strings.Join(began.Collect, ", ")},
		{"rubrics", listed(planned.Rubrics), listed(began.Rubrics)},
	} {
		if field.now != field.was {
			settings = append(settings, fmt.Sprintf("%s is %q, and was %q", field.name, fmt.Sprint(field.now), fmt.Sprint(field.was)))
		}
	}
	if settings != nil {
		return strings.Join(settings, "; "), nil
	}
	return differentSites(planned, began)
}

func differentSites(planned, began Listing) (string, error) {
	next, stop := iter.Pull2(began.Entries)
	defer stop()
	number := 0
	for now, err := range planned.Entries {
		was, wasErr, more := next()
		number++
		switch field := changedField(now, was); {
		case err != nil || wasErr != nil:
			return "", errors.Join(err, wasErr)
		case !more:
			return fmt.Sprintf("it lists %d sites instead of %d, adding %s", planned.Listed, began.Listed, now.Key), nil
		case now.Key != was.Key:
			return fmt.Sprintf("number %d of its %d sites is %s, and was %s (of %d)", number, planned.Listed, now.Key, was.Key, began.Listed), nil
		case field != "":
			return fmt.Sprintf("the %s of %s changed", field, now.Key), nil
		}
	}
	if was, err, more := next(); more {
		return fmt.Sprintf("it lists %d sites instead of %d, and lacks %s", planned.Listed, began.Listed, was.Key), err
	}
	return "", nil
}

func listed(rubrics []finding.Rubric) string {
	var names []string
	for _, rubric := range rubrics {
		if rubric.Listed {
			names = append(names, fmt.Sprintf("%s (SHA-256 %.12s)", rubric.Ref, rubric.SHA256))
		}
	}
	return strings.Join(names, ", ")
}

func changedField(now, was evidence.Entry) string {
	switch {
	case now.Domain != was.Domain:
		return "domain"
	case now.Cohort != was.Cohort:
		return "cohort"
	case !maps.Equal(now.Labels, was.Labels):
		return "labels"
	case now.Pinned != was.Pinned || !slices.Equal(now.Pages, was.Pages):
		return "pinned pages"
	case !slices.Equal(now.SelfReported, was.SelfReported):
		return "self_reported list"
	}
	return ""
}
