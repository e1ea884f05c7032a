package genre

import (
	"slices"
	"strings"
)

// isHeadlineList reports whether the page has several linked headlines and no run of prose.
// That holds for a section's page, but also for an article behind a paywall.
func (f *facts) isHeadlineList() bool {
	const fewestHeadlines = 3
	return f.headlines >= fewestHeadlines && f.longestProse() < proseLength
}

// opensWithTeasers reports whether the page is a list of headlines whose first date or byline, if any, is a listed story's.
func (f *facts) opensWithTeasers() bool {
	if !f.isHeadlineList() {
		return false
	}
	firstHeadline := f.start + slices.IndexFunc(f.lines[f.start:], f.isHeadlineLink)
	opening := f.lines[max(0, f.start-linesAboveName):firstHeadline]
	return !slices.ContainsFunc(opening, isDateline) && !slices.ContainsFunc(opening, isByline)
}

// speaksOfItself reports whether a quarter of the paragraphs say "we" or "our".
func (f *facts) speaksOfItself() bool {
	const fewest = 3
	return f.ourParagraphs >= fewest && 4*f.ourParagraphs >= f.paragraphs
}

func (f *facts) hasShortName() bool { return len(f.name) < headlineLength }

// isNamedAsService reports whether the name or title is that of a firm's offering, and not of a text about one.
func (f *facts) isNamedAsService() bool {
	return serviceWords.in(strings.ToLower(f.name+" "+f.title)) && !headlineWords.in(strings.ToLower(f.name))
}

func (f *facts) hasSalesPitch() bool { return slices.ContainsFunc(f.labels, pitchLabels.in) }

// forumSigns counts which of the address, the title and the labels are those of a forum.
func (f *facts) forumSigns() int {
	const fewestLabels = 4
	labels := 0
	for _, label := range f.labels {
		if forumLabels.in(label) {
			labels++
		}
	}
	siteName := strings.ToLower(strings.Replace(f.title, f.name, "", 1))

	count := 0
	for _, shown := range []bool{f.hints.Forum, forumNames.in(siteName), labels >= fewestLabels} {
		if shown {
			count++
		}
	}
	return count
}

// opensWithMember reports whether a forum's member stands where a byline would, as in "Joined 2019".
func (f *facts) opensWithMember() bool {
	return slices.ContainsFunc(f.byName(), func(line string) bool {
		return line != f.name && len(line) <= labelLength && strings.Contains(line, "20") && joinedLabels.starts(strings.ToLower(line))
	})
}

// isAmongServices reports whether the address is that of a firm's service. A headline that only ends in such a word needs a sales call too.
func (f *facts) isAmongServices() bool {
	if f.hints.Services {
		return true
	}
	return f.hints.Offering && (!f.hints.Headline || f.speaksOfItself() || slices.ContainsFunc(f.labels, salesPhrases.in))
}

func (f *facts) opensWithSalesCall() bool { return f.hasLabelWithin(10, salesPhrases) }

func (f *facts) isCallUnderName() bool { return f.hasLabelWithin(3, salesPhrases) }

func (f *facts) hasSortMenu() bool { return f.hasLabelWithin(150, sortPhrases) }

// opensWithGrid reports whether several tiles come before any run of prose.
func (f *facts) opensWithGrid() bool {
	const (
		reach       = 150 // lines
		fewestTiles = 4
	)
	var tiles, prose int
	for offset, line := range f.linesFrom(f.start, reach) {
		switch {
		case prose >= proseLength:
			return false
		case f.tileAt(f.start+offset) != "":
			tiles++
		case len(line) >= paragraphLength && !f.isLink(line):
			prose += len(line)
		}
		if tiles == fewestTiles {
			return true
		}
	}
	return false
}
