// Package sitemap reads sitemaps of every form as a tolerant agent would, and notes what a strict one would refuse.
package sitemap

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/feed"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/internal/formats/unfilled"
	"github.com/sitewave-project/sitewave/audit/internal/formats/xmlscan"
)

// MaxSize is the most bytes that are read of a sitemap, packed or unpacked.
const MaxSize = 2 << 20

// ConventionalPaths are where a sitemap may stand undeclared, the main one first.
var ConventionalPaths = []string{"/sitemap.xml", "/sitemap_index.xml", "/sitemap-index.xml", "/wp-sitemap.xml"}

// The topics of a sitemap's fetch, which say how we learnt of it. A sitemap that an index lists has the index's URL as its topic.
const (
	Declared     = "declared"     // in robots.txt
	Conventional = "conventional" // at one of ConventionalPaths
)

// Form is a kind of sitemap, in words that fit a sentence.
type Form string

// The forms.
const (
	URLSet Form = "a URL set"
	Index  Form = "an index"
	Text   Form = "a text sitemap"
	Feed   Form = "a feed"
)

// Sitemap is what was read of one file.
type Sitemap struct {
	Form    Form    // empty when the body is no sitemap
	Entries []Entry // pages or, in an index, other sitemaps
	Nested  []Entry // the sitemaps that a list of pages has among them
	Cut     bool    // the file goes on beyond what was read
	Fault   string  // the first thing that makes it ill-formed, in our words
}

// Entry is one address that a sitemap lists.
type Entry struct {
	Loc     string // as written, so perhaps no URL at all
	Lastmod bool   // it has a date
	News    bool   // it is marked as a news article
}

// Pages returns the entries that are pages.
func (s *Sitemap) Pages() []Entry {
	if s.Form == Index {
		return nil
	}
	return s.Entries
}

// Children returns the entries that are sitemaps.
func (s *Sitemap) Children() []Entry {
	if s.Form != Index {
		return s.Nested
	}
	return s.Entries
}

// Read parses a reply. Later calls with the same reply return the same Sitemap.
func Read(r *reply.Reply) *Sitemap {
	return reply.Once(r, func(r *reply.Reply) *Sitemap {
		if r.IsHTML() {
			return &Sitemap{}
		}
		return Parse(r.Body(), r.Cut())
	})
}

// Parse reads a body. Cut says that it is only the file's start.
func Parse(body []byte, cut bool) *Sitemap {
	s := &Sitemap{Cut: cut}
	text := xmlscan.Decode(body)
	scanner := xmlscan.New(text, s.Cut)
	switch {
	case scanner.Root == "urlset":
		s.Form = URLSet
		s.Entries = entries(scanner, "url")
		s.separateSitemaps()
	case scanner.Root == "sitemapindex":
		s.Form = Index
		s.Entries = entries(scanner, "sitemap")
	case feed.IsRoot(scanner.Root):
		s.Form = Feed
		for _, item := range feed.Items(scanner) {
			s.Entries = append(s.Entries, Entry{Loc: item.Links[0], Lastmod: isDate(item.Date)})
		}
	default:
		s.readLines(text)
		return s
	}
	s.Fault = scanner.Fault
	return s
}

// entries reads the elements of one name. Only their own children count, since an image has a loc too.
func entries(scanner *xmlscan.Scanner, name string) []Entry {
	var found []Entry
	var current Entry
	for element := range scanner.Elements() {
		local := xmlscan.Local(element.Name)
		switch {
		case local == name:
			found = append(found, current)
			current = Entry{}
		case local == "loc" && current.Loc == "" && xmlscan.Local(element.Parent) == name:
			current.Loc = element.Text
		case local == "lastmod":
			current.Lastmod = isDate(element.Text)
		case local == "news":
			current.News = true
		}
	}
	return found
}

// separateSitemaps finds the sitemaps in a list of pages. A list of nothing else stands for an index.
func (s *Sitemap) separateSitemaps() {
	isPage := func(entry Entry) bool { return !entry.isXML() && !entry.isSitemap() }
	if len(s.Entries) > 0 && !slices.ContainsFunc(s.Entries, isPage) {
		s.Form = Index
		return
	}

	for _, entry := range s.Entries {
		if entry.isSitemap() {
			s.Nested = append(s.Nested, entry)
		}
	}
	s.Entries = slices.DeleteFunc(s.Entries, Entry.isSitemap)
}

func (e Entry) isXML() bool {
	file, _, _ := strings.Cut(e.Loc, "?")
	return strings.HasSuffix(file, ".xml") || strings.HasSuffix(file, ".xml.gz")
}

// isSitemap reports whether an address is plainly a sitemap's. One such as /sitemap or /sitemap.php may be a page for people.
func (e Entry) isSitemap() bool {
	isFile := e.isXML() || strings.HasSuffix(e.Loc, ".txt") || strings.HasSuffix(e.Loc, ".gz")
	isGenerated := strings.Contains(e.Loc, "sitemap.php?")
	return isGenerated || (isFile && strings.Contains(strings.ToLower(e.Loc), "sitemap"))
}

// readLines takes the text for a sitemap if most of its lines are addresses.
func (s *Sitemap) readLines(text string) {
	if s.Cut {
		text = text[:strings.LastIndexAny(text, "\r\n")+1] // the last line may be half an address
	}

	var lines []Entry
	addresses := 0
	for line := range strings.FieldsFuncSeq(text, func(c rune) bool { return c == '\n' || c == '\r' }) {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		lines = append(lines, Entry{Loc: line})
		if isLoneAddress(line) {
			addresses++
		}
	}

	if 2*addresses > len(lines) {
		s.Form = Text
		s.Entries = lines
		s.separateSitemaps()
	}
}

// isLoneAddress reports whether a line is a web address and nothing more.
func isLoneAddress(line string) bool {
	hasScheme := strings.HasPrefix(line, "https://") || strings.HasPrefix(line, "http://")
	return hasScheme && !strings.ContainsAny(line, " <")
}

// isDate reports whether a date is given, in whatever format.
func isDate(text string) bool { return text != "" && !unfilled.IsDate(text) }
