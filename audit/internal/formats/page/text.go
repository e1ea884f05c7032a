package page

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// span is a stretch of the visible text, in bytes.
type span struct{ start, end int }

func (s span) len() int { return s.end - s.start }

func (s span) within(outer span) bool { return s.start >= outer.start && s.end <= outer.end }

// of returns the stretch of a text, without surrounding white space.
func (s span) of(text string) string { return strings.TrimSpace(text[s.start:s.end]) }

// trimmed returns the stretch without the gap that may start it. No stretch ends in a gap.
func (s span) trimmed(text string) span {
	if s.len() > 0 && text[s.start] <= ' ' {
		s.start++
	}
	return s
}

// textWriter collapses white space as it gathers text.
type textWriter struct {
	text []byte
	gap  byte // the space or line break to write before the next word, or 0
}

// space puts a space before the next word, unless a line break is due.
func (t *textWriter) space() {
	if t.gap == 0 {
		t.gap = ' '
	}
}

// breakLine puts the next word on a new line.
func (t *textWriter) breakLine() { t.gap = '\n' }

// write adds text, with each run of white space as one gap. Zero-width spaces count as white space.
func (t *textWriter) write(s string) {
	wordStart := 0
	for i := 0; i < len(s); {
		size := 1
		blank := s[i] <= ' '
		if s[i] >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			blank = unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
		}
		if blank {
			if wordStart < i {
				t.writeWord(s[wordStart:i])
			}
			t.space()
			wordStart = i + size
		}
		i += size
	}
	if wordStart < len(s) {
		t.writeWord(s[wordStart:])
	}
}

func (t *textWriter) writeWord(s string) {
	if t.gap != 0 && len(t.text) > 0 {
		t.text = append(t.text, t.gap)
	}
	t.text = append(t.text, s...)
	t.gap = 0
}

func oneLine(s string) string { return strings.ReplaceAll(s, "\n", " ") }

// collapsed returns text trimmed, with one space for each run of white space.
func collapsed(s string) string {
	var t textWriter
	t.write(s)
	return string(t.text)
}
