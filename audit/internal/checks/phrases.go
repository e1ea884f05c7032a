package checks

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
)

// phrases finds words, and pairs of words, in the text of a link or button.
type phrases struct {
	spaced   map[string]bool // matched as whole words
	unspaced []string        // Japanese and Chinese, matched anywhere
}

// phrasesOf reads a list that is separated by commas. A word that follows ^ counts only
// as the first of a text, and one that follows = only as the whole of it.
func phrasesOf(list string) phrases {
	isUnspaced := func(r rune) bool { return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) }
	p := phrases{spaced: map[string]bool{}}
	for phrase := range strings.SplitSeq(list, ",") {
		phrase = strings.TrimSpace(phrase)
		if strings.ContainsFunc(phrase, isUnspaced) {
			p.unspaced = append(p.unspaced, phrase)
		} else {
			p.spaced[phrase] = true
		}
	}
	return p
}

// occurIn reports whether a text holds one of the phrases, in any case.
func (p phrases) occurIn(text string) bool {
	text = strings.ToLower(text)
	words := wordsOf(text)
	if len(words) > 0 && p.spaced["^"+words[0]] {
		return true
	}
	if len(words) == 1 && p.spaced["="+words[0]] {
		return true
	}

	for i, word := range words {
		if p.spaced[word] {
			return true
		}
		if i > 0 && p.spaced[words[i-1]+" "+word] {
			return true
		}
	}
	return slices.ContainsFunc(p.unspaced, func(phrase string) bool { return strings.Contains(text, phrase) })
}

// occurInLabelOf reports whether a link's text, or the last segment of its address, is short and holds one of the phrases.
func (p phrases) occurInLabelOf(anchor page.Control) bool {
	if isLabel(anchor.Name()) && p.occurIn(anchor.Name()) {
		return true
	}
	slug := lastSegment(anchor.Href)
	isShort := len(slug) < 32 && strings.Count(slug, "-") <= 2
	return isShort && p.occurIn(slug)
}

// isLabel reports whether a text is as short as the words on a button. A headline is not, and may hold any word.
func isLabel(text string) bool { return len(text) <= 60 && strings.Count(text, " ") < 5 }

// wordsOf splits a text at everything but letters.
func wordsOf(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// lastSegment returns the end of an address's path, without its query.
func lastSegment(href string) string {
	withoutQuery, _, _ := strings.Cut(href, "?")
	return path.Base(withoutQuery)
}
