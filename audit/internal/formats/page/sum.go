package page

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// sums yields each amount above zero that has a currency beside it, with that currency.
// The currency signs of the regions are known even where they could be something else.
func sums(text string, regions []string) iter.Seq[span] {
	return func(yield func(span) bool) {
		for from := 0; ; {
			offset := strings.IndexFunc(text[from:], unicode.IsDigit)
			if offset < 0 {
				return
			}
			start := from + offset
			amount := span{start: start, end: start + amountLength(text[start:])}
			sum := withCurrency(text, from, amount, regions)
			from = sum.end

			hasCurrency := sum != amount
			if !hasCurrency || isZero(text[amount.start:amount.end]) || hasMagnitude(text[amount.end:]) {
				continue
			}
			if !yield(sum) {
				return
			}
		}
	}
}

// withCurrency widens an amount to take in the currency before it or, failing that, the one after it.
// It returns the amount itself when there is neither. The text before from belongs to an earlier amount.
func withCurrency(text string, from int, amount span, regions []string) span {
	n := number{before: text[from:amount.start], digits: text[amount.start:amount.end], after: text[amount.end:], regions: regions}

	before := n.currencyBefore()
	leading := span{start: amount.start - before, end: amount.end}
	if before > 0 && !joinsPartLines(text, leading) {
		return leading
	}

	after := n.currencyAfter()
	trailing := span{start: amount.start, end: amount.end + after}
	if after == 0 || joinsPartLines(text, trailing) {
		return amount
	}
	// In "2 €5" the sign belongs to the 5.
	belongsToNext := text[amount.end] <= ' ' && startsWithDigit(text[trailing.end:])
	if belongsToNext && !isZero(n.digits) {
		return amount
	}
	return trailing
}

func isZero(amount string) bool { return strings.Trim(amount, "0., ") == "" }

// joinsPartLines reports whether a span crosses a line break and leaves part of a line out, as a year does with
// the currency menu below it. A real price that is set on several lines has those lines to itself.
func joinsPartLines(text string, s span) bool {
	if !strings.Contains(text[s.start:s.end], "\n") {
		return false
	}
	startsLine := s.start == 0 || text[s.start-1] == '\n'
	endsLine := s.end == len(text) || text[s.end] == '\n'
	return !startsLine || !endsLine
}

// hasMagnitude reports whether what follows an amount multiplies it, as in a news story. A short form
// counts only when it touches the amount, since "$20 M" gives a clothing size.
func hasMagnitude(s string) bool {
	touching := strings.ToLower(firstWord(s))
	if shortMagnitudes[touching] {
		return true
	}
	next := strings.ToLower(firstWord(strings.TrimLeft(s, " -")))
	return magnitudes[next] || strings.HasPrefix(next, "億") || strings.HasPrefix(next, "亿") || strings.HasPrefix(next, "억")
}

func startsWithDigit(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsDigit(r)
}

// amountLength measures the digits, and the separators between them, that s starts with.
func amountLength(s string) int {
	const longest = 24 // beyond this, digits with spaces between them are a table
	mayGroup := s[0] != '0'
	run := 0 // the digits since the last separator
	for i, r := range s {
		if unicode.IsDigit(r) {
			run++
			continue
		}
		_, size := utf8.DecodeRuneInString(s[i:])
		rest := s[i+size:]
		isMark := strings.ContainsRune(".,'’٫٬，", r) && startsWithDigit(rest)
		isGroupSpace := r == ' ' && mayGroup && run <= 3 && i < longest && startsWithGroup(rest)
		if !isMark && !isGroupSpace {
			return i
		}
		mayGroup = isGroupSpace
		run = 0
	}
	return len(s)
}

// startsWithGroup reports whether s starts with exactly three digits.
func startsWithGroup(s string) bool {
	return len(s) >= 3 && strings.Trim(s[:3], "0123456789") == "" && !startsWithDigit(s[3:])
}

var (
	shortMagnitudes = set(`k m b tn`)
	magnitudes      = set(`million millions billion billions trillion mn bn mln bln mio mrd millionen milliarden milliard milliards
		millón millones milhão milhões bilhão bilhões milione milioni miliardo miliardi miljoen miljard miljoner miljarder millioner
		milliarder mld milionů miliard milioane millió milliárd milyon milyar miliar triliun crore crores tỷ млн млрд
		миллион миллиона миллионов миллиардов مليون مليار`)
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
