// Package genre tells articles, product pages, listings and error pages apart by what a reader sees.
//
// The sample is drawn on its verdicts, so it must not favour pages that would score well. It is given no
// structured data, and it ignores the main block, heading anchors and all else that a check rewards.
package genre

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// Lengths are in bytes, which evens out scripts: one that needs fewer characters has longer ones.
const (
	paragraphLength = 100
	essayLength     = 600 // of paragraphs with no headline between them
	headlineLength  = 25
	nameLength      = 32 // the longest name of a section
)

// View is a page's visible text, line by line.
type View struct {
	title   string
	name    string // what the page calls itself
	lines   []string
	start   int               // the line after the name
	links   map[string]string // where each text that is a link to another page leads
	buttons []string
}

// Of reads a page.
func Of(visible *page.Visible) *View {
	v := &View{title: visible.Title, lines: strings.Split(visible.Text, "\n"), links: map[string]string{}}
	for _, anchor := range visible.Anchors {
		if anchor.Text != "" && anchor.Href != "" && anchor.Href[0] != '#' && !strings.HasPrefix(anchor.Href, "javascript:") {
			v.links[anchor.Text] = anchor.Href
		}
	}
	for _, button := range visible.Buttons {
		v.buttons = append(v.buttons, button.Name())
	}
	v.name = nameOf(visible)
	for i, line := range v.lines {
		if line == v.name || i > 0 && v.lines[i-1]+" "+line == v.name {
			v.start = i + 1
			break
		}
	}
	return v
}

// nameOf takes the longest h1, or heading that the title repeats, or else the title's longest part.
func nameOf(visible *page.Visible) string {
	var name string
	title := strings.ToLower(visible.Title[:min(len(visible.Title), essayLength)])
	for _, heading := range visible.Headings {
		if len(heading.Text) > len(name) && (heading.Level == 1 || heading.Level == 2 && strings.Contains(title, strings.ToLower(heading.Text))) {
			name = heading.Text
		}
	}
	if name != "" {
		return name
	}
	return slices.MaxFunc(titleBreak.Split(visible.Title, -1), func(a, b string) int { return len(a) - len(b) })
}

var titleBreak = regexp.MustCompile(`\s+[-–—·»/:]+\s+|\s*[|｜]\s*`)

// IsRunOfHeadlines holds for a section's page, but also for an article behind a paywall.
func (v *View) IsRunOfHeadlines() bool {
	essay, headlines := v.prose()
	return essay < essayLength && headlines >= 3
}

// IsSection reports whether the page is a run of headlines under a short name.
func (v *View) IsSection() bool { return len(v.name) <= nameLength && v.IsRunOfHeadlines() }

// IsArticle reports whether the page is a dated essay.
func (v *View) IsArticle() bool {
	essay, _ := v.prose()
	const above = 4 // a date may stand over the headline; one further up is the masthead's, of today
	return essay >= essayLength && slices.ContainsFunc(v.lines[max(0, v.start-above):], isDateline)
}

// prose measures the longest run of paragraphs that no linked headline breaks, and counts those headlines.
func (v *View) prose() (longest, headlines int) {
	run := 0
	for _, line := range v.lines {
		switch _, linked := v.links[line]; {
		case linked && len(line) >= headlineLength:
			run, headlines = 0, headlines+1
		case len(line) >= paragraphLength:
			run += len(line)
			longest = max(longest, run)
		}
	}
	return longest, headlines
}

var date = regexp.MustCompile(`\d{1,2}(\.|st|nd|rd|th)? (de )?\pL{3,}[.,]? (de )?20\d\d|\pL{3,}\.? \d{1,2}(st|nd|rd|th)?,? 20\d\d|` +
	`\d{1,2}[./-] ?\d{1,2}[./-] ?20\d\d|20\d\d[-/.年년] ?\d{1,2}[-/.月월] ?\d`)

func isDateline(line string) bool {
	return len(line) < 2*paragraphLength && strings.Contains(line, "20") && date.MatchString(line)
}

// SaysNotFound reports whether the page calls itself missing. An article on "404 errors" does not.
func (v *View) SaysNotFound() bool {
	parts := append(titleBreak.Split(v.title, -1), v.name)
	return slices.ContainsFunc(parts, isNotFoundNotice) && !v.hasEssayUnderLongName() || v.isLittleButNotice()
}

// isLittleButNotice finds the notice under the site's usual title. A page with more to it
// may hold the same words in a hidden search box.
func (v *View) isLittleButNotice() bool {
	noticed, length := false, 0
	for _, line := range v.lines {
		if _, linked := v.links[line]; linked {
			continue
		}
		if length += len(line); length >= essayLength || hasPrice(line) {
			return false
		}
		noticed = noticed || line != v.name && containsAny(strings.ToLower(line), notFoundPhrases)
	}
	return noticed
}

func (v *View) hasEssayUnderLongName() bool {
	essay, _ := v.prose()
	return utf8.RuneCountInString(v.name) > nameLength && essay >= essayLength
}

func isNotFoundNotice(text string) bool {
	text = strings.ToLower(strings.Trim(text, " .!"))
	return len(text) <= 2*nameLength && (slices.Contains(notFoundNames, text) || containsAny(text, notFoundPhrases))
}

// Repeats reports whether the page has another's title and next to nothing that the other lacks.
func (v *View) Repeats(other *View) bool {
	if v.title != other.title || v.name != other.name {
		return false
	}
	known := make(map[string]bool, len(other.lines))
	for _, line := range other.lines {
		known[line] = true
	}
	novel := 0
	for _, line := range v.lines {
		if _, linked := v.links[line]; !known[line] && !linked { // links to the latest stories come and go
			novel += len(line)
		}
	}
	return novel < 2*paragraphLength
}

func containsAny(text string, phrases []string) bool {
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(text, phrase) })
}
