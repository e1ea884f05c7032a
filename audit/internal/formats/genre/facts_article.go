package genre

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// date matches a date of this century, as many languages write it.
var date = regexp.MustCompile(strings.Join([]string{
	`\d{1,2}(\.|st|nd|rd|th)? (de )?[\pL\pM]{3,}[.,]? (de )?20\d\d`, // 8 May 2026
	`\pL{3,}\.? \d{1,2}(st|nd|rd|th)?,? 20\d\d`,                     // May 8, 2026
	`\d{1,2}[./-] ?\d{1,2}[./-] ?20\d\d`,                            // 8.5.2026
	`20\d\d[-/.年년] ?\d{1,2}[-/.月월] ?\d`,                             // 2026-05-08
}, "|"))

// isDateline reports whether a line is short and holds a date.
func isDateline(line string) bool {
	// The search for "20" spares most lines the regular expression.
	return len(line) < 2*paragraphLength && strings.Contains(line, "20") && date.MatchString(line)
}

func isByline(line string) bool {
	if len(line) >= paragraphLength {
		return false
	}
	line = strings.ToLower(line)
	return bylineOpeners.starts(line) || bylinePhrases.in(line)
}

// hasEarlyDate reports whether a date stands by the name or in the page's opening.
func (f *facts) hasEarlyDate() bool {
	const opening = 32 // lines
	return f.isDated || slices.ContainsFunc(f.linesFrom(f.start, opening), isDateline)
}

// opensWithProse reports whether several paragraphs follow closely on the name.
func (f *facts) opensWithProse() bool {
	const opening = 20 // lines
	prose := 0
	for _, line := range f.linesFrom(f.start, opening) {
		if len(line) >= paragraphLength {
			prose += len(line)
		}
	}
	return prose >= 2*proseLength
}

func (f *facts) isMostlyProse() bool {
	return f.proseBytes >= proseLength && 100*f.proseBytes >= 70*f.textBytes
}

func (f *facts) hasHeadlineWord() bool {
	return headlineWords.in(strings.ToLower(f.name + " " + f.title))
}

// hasSentenceAsName reports whether the name has a colon or a question mark, as many headlines do.
func (f *facts) hasSentenceAsName() bool { return strings.ContainsAny(f.name, ":?：？؟") }

func (f *facts) hasArticleLabel() bool { return slices.ContainsFunc(f.labels, articleLabels.in) }

func (f *facts) hasShareLink() bool { return f.linksTo(shareTargets) }

func (f *facts) hasTagLink() bool { return f.linksTo(tagFolders) }

func (f *facts) linksTo(targets *phraseList) bool {
	return slices.ContainsFunc(f.anchors, func(anchor page.Control) bool { return targets.in(anchor.Href) })
}
