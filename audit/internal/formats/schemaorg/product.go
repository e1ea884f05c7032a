package schemaorg

import (
	"cmp"
	"slices"
	"strings"
)

// WithVariants returns a product with its variants and the group that it is a variant of.
func (s Subject) WithVariants() Subject { return s.closure(s, "hasVariant", "isVariantOf") }

// Offers returns a product's offers, and after them those within its aggregate offers.
func (s Subject) Offers() Subject { return s.closure(nil, "offers") }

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
	specifications := first(mostPrices, it.Items("priceSpecification"))
	currency := it.Text("priceCurrency")
	for _, specification := range specifications {
		currency = cmp.Or(currency, specification.Text("priceCurrency"))
	}
	read := func(from *Item, properties ...string) (prices []Price) {
		for _, property := range properties {
			for _, value := range first(mostPrices, from.Values(property)) {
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
	for _, offer := range first(mostOwn, s) {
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

// mostPrices bounds the prices, and the specifications, that are read of one offer.
const mostPrices = 8

func first[T any](n int, list []T) []T { return list[:min(len(list), n)] }
