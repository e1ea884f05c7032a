package schemaorg

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/sitewave-project/sitewave/audit/internal/formats/unfilled"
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

// prices returns an offer's current prices: not list prices, members' prices or delivery charges.
// Prices per unit, and parts of a price, are returned only when there is no other.
func (it *Item) prices(setting Setting, inheritedCurrency string) []Price {
	specifications := first(maxPrices, it.Items("priceSpecification"))
	currency := it.Text("priceCurrency")
	for _, specification := range specifications {
		if currency == "" {
			currency = specification.Text("priceCurrency")
		}
	}
	if currency == "" {
		currency = inheritedCurrency
	}

	prices := it.appendPrices(nil, setting, currency, "price", "lowPrice")
	hasOwnPrice := slices.ContainsFunc(prices, func(p Price) bool { return p.Amount > 0 })

	var partial []Price
	for _, specification := range specifications {
		if !specification.isCurrentPrice(hasOwnPrice) {
			continue
		}
		isPerUnit := len(specification.Values("referenceQuantity")) > 0
		isComponent := len(specification.Values("priceComponentType")) > 0
		if isPerUnit || isComponent {
			partial = specification.appendPrices(partial, setting, currency, "price")
		} else {
			prices = specification.appendPrices(prices, setting, currency, "price", "minPrice")
		}
	}

	if len(prices) == 0 {
		return partial
	}
	return prices
}

// appendPrices appends the prices in an item's properties. They are in the item's own currency, if it names one.
func (it *Item) appendPrices(prices []Price, setting Setting, defaultCurrency string, properties ...string) []Price {
	currency := strings.ToUpper(cmp.Or(it.Text("priceCurrency"), defaultCurrency))
	for _, property := range properties {
		for _, value := range first(maxPrices, it.Values(property)) {
			amount := setting.amount(value, currency)
			prices = append(prices, Price{Amount: amount, Written: value.Text, Currency: currency, Repaired: value.Repaired})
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

// LowestPrice returns the lowest price above zero among the current offers. Amounts in different currencies
// cannot be compared, so it is the lowest in the first currency that is named. If no amount can be
// read, the result holds only Written: the first text that was given as a price.
func (s Subject) LowestPrice(setting Setting) Price {
	var lowest Price
	inherited := map[*Item]string{} // an aggregate's currency holds for the offers within it
	for _, offer := range first(maxOwnValues, s).current(setting.Today) {
		for _, within := range offer.Items("offers") {
			inherited[within] = offer.Text("priceCurrency")
		}
		for _, price := range offer.prices(setting, inherited[offer]) {
			if price.replaces(lowest) {
				lowest = price
			} else if lowest.Written == "" {
				lowest.Written = price.Written
			}
		}
	}
	return lowest
}

// current leaves out the offers that have ended, unless no other has a price. Many shops never move priceValidUntil on.
func (s Subject) current(today string) Subject {
	for _, hasEnded := range []func(*Item) bool{(*Item).isDiscontinued, func(offer *Item) bool { return offer.expiredBefore(today) }} {
		rest := slices.DeleteFunc(slices.Clone(s), hasEnded)
		if slices.ContainsFunc(rest, (*Item).statesPrice) {
			s = rest
		}
	}
	return s
}

func (it *Item) isDiscontinued() bool {
	availability := it.Values("availability")
	return len(availability) > 0 && folded(localName(availability[0].Address())) == "discontinued"
}

func (it *Item) expiredBefore(today string) bool {
	until := it.Text("priceValidUntil", "validThrough")
	return IsDate(until) && !unfilled.IsDate(until) && len(until) >= len(time.DateOnly) && until < today
}

func (it *Item) statesPrice() bool {
	return it.Text("price", "lowPrice") != "" || len(it.Values("priceSpecification")) > 0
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
func first[List ~[]T, T any](n int, list List) List { return list[:min(len(list), n)] }
