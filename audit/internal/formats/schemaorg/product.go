package schemaorg

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// WithVariants returns a product with its variants and the group that it is a variant of.
func (s Subject) WithVariants() Subject { return s.closure(s, "hasVariant", "isVariantOf") }

// Offers returns a product's offers, each aggregate followed somewhere by those within it.
func (s Subject) Offers() Subject {
	return slices.DeleteFunc(s.closure(nil, "offers"), func(it *Item) bool { return it.Is("Demand") })
}

// closure appends to found, once each, all that the properties lead to from s.
func (s Subject) closure(found Subject, properties ...string) Subject {
	found = slices.Clone(found)
	seen := map[*Item]bool{}
	for _, it := range s {
		seen[it] = true
	}
	for queue := slices.Clone(s); len(queue) > 0; queue = queue[1:] {
		for _, property := range properties {
			for _, value := range queue[0].Values(property) {
				if next := value.Item; next != nil && !seen[next] {
					seen[next] = true
					found, queue = append(found, next), append(queue, next)
				}
			}
		}
	}
	return found
}

// Price is what an offer asks.
type Price struct {
	Amount   float64 // zero when Written cannot be read, or can be read in two ways
	Written  string
	Currency string
	Repaired bool
}

// Prices returns an offer's current prices: not list prices, members' prices or delivery charges.
func (it *Item) Prices() []Price {
	var prices, perUnit []Price
	specifications := it.Items("priceSpecification")
	currency := it.Text("priceCurrency")
	for _, specification := range specifications {
		currency = cmp.Or(currency, specification.Text("priceCurrency"))
	}
	read := func(from *Item, properties ...string) (prices []Price) {
		for _, property := range properties {
			for _, value := range from.Values(property) {
				prices = append(prices, Price{Amount(value.Text), value.Text, strings.ToUpper(cmp.Or(from.Text("priceCurrency"), currency)), value.Repaired})
			}
		}
		return prices
	}
	prices = read(it, "price", "lowPrice")
	direct := slices.ContainsFunc(prices, func(p Price) bool { return p.Amount > 0 })
	for _, specification := range specifications {
		kind := strings.ToLower(localName(specification.Text("priceType")))
		switch {
		case specification.Is("DeliveryChargeSpecification", "PaymentChargeSpecification"), len(specification.Values("validForMemberTier")) > 0:
		case slices.Contains(otherPriceTypes, kind), direct && kind != "saleprice":
		case len(specification.Values("referenceQuantity")) > 0, len(specification.Values("priceComponentType")) > 0:
			perUnit = append(perUnit, read(specification, "price")...)
		default:
			prices = append(prices, read(specification, "price", "minPrice")...)
		}
	}
	if len(prices) == 0 {
		return perUnit
	}
	return prices
}

var otherPriceTypes = []string{"listprice", "strikethroughprice", "msrp", "srp", "invoiceprice", "minimumadvertisedprice"}

// LowestPrice returns the lowest price above zero among offers. Amounts in different currencies
// cannot be compared, so it is the lowest in the first currency that is named. Without any,
// it has only the first thing that was Written as a price.
func (s Subject) LowestPrice() Price {
	var lowest Price
	inherited := map[*Item]string{} // an aggregate's currency holds for the offers within it
	for _, offer := range s[:min(len(s), mostOffers)] {
		for _, within := range offer.Items("offers") {
			inherited[within] = offer.Text("priceCurrency")
		}
		for _, price := range offer.Prices() {
			price.Currency = cmp.Or(price.Currency, strings.ToUpper(inherited[offer]))
			switch {
			case price.Amount == 0:
				lowest.Written = cmp.Or(lowest.Written, price.Written)
			case lowest.Amount == 0, lowest.Currency == "" && price.Currency != "", price.Currency == lowest.Currency && price.Amount < lowest.Amount:
				lowest = price
			}
		}
	}
	return lowest
}

// mostOffers is twice the variants that the largest shops allow a product.
const mostOffers = 4096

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
	amountWithin = regexp.MustCompile(`^(?:[^\d-]*[^\d.-]|[^\d-]*\pL\.)??(\.?\d(?:[\d.,\pZ'’]*\d)?)(?:\D*|\D*[-–]\D*\d[\d.,\pZ]*\D*)$`)
	exponential  = regexp.MustCompile(`^\d(\.\d+)?[eE]\+?\d$`)
)

// Amount reads a number in markup, or returns 0. A point is a decimal point. Thousands separators and
// a decimal comma are accepted where they leave no doubt, which they do in "1,349".
func Amount(text string) float64 {
	const longest = 64
	if len(text) > longest {
		return 0
	}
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
