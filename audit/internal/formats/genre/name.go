package genre

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// nameOf returns what a page calls itself: its h1, or else a lesser heading that the title repeats, or else the title's longest part.
// A heading that is the site's name counts only if there is no other.
// It also returns the index of the line after the name, or 0.
func nameOf(visible *page.Visible, lines []string) (name string, lineAfter int) {
	const titleSearched = 600 // bytes; each heading is looked for in the title
	title := strings.ToLower(visible.Title[:min(len(visible.Title), titleSearched)])
	siteNames := siteNamesOf(visible)

	var best page.Heading
	bestRank := 0
	for _, heading := range visible.Headings {
		text := strings.ToLower(heading.Text)
		rank := rankAsName(heading.Level, strings.Contains(title, text), siteNames[text])
		if rank > bestRank || (rank == bestRank && rank > 0 && len(heading.Text) > len(best.Text)) {
			best = heading
			bestRank = rank
		}
	}
	if bestRank > 0 {
		return best.Text, strings.Count(visible.Text[:best.End], "\n") + 1
	}

	parts := titleBreak.Split(visible.Title, -1)
	name = slices.MaxFunc(parts, func(a, b string) int { return len(a) - len(b) })
	return name, slices.Index(lines, name) + 1
}

// rankAsName is higher the likelier a heading is to be the page's name, and 0 if it cannot be.
func rankAsName(level int, inTitle, isSiteName bool) int {
	switch {
	case level == 1 && isSiteName:
		return 1
	case level == 1 && inTitle:
		return 4
	case level == 1:
		return 3
	case level <= 3 && inTitle && !isSiteName:
		return 2
	}
	return 0
}

// siteNamesOf returns, in lower case, what may be the site's name: the end of the title, and the names of links to the root.
func siteNamesOf(visible *page.Visible) map[string]bool {
	names := map[string]bool{}
	parts := titleBreak.Split(visible.Title, -1)
	last := parts[len(parts)-1]
	if len(parts) > 1 && len(last) <= nameLength {
		names[strings.ToLower(last)] = true
	}
	for _, anchor := range visible.Anchors {
		if leadsToRoot(anchor.Href) {
			names[strings.ToLower(anchor.Name())] = true
		}
	}
	return names
}

// leadsToRoot reports whether an href is "/", or a scheme and host with no path.
func leadsToRoot(href string) bool {
	_, afterScheme, isAbsolute := strings.Cut(href, "//")
	return href == "/" || (isAbsolute && !strings.ContainsAny(strings.TrimSuffix(afterScheme, "/"), "/?"))
}

// titleBreak matches what separates the parts of a title, as in "Kettle | Example".
var titleBreak = regexp.MustCompile(`\s+[-–—·»/:]+\s+|\s*[|｜]\s*`)
