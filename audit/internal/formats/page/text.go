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

func (s span) of(text string) string { return strings.TrimSpace(text[s.start:s.end]) }

// textWriter collapses white space as it gathers text.
type textWriter struct {
	text []byte
	gap  byte // the space or line break that is owed before the next word
}

func (t *textWriter) space() {
	if t.gap == 0 {
		t.gap = ' '
	}
}

func (t *textWriter) breakLine() { t.gap = '\n' }

func (t *textWriter) write(s string) {
	word := 0
	for i := 0; i < len(s); {
		c, size := s[i], 1
		blank := c <= ' '
		if c >= utf8.RuneSelf {
			var r rune
			r, size = utf8.DecodeRuneInString(s[i:])
			blank = unicode.IsSpace(r) || r == '\u200b' || r == '\ufeff'
		}
		if blank {
			if word < i {
				t.word(s[word:i])
			}
			t.space()
			word = i + size
		}
		i += size
	}
	if word < len(s) {
		t.word(s[word:])
	}
}

func (t *textWriter) word(s string) {
	if t.gap != 0 && len(t.text) > 0 {
		t.text = append(t.text, t.gap)
	}
	t.text, t.gap = append(t.text, s...), 0
}

func oneLine(s string) string { return strings.ReplaceAll(s, "\n", " ") }

func collapsed(s string) string {
	var t textWriter
	t.write(s)
	return string(t.text)
}
