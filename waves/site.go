package waves

import (
	"net/url"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/sitewave-project/sitewave/internal/safetext"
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
func (s *Site) clean() (err error) {
	address, err := parseAddress(s.Domain)
	if err != nil {
		return fault{field: "domain", error: err}
	}
	s.Key, s.Domain, s.Cohort = address.key(), address.String(), cleanText(s.Cohort)
	if s.Labels, err = cleanLabels(s.Labels); err != nil {
		return err
	}
	s.Pinned = s.Pinned || len(s.Pages) > 0
	if s.Pages, err = cleanPages(s.Pages); err != nil {
		return err
	}
	s.SelfReported, err = choices("self_reported", s.SelfReported, selfReports)
	return err
}

// cleanText makes text that looks the same compare the same: macOS saves "ü" as two characters.
func cleanText(text string) string { return norm.NFC.String(table.Trim(safetext.Line(text))) }

func cleanLabels(labels map[string]string) (map[string]string, error) {
	if areClean(labels) {
		return labels, nil // a second map for each site slows a long list
	}
	var clean map[string]string
	for name, value := range labels {
		name, value = strings.ToLower(cleanText(name)), cleanText(value)
		switch {
		case value == "":
			continue
		case name == "":
			return nil, faultf("labels", 0, "the label %s has no name", quote(value))
		case clean[name] != "":
			return nil, faultf("labels", 0, "the label %s is repeated; capitals make no difference", quote(name))
		case clean == nil:
			clean = make(map[string]string, len(labels))
		}
		clean[name] = value
	}
	return clean, nil
}

func areClean(labels map[string]string) bool {
	for name, value := range labels {
		if name == "" || value == "" || name != strings.ToLower(cleanText(name)) || value != cleanText(value) {
			return false
		}
	}
	return len(labels) > 0
}

func cleanPages(pages []string) ([]string, error) {
	if len(pages) > maxPages {
		return nil, faultf("pages", 0, "%d pages are pinned, and the limit is %d", len(pages), maxPages)
	}
	var clean []string
	for i, page := range pages {
		page = table.Trim(page)
		parsed, err := url.Parse(page)
		if err != nil || parsed.Scheme != "http" && parsed.Scheme != "https" || parsed.Hostname() == "" || strings.ContainsAny(page, fieldEnd+itemEnd) {
			return nil, faultf("pages", i, "pages must be whole URLs, such as https://example.org/a-story, not %s", quote(page))
		}
		if parsed.User != nil {
			return nil, faultf("pages", i, "a pinned page of %s has a user name or password in it; Sitewave never logs in", parsed.Hostname())
		}
		if !slices.Contains(clean, page) { // a repeat would count as a second page read
			clean = append(clean, page)
		}
	}
	return clean, nil
}
