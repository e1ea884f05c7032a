// Package genre tells articles, product pages, listings and error pages apart by what a reader sees.
//
// The sampler keeps or drops pages by these answers, so they must not favour pages that would score well. The package
// is given no structured data, and it ignores the main block, heading anchors and all else that a check rewards.
package genre

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Lengths are in bytes, which evens out scripts: one that needs fewer characters has more bytes in each.
const (
	paragraphLength = 100 // the shortest paragraph
	proseLength     = 600 // the shortest run of paragraphs that makes an article
	headlineLength  = 25  // the shortest headline
	nameLength      = 32  // the longest name of a section
)

// View is a page's visible text, line by line.
type View struct {
	title   string
	name    string // what the page calls itself; see nameOf
	lines   []string
	start   int               // the index of the line after the name, or 0 if no line is the name
	links   map[string]string // the href of each link to another page, by the link's text
	buttons []string          // their names
}

// Of makes the view of a page.
func Of(visible *page.Visible) *View {
	v := &View{
		title: visible.Title,
		name:  nameOf(visible),
		lines: strings.Split(visible.Text, "\n"),
		links: map[string]string{},
	}
	v.start = lineAfter(v.name, v.lines)

	for _, anchor := range visible.Anchors {
		if anchor.Text != "" && leadsToAnotherPage(anchor.Href) {
			v.links[anchor.Text] = anchor.Href
		}
	}
	for _, button := range visible.Buttons {
		v.buttons = append(v.buttons, button.Name())
	}
	return v
}

func leadsToAnotherPage(href string) bool {
	return href != "" && !strings.HasPrefix(href, "#") && !strings.HasPrefix(href, "javascript:")
}

// lineAfter returns the index of the line that follows a name, which may be set on two lines, or 0 if it is not found.
func lineAfter(name string, lines []string) int {
	for i, line := range lines {
		if line == name || (i > 0 && lines[i-1]+" "+line == name) {
			return i + 1
		}
	}
	return 0
}

// isLink reports whether a line is the text of a link to another page.
func (v *View) isLink(line string) bool {
	_, found := v.links[line]
	return found
}

// nameOf returns what a page calls itself: the longest of its h1 elements and of the h2 elements
// that the title repeats or, without any, the title's longest part.
func nameOf(visible *page.Visible) string {
	const titleSearched = 600 // bytes; each heading is looked for in the title
	title := strings.ToLower(visible.Title[:min(len(visible.Title), titleSearched)])

	var name string
	for _, heading := range visible.Headings {
		if len(heading.Text) <= len(name) {
			continue
		}
		if heading.Level == 1 || (heading.Level == 2 && strings.Contains(title, strings.ToLower(heading.Text))) {
			name = heading.Text
		}
	}
	if name != "" {
		return name
	}

	parts := titleBreak.Split(visible.Title, -1)
	return slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
}

// titleBreak matches what separates the parts of a title, as in "Kettle | Example".
var titleBreak = regexp.MustCompile(`\s+[-–—·»/:]+\s+|\s*[|｜]\s*`)

// IsHeadlineList reports whether the page has several linked headlines and little prose.
// That holds for a section's page, but also for an article behind a paywall.
func (v *View) IsHeadlineList() bool {
	const fewestHeadlines = 3
	prose, headlines := v.measureProse()
	return prose < proseLength && headlines >= fewestHeadlines
}

// IsSection reports whether the page is a run of headlines under a short name.
func (v *View) IsSection() bool { return len(v.name) <= nameLength && v.IsHeadlineList() }

// IsArticle reports whether the page has a date and a long run of prose.
func (v *View) IsArticle() bool {
	// A date may stand a few lines above the headline. One further up is today's date in the masthead.
	const linesAbove = 4
	prose, _ := v.measureProse()
	fromHeadline := v.lines[max(0, v.start-linesAbove):]
	return prose >= proseLength && slices.ContainsFunc(fromHeadline, isDateline)
}

// measureProse returns the length of the longest run of paragraphs that no linked headline interrupts,
// and the number of linked headlines.
func (v *View) measureProse() (longest, headlines int) {
	run := 0
	for _, line := range v.lines {
		switch {
		case len(line) >= headlineLength && v.isLink(line):
			run = 0
			headlines++
		case len(line) >= paragraphLength:
			run += len(line)
			longest = max(longest, run)
		}
	}
	return longest, headlines
}

// date matches a date of this century, as many languages write it.
var date = regexp.MustCompile(strings.Join([]string{
	`\d{1,2}(\.|st|nd|rd|th)? (de )?\pL{3,}[.,]? (de )?20\d\d`, // 8 May 2026
	`\pL{3,}\.? \d{1,2}(st|nd|rd|th)?,? 20\d\d`,                // May 8, 2026
	`\d{1,2}[./-] ?\d{1,2}[./-] ?20\d\d`,                       // 8.5.2026
	`20\d\d[-/.年년] ?\d{1,2}[-/.月월] ?\d`,                        // 2026-05-08
}, "|"))

// isDateline reports whether a line is short and holds a date.
func isDateline(line string) bool {
	// The search for "20" spares most lines the regular expression.
	return len(line) < 2*paragraphLength && strings.Contains(line, "20") && date.MatchString(line)
}

// SaysNotFound reports whether the page says that it is missing. An article on "404 errors" does not.
func (v *View) SaysNotFound() bool {
	names := append(titleBreak.Split(v.title, -1), v.name)
	if slices.ContainsFunc(names, isNotFoundNotice) && !v.hasProseUnderLongName() {
		return true
	}
	return v.isOnlyNotFoundNotice()
}

// isOnlyNotFoundNotice reports whether the page has a not-found notice and little else, whatever its title.
// A longer page does not count, since it may hold the same words in a hidden search box.
func (v *View) isOnlyNotFoundNotice() bool {
	hasNotice := false
	length := 0
	for _, line := range v.lines {
		if v.isLink(line) {
			continue
		}
		length += len(line)
		if length >= proseLength || hasPrice(line) {
			return false
		}
		if !hasNotice && line != v.name {
			hasNotice = containsAny(strings.ToLower(line), notFoundPhrases)
		}
	}
	return hasNotice
}

// hasProseUnderLongName reports whether the page reads as an article under a headline.
func (v *View) hasProseUnderLongName() bool {
	prose, _ := v.measureProse()
	return utf8.RuneCountInString(v.name) > nameLength && prose >= proseLength
}

// isNotFoundNotice reports whether a title or heading is a short way of saying "not found".
func isNotFoundNotice(text string) bool {
	text = strings.ToLower(strings.Trim(text, " .!"))
	if len(text) > 2*nameLength {
		return false
	}
	return slices.Contains(notFoundNames, text) || containsAny(text, notFoundPhrases)
}

// Repeats reports whether the page has another's title and name, and next to no text that the other lacks.
func (v *View) Repeats(other *View) bool {
	if v.title != other.title || v.name != other.name {
		return false
	}

	inOther := make(map[string]bool, len(other.lines))
	for _, line := range other.lines {
		inOther[line] = true
	}

	// Links are ignored, since those to the latest stories change between requests.
	newText := 0
	for _, line := range v.lines {
		if !inOther[line] && !v.isLink(line) {
			newText += len(line)
		}
	}
	return newText < 2*paragraphLength
}
