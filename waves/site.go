package waves

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/table"
)

// Site is an entry of a wave.
type Site struct {
	Key          string            // see [Key]
	Domain       string            // where the crawl starts: a host, or an origin with its scheme; in lower-case ASCII
	Cohort       string            // the group that it is reported in
	Labels       map[string]string // by lower-case name; nil if there are none
	Pinned       bool              // Pages is the whole sample, even when it is empty
	Pages        []string          // absolute URLs
	SelfReported []string          // protocols that the site says it supports: "acp"
}

// clean validates a site, sets its Key and gives its fields their one spelling. It changes no map or slice in place.
func (s *Site) clean() error {
	address, err := parseAddress(s.Domain)
	if err != nil {
		return fieldError{field: "domain", error: err}
	}
	s.Key = address.key()
	s.Domain = address.String()
	s.Cohort = table.CleanText(s.Cohort)

	s.Labels, err = cleanLabels(s.Labels)
	if err != nil {
		return err
	}

	if len(s.Pages) > 0 {
		s.Pinned = true
	}
	s.Pages, err = cleanPages(s.Pages)
	if err != nil {
		return err
	}

	s.SelfReported, err = choices("self_reported", s.SelfReported, selfReports)
	return err
}

// cleanLabels returns the labels that have a value, under lower-case names, or nil if there are none.
func cleanLabels(labels map[string]string) (map[string]string, error) {
	if len(labels) > 0 && areClean(labels) {
		return labels, nil // a second map for each site would slow a long list
	}

	var clean map[string]string
	for name, value := range labels {
		name = strings.ToLower(table.CleanText(name))
		value = table.CleanText(value)
		if value == "" {
			continue
		}
		if name == "" {
			return nil, fieldErrorf("labels", "the label %s has no name", quote(value))
		}
		if _, repeated := clean[name]; repeated {
			return nil, fieldErrorf("labels", "the label %s is repeated; capitals make no difference", quote(name))
		}

		if clean == nil {
			clean = make(map[string]string, len(labels))
		}
		clean[name] = value
	}
	return clean, nil
}

// areClean reports whether cleaning would leave every label as it is.
func areClean(labels map[string]string) bool {
	for name, value := range labels {
		if name == "" || name != strings.ToLower(table.CleanText(name)) {
			return false
		}
		if value == "" || value != table.CleanText(value) {
			return false
		}
	}
	return true
}

// cleanPages validates pinned pages, and drops repeats, which would count as further pages read.
func cleanPages(pages []string) ([]string, error) {
	if len(pages) > maxPages {
		return nil, fieldErrorf("pages", "%d pages are pinned, and the limit is %d", len(pages), maxPages)
	}

	var clean []string
	for i, page := range pages {
		page = table.Trim(page)
		parsed, err := url.Parse(page)
		if err != nil || !isWebURL(parsed) || strings.ContainsAny(page, fieldEnd+itemEnd) {
			return nil, itemErrorf("pages", i, "pages must be whole URLs, such as https://example.org/a-story, not %s", quote(page))
		}
		if parsed.User != nil {
			const format = "a pinned page of %s has a user name or password in it; Sitewave never logs in"
			return nil, itemErrorf("pages", i, format, parsed.Hostname())
		}
		if !slices.Contains(clean, page) {
			clean = append(clean, page)
		}
	}
	return clean, nil
}

func isWebURL(u *url.URL) bool {
	return (u.Scheme == "http" || u.Scheme == "https") && u.Hostname() != ""
}
