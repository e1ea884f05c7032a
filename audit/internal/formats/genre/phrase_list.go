package genre

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phraseList finds any of many lower-case phrases in one pass over a lower-case text.
type phraseList struct {
	byFirstByte [256][]string
	wholeWords  bool
}

// stems makes a list, from phrases between commas, that match even within longer words.
func stems(list string) *phraseList {
	l := &phraseList{}
	for phrase := range strings.SplitSeq(list, ",") {
		phrase = strings.TrimSpace(phrase)
		l.byFirstByte[phrase[0]] = append(l.byFirstByte[phrase[0]], phrase)
	}
	return l
}

// words makes a list whose phrases match only as whole words.
func words(list string) *phraseList {
	l := stems(list)
	l.wholeWords = true
	return l
}

// has reports whether the whole of a text is one of the phrases.
func (l *phraseList) has(text string) bool {
	return text != "" && slices.Contains(l.byFirstByte[text[0]], text)
}

// starts reports whether a text starts with one of the phrases.
func (l *phraseList) starts(text string) bool { return text != "" && l.matchAt(text, 0) != "" }

// in reports whether a text holds one of the phrases.
func (l *phraseList) in(text string) bool { return l.first(text) != "" }

// first returns the first phrase that a text holds, or "".
func (l *phraseList) first(text string) string {
	for i := range len(text) {
		if phrase := l.matchAt(text, i); phrase != "" {
			return phrase
		}
	}
	return ""
}

// matchAt returns the phrase that starts at byte i of a text, or "".
func (l *phraseList) matchAt(text string, i int) string {
	candidates := l.byFirstByte[text[i]]
	if len(candidates) == 0 || (l.wholeWords && isWithinWord(text, i)) {
		return ""
	}
	for _, phrase := range candidates {
		if strings.HasPrefix(text[i:], phrase) && (!l.wholeWords || !isWithinWord(text, i+len(phrase))) {
			return phrase
		}
	}
	return ""
}

// isWithinWord reports whether byte i of a text has a letter of one word on each side.
func isWithinWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return isSpacedLetter(before) && isSpacedLetter(after)
}

// isSpacedLetter reports whether r is a letter of a script that marks the end of each word with a space.
// Korean is not counted as one, since its particles are joined to the word.
func isSpacedLetter(r rune) bool {
	const thai = 0x0E00 // the scripts before it in Unicode all use spaces
	return unicode.IsLetter(r) && (r < thai || unicode.Is(unicode.Latin, r))
}
