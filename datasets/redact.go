package datasets

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/waves"
)

// placeholder stands where other sites' rows or the authors' words named a withheld site. It keeps a URL a URL.
const placeholder = "withheld.invalid"

// hostPattern finds what may be a host and port. It takes percent escapes first, or one would pass for the start of a name.
var hostPattern = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[\pL\d][\pL\d-]*(?:\.[\pL\d][\pL\d-]*)*(?::\d+)?|\[[0-9A-Fa-f:.]+\](?::\d+)?`)

// redactor takes withheld sites' names, and their subdomains, out of text. The zero value changes nothing.
type redactor struct {
	withheld  map[string]bool // by key; false for a site that is named, though its name holds a withheld one's
	spellings []string        // one of which any mention has
}

func (r *redactor) withhold(key string) {
	if r.withheld == nil {
		r.withheld = map[string]bool{}
	}
	r.withheld[key] = true
	r.spellings = append(r.spellings, key)
	if spelt, err := idna.ToUnicode(key); err == nil && spelt != key {
		r.spellings = append(r.spellings, spelt)
	}
}

// spare keeps the name of a site that is listed in its own right.
func (r *redactor) spare(key string) {
	if r.text(key) != key {
		r.withheld[key] = false
	}
}

// nearest finds the first domain that it knows, from a host upwards.
func (r *redactor) nearest(key string) (withheld, listed bool) {
	for more := true; more; _, key, more = strings.Cut(key, ".") {
		host, _, _ := strings.Cut(key, ":")
		for _, name := range []string{key, host} {
			if withheld, listed := r.withheld[name]; listed {
				return withheld, true
			}
		}
	}
	return false, false
}

func (r *redactor) text(s string) string {
	if r.spellings == nil {
		return s
	}
	lower := strings.ToLower(s)
	if !slices.ContainsFunc(r.spellings, func(name string) bool { return strings.Contains(lower, name) }) {
		return s
	}
	return hostPattern.ReplaceAllStringFunc(s, r.name)
}

// name also looks at a name's beginnings, as in "example.com.html" and "example.com-2026".
func (r *redactor) name(word string) string {
	for end := len(word); end > 0; end = strings.LastIndexAny(word[:end], ".-") {
		key, err := waves.Key(word[:end])
		if err != nil {
			continue
		}
		if withheld, listed := r.nearest(key); withheld {
			return placeholder + word[end:]
		} else if listed {
			break
		}
	}
	return word
}

func (r *redactor) labels(labels map[string]string) map[string]string {
	if r.spellings == nil || labels == nil {
		return labels
	}
	clean := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		clean[r.text(name)] = r.text(labels[name])
	}
	return clean
}

func (r *redactor) site(s finding.Site) finding.Site {
	if s.State == finding.Withheld {
		return finding.Site{State: finding.Withheld}
	}
	s.Cohort, s.Labels, s.Origin, s.DuplicateOf = r.text(s.Cohort), r.labels(s.Labels), r.text(s.Origin), r.text(s.DuplicateOf)
	return s
}

func (r *redactor) finding(f finding.Finding) finding.Finding {
	f.Page, f.Detail = r.text(f.Page), r.text(f.Detail)
	return f
}

func (r *redactor) entry(s waves.Site) waves.Site {
	s.Cohort, s.Labels = r.text(s.Cohort), r.labels(s.Labels)
	s.Pages = slices.DeleteFunc(slices.Clone(s.Pages), func(page string) bool { return r.text(page) != page })
	return s
}

func (r *redactor) wave(w finding.Wave) finding.Wave {
	w.ID, w.Title, w.Provenance.ImportedFrom = r.text(w.ID), r.text(w.Title), slices.Clone(w.Provenance.ImportedFrom)
	for i, name := range w.Provenance.ImportedFrom {
		w.Provenance.ImportedFrom[i] = r.text(name)
	}
	return w
}
