package address

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// isSeparator reports whether a character stands between the words of a segment.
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

// isShortNumber reports whether text is a number of up to four digits, and no year. It may be a record's id on a small site.
func isShortNumber(text string) bool { return isNumber(text) && len(text) <= 4 && !isYear(text) }

// countWords counts a segment's words, leaving out numbers and conjunctions. Scripts
// that are written without spaces are counted by their usual word length.
func countWords(segment string) (words int) {
	for word := range strings.FieldsFuncSeq(segment, isSeparator) {
		if isNumber(word) || conjunctions[word] {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(word)
		switch {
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

// holdsRecordNumber reports whether a segment has a number or code too long to be a year, a size or a model.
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

// isCode reports whether a segment looks like a stock code such as "ab-123": at least three digits, which make a third of it.
func isCode(segment string) bool {
	digits := countDigits(segment)
	return digits >= 3 && 3*digits >= len(segment) && !isYear(segment)
}

// startsWithNumber reports whether a segment starts with a short id, as "12-enamel-kettle" does.
func startsWithNumber(segment string) bool {
	number, _, found := strings.Cut(segment, "-")
	return found && isShortNumber(number)
}

// hasCode reports whether a segment has a number that is marked by a letter. Given "p", it is true
// of "p-12345-enamel-kettle", "enamel-kettle-p-123" and "enamel-kettle-p12345".
func hasCode(segment, letter string) bool {
	rest, leads := strings.CutPrefix(segment, letter+"-")
	if leads && len(rest) >= 4 && isNumber(rest[:4]) {
		return true
	}

	name := strings.TrimRightFunc(segment, isDigit)
	digits := len(segment) - len(name)
	if digits > 0 && strings.HasSuffix(name, "-"+letter+"-") {
		return true
	}
	return digits >= 5 && strings.HasSuffix(name, "-"+letter)
}

// dateLength counts the leading segments that spell a date: 2026/05, 2026/may/08, 2026-05-08 or 20260508.
// A year counts alone only as the last segment, and eight digits only when something follows them.
func dateLength(segments []string) int {
	first := segments[0]
	isLast := len(segments) == 1
	if isDashedDate(first) || (!isLast && isCompactDate(first)) {
		return 1
	}

	if !isYear(first) {
		return 0
	}
	if isLast {
		return 1
	}
	if month := segments[1]; !isDayOrMonth(month) && !months[month] {
		return 0
	}
	if len(segments) > 2 && isDayOrMonth(segments[2]) {
		return 3
	}
	return 2
}

func isDayOrMonth(text string) bool { return len(text) <= 2 && isNumber(text) }

// isDate reports whether the segments spell a date and nothing more.
func isDate(segments []string) bool { return dateLength(segments) == len(segments) }

// startsWithDate reports whether a segment is a date and then a name, as "2026-05-08-river-levels-rise" is.
func startsWithDate(segment string) bool {
	return len(segment) > len("2026-05-08-") && isDashedDate(segment[:len("2026-05-08")])
}

func isDashedDate(text string) bool {
	if len(text) != len("2026-05-08") || text[4] != '-' || text[7] != '-' {
		return false
	}
	return isCalendarDate(text[:4], text[5:7], text[8:])
}

func isCompactDate(text string) bool {
	return len(text) == len("20260508") && isCalendarDate(text[:4], text[4:6], text[6:])
}

// isCalendarDate takes a month and a day of two characters each.
func isCalendarDate(year, month, day string) bool {
	return isYear(year) && isNumber(month) && month <= "12" && isNumber(day) && day <= "31"
}
