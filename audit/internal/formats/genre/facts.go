package genre

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
)

const (
	labelLength    = 60 // the longest line that is read as a label, such as a button's text or a small heading
	linesAboveName = 4  // in which a dateline or byline may stand, the name's own line included
)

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
	buyButtons := v.countBuyButtons()
	f := &facts{
		View:            v,
		fit:             at.Fit,
		kind:            address.KindOf(at.URL),
		hints:           address.HintsOf(at.URL),
		hasShortAddress: address.HasShortName(at.URL),
		offering:        v.offeringWith(buyButtons),
		buyButtons:      buyButtons,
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

// byName returns the lines where a dateline or byline stands. A date further up is today's, in the masthead,
// and one beyond a run of prose may be the footer's.
func (v *View) byName() []string {
	const below = 12
	from := max(0, v.start-linesAboveName)
	end := v.start
	prose := 0
	for _, line := range v.linesFrom(v.start, below) {
		if prose >= 2*proseLength {
			break
		}
		if len(line) >= paragraphLength {
			prose += len(line)
		}
		end++
	}
	return v.lines[from:end]
}

// hasLabelWithin reports whether a label with one of the phrases stands within so many lines below the name.
func (f *facts) hasLabelWithin(lines int, phrases *phraseList) bool {
	return slices.ContainsFunc(f.linesFrom(f.start, lines), func(line string) bool {
		return len(line) <= labelLength && phrases.in(strings.ToLower(line))
	})
}
