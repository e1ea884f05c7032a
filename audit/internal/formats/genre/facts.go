package genre

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// labelLength is the longest line that is read as a label, such as a button's text or a small heading.
const labelLength = 60

// facts are what rules and signs know of a page. The counts are of the lines below its name.
type facts struct {
	*View
	fit   address.Fit
	kind  address.Kind
	hints address.Hints

	hasShortAddress bool
	offering        Offering
	buyButtons      int
	isDated         bool // a date stands by the name
	hasByline       bool

	textBytes     int
	proseBytes    int // those in paragraphs
	paragraphs    int
	ourParagraphs int      // those that say "we" or "our"
	headlines     int      // links as long as a headline
	labels        []string // in lower case
}

func (v *View) factsAt(at Address) *facts {
	f := &facts{
		View:            v,
		fit:             at.Fit,
		kind:            address.KindOf(at.URL),
		hints:           address.HintsOf(at.URL),
		hasShortAddress: address.HasShortName(at.URL),
		offering:        v.Offering(),
		buyButtons:      v.countBuyButtons(),
		isDated:         slices.ContainsFunc(v.byName(), isDateline),
		hasByline:       slices.ContainsFunc(v.byName(), isByline),
	}
	for _, line := range v.lines[v.start:] {
		f.count(line)
	}
	return f
}

func (f *facts) count(line string) {
	f.textBytes += len(line)
	if len(line) <= labelLength {
		f.labels = append(f.labels, strings.ToLower(line))
	}

	switch {
	case f.isHeadlineLink(line):
		f.headlines++
	case len(line) >= paragraphLength:
		f.proseBytes += len(line)
		f.paragraphs++
		if ourWords.in(strings.ToLower(line)) {
			f.ourParagraphs++
		}
	}
}

// byName returns the lines where a dateline or byline stands. A date further up is today's, in the masthead.
func (v *View) byName() []string {
	const (
		above = 4 // the name's own line included
		below = 12
	)
	from := max(0, v.start-above)
	return v.linesFrom(from, v.start-from+below)
}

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

// isHeadlineList reports whether the page has several linked headlines and no run of prose.
// That holds for a section's page, but also for an article behind a paywall.
func (f *facts) isHeadlineList() bool {
	const fewestHeadlines = 3
	return f.headlines >= fewestHeadlines && f.longestProse() < proseLength
}

// speaksOfItself reports whether a quarter of the paragraphs say "we" or "our".
func (f *facts) speaksOfItself() bool {
	const fewest = 3
	return f.ourParagraphs >= fewest && 4*f.ourParagraphs >= f.paragraphs
}

func (f *facts) hasShortName() bool { return len(f.name) < headlineLength }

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

func (f *facts) opensWithSalesCall() bool { return f.hasLabelWithin(10, salesPhrases) }

func (f *facts) hasStockLabel() bool { return f.hasLabelWithin(60, stockPhrases) }

func (f *facts) hasSortMenu() bool { return f.hasLabelWithin(150, sortPhrases) }

// hasLabelWithin reports whether a label with one of the phrases stands within so many lines below the name.
func (f *facts) hasLabelWithin(lines int, phrases *phraseList) bool {
	return slices.ContainsFunc(f.linesFrom(f.start, lines), func(line string) bool {
		return len(line) <= labelLength && phrases.in(strings.ToLower(line))
	})
}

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

func (f *facts) hasPriceTag() bool { return slices.ContainsFunc(f.lines[f.start:], isPriceTag) }

// hasBuyLabel reports whether a line or a link says no more than "Buy", as on a maker's page that leads on to its store.
func (f *facts) hasBuyLabel() bool {
	isBuyLink := func(anchor page.Control) bool { return buyLabels.has(strings.ToLower(anchor.Text)) }
	return slices.ContainsFunc(f.labels, buyLabels.has) || slices.ContainsFunc(f.anchors, isBuyLink)
}

func (f *facts) hasCartLink() bool {
	return slices.ContainsFunc(f.anchors, func(anchor page.Control) bool {
		name := anchor.Name()
		return cartWords.in(anchor.Href) || (len(name) <= nameLength && cartWords.in(strings.ToLower(name)))
	})
}

// hasDetailLabels reports whether the page has two different parts of a product page, such as a description and reviews.
func (f *facts) hasDetailLabels() bool {
	var first string
	for _, label := range f.labels {
		phrase := detailLabels.first(label)
		if first == "" {
			first = phrase
		} else if phrase != "" && phrase != first {
			return true
		}
	}
	return false
}

func (f *facts) offersOneProduct() bool { return f.offering == OneProduct }
