package address

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

func isSeparator(c rune) bool {
	return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !unicode.IsMark(c)
}

func isDigit(c rune) bool { return '0' <= c && c <= '9' }

func countDigits(text string) (digits int) {
	for _, c := range text {
		if isDigit(c) {
			digits++
		}
	}
	return digits
}

func isNumber(text string) bool { return text != "" && countDigits(text) == len(text) }

func isYear(text string) bool {
	return len(text) == 4 && isNumber(text) && "1900" <= text && text < "2100"
}

// isShortNumber holds for a number that may be a small site's record but is no year.
func isShortNumber(text string) bool { return isNumber(text) && len(text) <= 4 && !isYear(text) }

// countWords counts a segment's words but for numbers and conjunctions. Scripts
// that are written without spaces are counted by their usual word length.
func countWords(segment string) (words int) {
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		last, _ := utf8.DecodeLastRuneInString(word)
		switch {
		case isNumber(word) || conjunctions[word]:
		case last < utf8.RuneSelf:
			words++
		case unicode.In(last, unicode.Han, unicode.Hiragana, unicode.Katakana) || last == 'ー':
			words += max(1, utf8.RuneCountInString(word)/2)
		case unicode.In(last, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
			words += max(1, utf8.RuneCountInString(word)/5)
		default:
			words++
		}
	}
	return words
}

// holdsRecordNumber holds for a segment with a number or code too long to be a year, a size or a model.
func holdsRecordNumber(segment string) bool {
	if len(segment) == 4 && isShortNumber(segment) {
		return true
	}
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		if countDigits(word) >= 5 {
			return true
		}
	}
	return false
}

// isCode holds for a stock code such as "ab-123".
func isCode(segment string) bool {
	return countDigits(segment) >= 3 && 3*countDigits(segment) >= len(segment) && !isYear(segment)
}

// startsWithNumber holds for "12-enamel-kettle".
func startsWithNumber(segment string) bool {
	number, _, found := strings.Cut(segment, "-")
	return found && isShortNumber(number)
}

// hasCode holds, given "p", for "enamel-kettle-p-123", "enamel-kettle-p12345" and "p-12345-enamel-kettle".
func hasCode(segment, letter string) bool {
	if rest, found := strings.CutPrefix(segment, letter+"-"); found && len(rest) >= 4 && isNumber(rest[:4]) {
		return true
	}
	name := strings.TrimRightFunc(segment, isDigit)
	digits := len(segment) - len(name)
	return digits > 0 && strings.HasSuffix(name, "-"+letter+"-") || digits >= 5 && strings.HasSuffix(name, "-"+letter)
}

// isLocale holds for "de", "en-gb" and "zh_cn".
func isLocale(segment string) bool {
	shaped := len(segment) == 2 || len(segment) == 5 && (segment[2] == '-' || segment[2] == '_')
	return shaped && countDigits(segment) == 0
}

// dateLength counts the leading segments that spell a date: 2026/05, 2026/may/08, 2026-05-08 or 20260508.
func dateLength(segments []string) int {
	first := segments[0]
	isPart := func(i int) bool { return i < len(segments) && len(segments[i]) <= 2 && isNumber(segments[i]) }
	switch {
	case len(first) == len("2026-05-08") && isDashedDate(first),
		len(first) == len("20260508") && isDashedDate(first[:4]+"-"+first[4:6]+"-"+first[6:]) && len(segments) > 1:
		return 1
	case !isYear(first):
		return 0
	case len(segments) == 1:
		return 1
	case !isPart(1) && !months[segments[1]]:
		return 0
	case isPart(2):
		return 3
	}
	return 2
}

func isDate(segments []string) bool { return dateLength(segments) == len(segments) }

// startsWithDate holds for "2026-05-08-river-levels-rise".
func startsWithDate(segment string) bool { return len(segment) > 11 && isDashedDate(segment[:10]) }

func isDashedDate(text string) bool {
	return isYear(text[:4]) && text[4] == '-' && text[7] == '-' && countDigits(text) == 8 && text[5:7] <= "12" && text[8:] <= "31"
}
