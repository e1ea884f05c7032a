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
				next := value.Item
				if next != nil && !seen[next] {
					seen[next] = true
					found = append(found, next)
					queue = append(queue, next)
				}
			}
		}
	}
	return found
}

// Price is what an offer asks.
type Price struct {
	Amount   float64 // zero when Written cannot be read, or can be read in two ways
	Written  string  // the amount as the page gives it
	Currency string  // in upper case
	Repaired bool    // it is from a JSON-LD block that needed repair
}

// Prices returns an offer's current prices: not list prices, members' prices or delivery charges.
// Prices per unit, and parts of a price, are returned only when there is no other.
func (it *Item) Prices() []Price {
	specifications := first(maxPrices, it.Items("priceSpecification"))
	currency := it.Text("priceCurrency")
	for _, specification := range specifications {
		if currency == "" {
			currency = specification.Text("priceCurrency")
		}
	}

	prices := it.appendPrices(nil, currency, "price", "lowPrice")
	hasOwnPrice := slices.ContainsFunc(prices, func(p Price) bool { return p.Amount > 0 })

	var partial []Price
	for _, specification := range specifications {
		if !specification.isCurrentPrice(hasOwnPrice) {
			continue
		}
		isPerUnit := len(specification.Values("referenceQuantity")) > 0
		isComponent := len(specification.Values("priceComponentType")) > 0
		if isPerUnit || isComponent {
			partial = specification.appendPrices(partial, currency, "price")
		} else {
			prices = specification.appendPrices(prices, currency, "price", "minPrice")
		}
	}

	if len(prices) == 0 {
		return partial
	}
	return prices
}

// appendPrices appends the prices in an item's properties. They are in the item's own currency, if it names one.
func (it *Item) appendPrices(prices []Price, defaultCurrency string, properties ...string) []Price {
	currency := strings.ToUpper(cmp.Or(it.Text("priceCurrency"), defaultCurrency))
	for _, property := range properties {
		for _, value := range first(maxPrices, it.Values(property)) {
			prices = append(prices, Price{Amount: Amount(value.Text), Written: value.Text, Currency: currency, Repaired: value.Repaired})
		}
	}
	return prices
}

// isCurrentPrice reports whether a price specification says what any buyer pays for the product today.
// When the offer has a price of its own, only a sale price adds to that.
func (it *Item) isCurrentPrice(offerHasPrice bool) bool {
	isCharge := it.Is("DeliveryChargeSpecification", "PaymentChargeSpecification")
	isForMembers := len(it.Values("validForMemberTier")) > 0
	if isCharge || isForMembers {
		return false
	}

	priceType := strings.ToLower(localName(it.Text("priceType")))
	if offerHasPrice {
		return priceType == "saleprice"
	}
	return !slices.Contains(otherPriceTypes, priceType)
}

// otherPriceTypes are the types of price that a buyer does not pay.
var otherPriceTypes = []string{"listprice", "strikethroughprice", "msrp", "srp", "invoiceprice", "minimumadvertisedprice"}

// LowestPrice returns the lowest price above zero among offers. Amounts in different currencies
// cannot be compared, so it is the lowest in the first currency that is named. If no amount can be
// read, the result holds only Written: the first text that was given as a price.
func (s Subject) LowestPrice() Price {
	var lowest Price
	inherited := map[*Item]string{} // an aggregate's currency holds for the offers within it
	for _, offer := range first(maxOwnValues, s) {
		for _, within := range offer.Items("offers") {
			inherited[within] = offer.Text("priceCurrency")
		}
		for _, price := range offer.Prices() {
			if price.Currency == "" {
				price.Currency = strings.ToUpper(inherited[offer])
			}
			if price.replaces(lowest) {
				lowest = price
			} else if lowest.Written == "" {
				lowest.Written = price.Written
			}
		}
	}
	return lowest
}

// replaces reports whether a price takes the place of the lowest so far. One with a currency is preferred to one without.
func (p Price) replaces(lowest Price) bool {
	switch {
	case p.Amount == 0:
		return false
	case lowest.Amount == 0:
		return true
	case p.Currency != lowest.Currency:
		return lowest.Currency == ""
	}
	return p.Amount < lowest.Amount
}

// maxPrices bounds the prices, and the specifications, that are read of one offer.
const maxPrices = 8

// first returns at most the first n of a list.
func first[T any](n int, list []T) []T { return list[:min(len(list), n)] }
