package schemaorg

import (
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sitewave-project/sitewave/audit/internal/formats/currency"
)

// Setting is what the page around the markup tells of its prices. Any of it may be missing.
type Setting struct {
	Lang  string   // the page's language tag
	Shown []string // the product's prices in the visible text
	Today string   // the date, as in 2026-05-08, on which the page was read
}

// amountShapes are the ways of writing an amount. The first group is its whole part, and the second its decimals.
var amountShapes = []*regexp.Regexp{
	regexp.MustCompile(`^(\d*)[.,](\d+)$`),                                        // 1349.50 or 1349,50
	regexp.MustCompile(`^(\d+)()$`),                                               // 1349
	regexp.MustCompile(`^(\d{1,3}(?:,\d{2,3})*,\d{3})\.(\d+)$`),                   // 1,349.50
	regexp.MustCompile(`^(\d{1,3}(?:,\d{2,3})+,\d{3}|\d{1,3}(?:\.\d{3}){2,})()$`), // 1,349,000 or 1.349.000
	regexp.MustCompile(`^(\d{1,3}(?:\.\d{3})+),(\d+)$`),                           // 1.349,50
	regexp.MustCompile(`^(\d{1,3}(?:[\pZ'’]\d{3})+)(?:[.,](\d+))?$`),              // 1 349,50 or 1'349.50
}

var (
	// numeralWithin captures the numeral in a text. It allows a currency on either side, and the rest of a range after it.
	numeralWithin = regexp.MustCompile(`^(?:[^\d-]*[\pL/]\.|[^\d-]*[^\d.-])??(\.?\d(?:[\d.,\pZ'’]*\d)?)(?:\D*|\D*[-–]\D*\d[\d.,\pZ]*\D*)$`)
	exponential   = regexp.MustCompile(`^\d(\.\d+)?[eE]\+?\d$`)
	// twoReadings matches a numeral whose one mark may stand before thousands or before decimals.
	twoReadings = regexp.MustCompile(`^([1-9]\d{0,2})([., ])(\d{3})$`)
)

// numeralIn returns the one numeral in a text, or "".
func numeralIn(text string) string {
	const longest = 64
	if len(text) > longest {
		return ""
	}
	text = html.UnescapeString(text)
	if exponential.MatchString(text) {
		return text
	}
	if within := numeralWithin.FindStringSubmatch(text); within != nil {
		return within[1]
	}
	return ""
}

// plainAmount reads a numeral, and takes a lone point or comma for the decimal mark. It returns 0 if it cannot.
func plainAmount(numeral string) float64 {
	if exponential.MatchString(numeral) {
		amount, _ := strconv.ParseFloat(numeral, 64)
		return amount
	}
	for _, shape := range amountShapes {
		if parts := shape.FindStringSubmatch(numeral); parts != nil {
			return decimal(digitsOf(parts[1]), parts[2])
		}
	}
	return 0
}

// decimal returns the number with these digits before and after its decimal mark.
func decimal(whole, decimals string) float64 {
	amount, _ := strconv.ParseFloat("0"+whole+"."+decimals, 64) // it has only digits and a point
	return amount
}

// amount reads a price in a currency, which may be unknown. It returns 0 if the price cannot be read, or can be read in two ways.
func (s Setting) amount(price Value, code string) float64 {
	numeral := numeralIn(price.Text)
	parts := twoReadings.FindStringSubmatch(numeral)
	if parts == nil {
		return plainAmount(numeral)
	}

	small := decimal(parts[1], parts[3])
	large := decimal(parts[1]+parts[3], "")
	switch s.roleOfMark(price, code, parts[2], parts[3]) {
	case beforeDecimals:
		return small
	case beforeThousands:
		return large
	}

	// The visible price may be written in a way that has one reading.
	others := Setting{Lang: s.Lang}
	showsSmall := others.anyIs(s.Shown, code, small)
	showsLarge := others.anyIs(s.Shown, code, large)
	switch {
	case showsSmall && !showsLarge:
		return small
	case showsLarge && !showsSmall:
		return large
	}
	return 0
}

// anyIs reports whether any of some visible prices is this amount.
func (s Setting) anyIs(shown []string, code string, amount float64) bool {
	return slices.ContainsFunc(shown, func(text string) bool { return s.amount(Value{Text: text, forPeople: true}, code) == amount })
}

// markRole is what a mark before three final digits does.
type markRole int

const (
	eitherRole markRole = iota
	beforeDecimals
	beforeThousands
)

// roleOfMark tells the role of a price's one mark from the currency's decimals and the page's language.
func (s Setting) roleOfMark(price Value, code, mark, lastDigits string) markRole {
	decimals, isKnown := currency.Decimals(code)
	hasSymbol := strings.ContainsFunc(price.Text, func(r rune) bool { return unicode.Is(unicode.Sc, r) })
	pageMark := currency.DecimalMark(s.Lang)
	homeMark := currency.HomeDecimalMark(code)

	switch {
	case decimals >= 3:
		if mark == "." || mark == pageMark {
			return beforeDecimals
		}
		return eitherRole // a space may be where the decimals got an element of their own
	case mark == " ":
		return beforeThousands
	case isKnown && decimals == 0:
		// Programs pad a whole amount with zeros, and they do so after a point.
		mayBePadded := mark == "." && lastDigits == "000" && (homeMark != "," || (pageMark != "," && !price.forPeople))
		if mayBePadded {
			return eitherRole
		}
		return beforeThousands
	case !isKnown && !hasSymbol:
		return eitherRole
	}

	usesPoint := (pageMark == "." || homeMark == ".") && pageMark != "," && homeMark != ","
	isFormatted := price.forPeople || hasSymbol
	switch {
	case mark == "," && usesPoint:
		return beforeThousands
	case mark == "." && isFormatted && (pageMark == "," || homeMark == ","):
		return beforeThousands
	case mark == "." && !isFormatted && usesPoint: // as schema.org asks
		return beforeDecimals
	}
	return eitherRole
}

// Contradicts reports whether the page shows a price at a hundred or a thousand times more or less than its markup,
// as when a template prints cents, and nowhere at the markup's own amount.
func (s Setting) Contradicts(price Price) bool {
	page := Setting{Lang: s.Lang}
	if len(s.Shown) == 0 || page.anyIs(s.Shown, price.Currency, price.Amount) {
		return false
	}
	shown := page.amount(Value{Text: s.Shown[0], forPeople: true}, price.Currency)
	ratio := max(shown, price.Amount) / min(shown, price.Amount)
	isNear := func(factor float64) bool { return ratio > factor-1e-6 && ratio < factor+1e-6 }

	// Cents in an element of their own run on in the visible text, which is then the one that is wrong.
	mayHaveRunOn := shown > price.Amount && isNear(100)
	return (isNear(100) || isNear(1000)) && !mayHaveRunOn
}
