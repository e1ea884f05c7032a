package schemaorg

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
)

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}

// IsGTIN reports whether text is a GTIN-8, -12, -13 or -14 with the right check digit.
func IsGTIN(text string) bool {
	digits := digitsOf(text)
	if strings.ContainsFunc(text, unicode.IsLetter) || !slices.Contains([]int{8, 12, 13, 14}, len(digits)) {
		return false
	}

	// From the right, the digits are weighted 1, 3, 1, 3 and so on.
	sum := 0
	for fromRight := range len(digits) {
		digit := int(digits[len(digits)-1-fromRight] - '0')
		if fromRight%2 == 1 {
			digit *= 3
		}
		sum += digit
	}
	return sum > 0 && sum%10 == 0
}

var availabilities = strings.Fields(`backorder discontinued instock instoreonly limitedavailability madetoorder
	onlineonly outofstock preorder presale reserved soldout`)

// IsAvailability reports whether text names a member of ItemAvailability, however it is spaced.
func IsAvailability(text string) bool {
	return slices.Contains(availabilities, folded(localName(text)))
}

// IsRating reports whether text is a rating above zero, such as "4.6", "4,6" or "4.6/5".
func IsRating(text string) bool {
	number, _, _ := strings.Cut(strings.Replace(text, ",", ".", 1), " ")
	number, _, _ = strings.Cut(number, "/")
	return plainAmount(numeralIn(number)) > 0
}

// isoDate matches a calendar date, with or without a time, in the extended or the basic format.
// Its groups are the year, the extended month and day, the basic month and day, and the time.
var isoDate = regexp.MustCompile(`^(\d{4})(?:-(\d\d)(?:-(\d\d))?|(\d\d)(\d\d))?` +
	`(T(?:[01]\d|2[0-4])(?::?[0-5]\d(?::?(?:[0-5]\d|60)(?:[.,]\d+)?)?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$`)

// IsDate reports whether text is a date or a time by ISO 8601, and one that the calendar has.
func IsDate(text string) bool {
	parts := isoDate.FindStringSubmatch(html.UnescapeString(text)) // some templates escape the plus sign
	if parts == nil {
		return false
	}

	const layout = "20060102"
	date := strings.Join(parts[1:6], "") // the groups of the other format are empty
	hasTime := parts[6] != ""
	if hasTime && len(date) < len(layout) {
		return false
	}
	_, err := time.Parse(layout[:len(date)], date)
	return err == nil
}
