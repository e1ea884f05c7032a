package storefront

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Sorts of phrase that name no kind.
const (
	filler    Policy = "filler"
	notPolicy Policy = "not a policy"
)

type phrase struct {
	text      string
	anyEnding bool
	kind      Policy
}

// phrases are indexed by their first two bytes, since every word of every link is looked up.
var phrases = sync.OnceValue(func() map[string][]phrase {
	index := map[string][]phrase{}
	add := func(kind Policy, list string) {
		for _, entry := range strings.Fields(list) {
			text := fold(entry)
			index[text[:2]] = append(index[text[:2]], phrase{text, strings.HasSuffix(entry, "*") || strings.ContainsFunc(text, isUnspaced), kind})
		}
	}
	for kind, list := range kindWords {
		add(kind, list)
	}
	add(filler, fillers)
	add(notPolicy, notPolicies)
	return index
})

var plainLetters = map[rune]rune{'ø': 'o', 'ł': 'l', 'ı': 'i', 'đ': 'd', 'ς': 'σ'}

// fold leaves lower-case words without accents, one space apart.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		r = unicode.ToLower(r)
		switch plain, ok := plainLetters[r]; {
		case ok:
			return plain
		case unicode.IsLetter(r), unicode.IsDigit(r):
			return r
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return ' '
	}, norm.NFKD.String(text))), " ")
}

// label is a reading of a link's text, an address or a title.
type label struct {
	kinds     map[Policy]bool
	strangers int // words that have nothing to do with policies
}

// unspacedLimit is the most characters in a policy's name, in scripts that do not separate words.
const unspacedLimit = 20

func read(text string) label {
	var l label
	text = fold(text)
	known := 0 // where the phrases found so far end
	for at := 0; at < len(text); {
		word, _, _ := strings.Cut(text[at:], " ")
		if strings.ContainsFunc(word, isUnspaced) {
			for i, r := range word {
				if isUnspaced(r) {
					l.note(word[i:])
				}
			}
			if utf8.RuneCountInString(text) > unspacedLimit {
				l.strangers++
			}
		} else if known = max(known, at+l.note(text[at:])); known <= at && isWord(word) {
			l.strangers++
		}
		at += len(word) + 1
	}
	return l
}

// note records the phrases with which text begins, and returns the length of the longest.
func (l *label) note(text string) (longest int) {
	if len(text) < 2 {
		return 0
	}
	for _, p := range phrases()[text[:2]] {
		rest, ok := strings.CutPrefix(text, p.text)
		if ends := rest == "" || rest[0] == ' '; !ok || !ends && !p.anyEnding {
			continue
		}
		if l.kinds == nil {
			l.kinds = map[Policy]bool{}
		}
		l.kinds[p.kind] = true
		longest = max(longest, len(p.text))
	}
	return longest
}

// isWord is false for numbers, and for the articles and prepositions of any language.
func isWord(word string) bool {
	return utf8.RuneCountInString(word) > 2 && strings.ContainsFunc(word, unicode.IsLetter)
}

func isUnspaced(r rune) bool {
	return r >= 0x3040 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// How well a label fits a kind.
const (
	mentions = 1 // among other words
	names    = 3 // and says nothing else
)

func (l label) fit(kind Policy) int {
	switch {
	case !l.kinds[kind]:
		return 0
	case l.strangers > 0:
		return mentions
	}
	return names
}
