package waves

import (
	"fmt"
	"net/mail"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/badinput"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// Settings is all of a manifest but its sites. Start from [Defaults].
type Settings struct {
	ID           string   `yaml:"id" json:"id"`
	Title        string   `yaml:"title" json:"title,omitempty"`
	Vertical     string   `yaml:"vertical" json:"vertical"`         // "publisher" or "ecommerce"
	Rubrics      []string `yaml:"rubrics" json:"rubrics"`           // id@version or files, as listed; the first is the wave's own
	Contact      string   `yaml:"contact" json:"contact,omitempty"` // a URL or e-mail address for the User-Agent
	PagesPerSite int      `yaml:"pages_per_site" json:"pages_per_site"`
	Seed         int64    `yaml:"seed" json:"seed"`
	MaxRedirects int      `yaml:"max_redirects" json:"max_redirects"`
	Collect      []string `yaml:"collect" json:"collect,omitempty"` // nil leaves the choice to the vertical and the rubrics
}

// Defaults returns the settings of a manifest that gives only an id and a vertical.
func Defaults(id, vertical string) Settings {
	return Settings{ID: id, Vertical: vertical, Rubrics: []string{"sari@v0.2"}, PagesPerSite: 3, Seed: 1, MaxRedirects: 5}
}

const (
	maxPages     = 50 // half of a site's budget of requests
	maxRedirects = 20
	maxNameBytes = 200
)

var (
	verticals   = []string{"publisher", "ecommerce"}
	collectors  = []string{"core", "wellknown", "commerce", "access", "render", "probe"}
	selfReports = []string{"acp"}
)

// fault is an error in one field, or in one item of a list, so that a manifest can give its line.
type fault struct {
	field string
	item  int
	error
}

func faultf(field string, item int, format string, args ...any) error {
	return fault{field, item, fmt.Errorf(format, args...)}
}

// clean validates the settings and gives them their one spelling. It changes no slice in place.
func (s *Settings) clean() (err error) {
	s.ID, s.Title = cleanText(s.ID), cleanText(s.Title)
	switch {
	case s.ID == "":
		return faultf("id", 0, "id is missing; name the wave, as in id: publishers-2026-12")
	case len(s.ID) > maxNameBytes || strings.ContainsAny(s.ID, `/\`):
		return faultf("id", 0, "id must be a name of at most %d bytes, with no slash", maxNameBytes)
	case s.Vertical == "":
		return faultf("vertical", 0, "vertical is missing; use publisher or ecommerce")
	case s.PagesPerSite < 0 || s.PagesPerSite > maxPages:
		return faultf("pages_per_site", 0, "pages_per_site must be from 0 to %d, not %d", maxPages, s.PagesPerSite)
	case s.MaxRedirects < 0 || s.MaxRedirects > maxRedirects:
		return faultf("max_redirects", 0, "max_redirects must be from 0 to %d, not %d", maxRedirects, s.MaxRedirects)
	case s.Contact != "" && !isContact(s.Contact):
		return faultf("contact", 0, "contact goes into the User-Agent, so it must be a URL or an e-mail address in ASCII, with no spaces or brackets, not %s", quote(s.Contact))
	case len(s.Rubrics) == 0:
		return faultf("rubrics", 0, "rubrics is empty; list at least one, or leave the field out for sari@v0.2")
	}
	for i, rubric := range s.Rubrics {
		if rubric == "" || slices.Contains(s.Rubrics[:i], rubric) {
			return faultf("rubrics", i, "the rubric %s is empty or repeated", quote(rubric))
		}
	}
	vertical, err := choices("vertical", []string{s.Vertical}, verticals)
	if err != nil {
		return err
	}
	s.Vertical = vertical[0]
	if s.Collect != nil && len(s.Collect) == 0 {
		s.Collect = []string{"core"}
	}
	s.Collect, err = choices("collect", s.Collect, collectors)
	return err
}

// choices returns words in lower case and without repeats, if each is a known one.
func choices(field string, words, known []string) ([]string, error) {
	var chosen []string
	for i, word := range words {
		lower := strings.ToLower(cleanText(word))
		if !slices.Contains(known, lower) {
			return nil, faultf(field, i, "%s cannot be %s, only %s%s", field, quote(word), strings.Join(known, ", "), badinput.Hint(word, known))
		}
		if !slices.Contains(chosen, lower) {
			chosen = append(chosen, lower)
		}
	}
	return chosen, nil
}

func isContact(contact string) bool {
	unfit := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`()<>"\`, r) }
	if len(contact) > maxNameBytes || strings.ContainsFunc(contact, unfit) {
		return false
	}
	if _, err := Key(contact); err == nil {
		return true
	}
	_, err := mail.ParseAddress(strings.TrimPrefix(contact, "mailto:"))
	return err == nil
}

// quote shows a user's text in a message.
func quote(text string) string { return fmt.Sprintf("%q", safetext.Clip(text, 80)) }
