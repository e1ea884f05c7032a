package schemaorg

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// The ways of writing an amount that have one reading: whole digits in the first group, decimals in the second.
var amountShapes = []*regexp.Regexp{
	regexp.MustCompile(`^(\d*)\.(\d+)$`),
	regexp.MustCompile(`^(\d+)(?:,(\d{1,2}|\d{4,}))?$`),
	regexp.MustCompile(`^(0|\d{4,}),(\d{3})$`),
	regexp.MustCompile(`^(\d{1,3}(?:,\d{2,3})*,\d{3})\.(\d+)$`),
	regexp.MustCompile(`^(\d{1,3}(?:,\d{2,3})+,\d{3}|\d{1,3}(?:\.\d{3}){2,})()$`),
	regexp.MustCompile(`^(\d{1,3}(?:\.\d{3})+),(\d+)$`),
	regexp.MustCompile(`^(\d{1,3}(?:[\pZ'’]\d{3})+)(?:[.,](\d+))?$`),
}

var (
	// amountWithin allows a currency on either side, and the rest of a range after it.
	amountWithin = regexp.MustCompile(`^(?:[^\d-]*\pL\.|[^\d-]*[^\d.-])??(\.?\d(?:[\d.,\pZ'’]*\d)?)(?:\D*|\D*[-–]\D*\d[\d.,\pZ]*\D*)$`)
	exponential  = regexp.MustCompile(`^\d(\.\d+)?[eE]\+?\d$`)
)

// Amount reads a number in markup, or returns 0. A point is a decimal point. Thousands separators and
// a decimal comma are accepted where they leave no doubt, which they do in "1,349".
func Amount(text string) float64 {
	const longest = 64
	if len(text) > longest {
		return 0
	}
	text = html.UnescapeString(text)
	if exponential.MatchString(text) {
		amount, _ := strconv.ParseFloat(text, 64)
		return amount
	}
	within := amountWithin.FindStringSubmatch(text)
	if within == nil {
		return 0
	}
	for _, shape := range amountShapes {
		if parts := shape.FindStringSubmatch(within[1]); parts != nil {
			amount, _ := strconv.ParseFloat("0"+digitsOf(parts[1])+"."+parts[2], 64)
			return amount
		}
	}
	return 0
}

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
	sum := 0
	for i := range digits {
		sum += int(digits[len(digits)-1-i]-'0') * (1 + 2*(i%2))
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
	return Amount(number) > 0
}

// isoDate matches a calendar date, with or without a time, in the extended or the basic format.
var isoDate = regexp.MustCompile(`^(\d{4})(?:-(\d\d)(?:-(\d\d))?|(\d\d)(\d\d))?` +
	`(T(?:[01]\d|2[0-4])(?::?[0-5]\d(?::?(?:[0-5]\d|60)(?:[.,]\d+)?)?)?(?:Z|[+-](?:[01]\d|2[0-3])(?::?[0-5]\d)?)?)?$`)

// IsDate reports whether text is a date or a time by ISO 8601, and one that the calendar has.
func IsDate(text string) bool {
	parts := isoDate.FindStringSubmatch(html.UnescapeString(text)) // some templates escape the plus sign
	if parts == nil {
		return false
	}
	date := parts[1] + parts[2] + parts[3] + parts[4] + parts[5]
	const layout = "20060102"
	_, err := time.Parse(layout[:len(date)], date)
	return err == nil && (parts[6] == "" || len(date) == len(layout))
}
