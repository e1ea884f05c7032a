package genre

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// date matches a date of this century, as many languages write it.
var date = regexp.MustCompile(strings.Join([]string{
	`\d{1,2}(\.|st|nd|rd|th)? (de )?[\pL\pM]{3,}[.,]? (de )?20\d\d`, // 8 May 2026
	`\pL{3,}\.? \d{1,2}(st|nd|rd|th)?,? 20\d\d`,                     // May 8, 2026
	`\d{1,2}[./-] ?\d{1,2}[./-] ?20\d\d`,                            // 8.5.2026
	`20\d\d[-/.年년] ?\d{1,2}[-/.月월] ?\d`,                             // 2026-05-08
}, "|"))

// localDate matches a date in the calendars by which some countries' papers go.
var localDate = regexp.MustCompile(strings.Join([]string{
	`令和 ?\d{1,2}年 ?\d{1,2}月`,       // Japanese
	`\d [\p{Thai}.]+ 25\d\d`,       // Buddhist
	`\d( \p{Arabic}+){1,2} 14\d\d`, // Persian and Islamic
}, "|"))

// isDateline reports whether a line is short and holds a date.
func isDateline(line string) bool {
	if len(line) >= 2*paragraphLength {
		return false
	}
	// The plain searches spare most lines the regular expressions.
	line = strings.Map(toWesternDigit, line)
	if strings.Contains(line, "20") && date.MatchString(line) {
		return true
	}
	return localYears.in(line) && localDate.MatchString(line)
}

// toWesternDigit turns an Arabic, Persian, Devanagari, Bengali, Thai or full-width digit into an ASCII one.
func toWesternDigit(r rune) rune {
	if r < utf8.RuneSelf {
		return r
	}
	for _, zero := range "٠۰०০๐０" {
		if zero <= r && r <= zero+9 {
			return '0' + r - zero
		}
	}
	return r
}

func isByline(line string) bool {
	if len(line) >= paragraphLength {
		return false
	}
	lower := strings.ToLower(line)
	return bylinePhrases.in(lower) || (bylineOpeners.starts(lower) && !isMenuPhrase(line))
}

// isMenuPhrase reports whether a line goes on after its first word with no capital, as "By price" does and "By Ann Lee" does not.
func isMenuPhrase(line string) bool {
	first, rest, _ := strings.Cut(line, " ")
	return !strings.HasSuffix(first, ":") && rest == strings.ToLower(rest) && rest != strings.ToUpper(rest)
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
