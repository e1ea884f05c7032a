package page

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/internal/formats/currency"
)

// Prices yields each price in a text, with its currency. A sum is no price if the words around it
// make it a threshold, a delivery charge, a discount or a part of a story.
func Prices(text string) iter.Seq[string] { return prices(text, nil) }

// PricesIn is like [Prices] for some of the page's text. It also knows the short currency signs
// of the page's own region, by its language and its top-level domain.
func (p *Page) PricesIn(text string) iter.Seq[string] {
	return prices(text, p.regions())
}

// HasPrice reports whether [Prices] finds any in a text.
func HasPrice(text string) bool {
	for range Prices(text) {
		return true
	}
	return false
}

// regions returns where the page may be from.
func (p *Page) regions() []string {
	name := p.served.Hostname()
	topLevel := name[strings.LastIndexByte(name, '.')+1:]
	return []string{currency.Region(p.Lang), strings.ToUpper(topLevel)}
}

func prices(text string, regions []string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for sum := range sums(text, regions) {
			if sentenceAround(text, sum).statesPrice() && !yield(text[sum.start:sum.end]) {
				return
			}
		}
	}
}

// sentence is a sum with the rest of its sentence or line.
type sentence struct {
	before, sum, after      string
	wordsBefore, wordsAfter wordRun
	hasFullStop             bool
	lineAbove               string // "" unless the sentence opens its line
}

// sentenceAround returns the sentence that holds a sum, as far as it can bear on the sum.
func sentenceAround(text string, sum span) sentence {
	const reach = 160 // bytes
	s := sentence{
		before: text[max(0, sum.start-reach):sum.start],
		sum:    text[sum.start:sum.end],
		after:  text[sum.end:min(len(text), sum.end+reach)],
	}
	for i := len(s.before) - 1; i >= 0; i-- {
		if size := sentenceEndAt(s.before, i); size > 0 {
			if s.before[i] == '\n' {
				s.lineAbove = s.before[strings.LastIndexByte(s.before[:i], '\n')+1 : i]
			}
			s.before = s.before[i+size:]
			break
		}
	}
	for i := range len(s.after) {
		if sentenceEndAt(s.after, i) > 0 {
			s.hasFullStop = s.after[i] == '.' || strings.HasPrefix(s.after[i:], "。")
			s.after = s.after[:i]
			break
		}
	}
	s.wordsBefore = newWordRun(s.before)
	s.wordsAfter = newWordRun(s.after)
	return s
}

// sentenceEndAt measures the mark that ends a sentence or a line at byte i, or returns 0.
func sentenceEndAt(text string, i int) int {
	switch text[i] {
	case '\n', '|', '!', '?':
		return 1
	case '.':
		// After an abbreviation, as in "incl. VAT", the sentence goes on.
		const longestAbbreviation = 4
		isAbbreviation := utf8.RuneCountInString(lastWord(text[:i])) <= longestAbbreviation
		rest := text[i+1:]
		if rest == "" || rest[0] == '\n' || (rest[0] == ' ' && !isAbbreviation) {
			return 1
		}
	}
	if strings.HasPrefix(text[i:], "。") {
		return len("。")
	}
	return 0
}

func (s sentence) statesPrice() bool {
	if s.endsDeliveryNotice() {
		return false
	}
	if s.wordsBefore.count+s.wordsAfter.count == 0 {
		return true
	}
	return !s.isThreshold() && !s.isDeliveryCharge() && !s.isDiscount() && !s.isStory()
}

// endsDeliveryNotice reports whether the line above makes the sum a threshold or a delivery charge,
// as "Free delivery" does over "from $50".
func (s sentence) endsDeliveryNotice() bool {
	const longestLabel = 6 // words
	if s.lineAbove == "" || s.wordsAfter.count > 0 || s.wordsBefore.count > 3 {
		return false
	}
	label := newWordRun(s.lineAbove)
	switch {
	case label.count > longestLabel:
		return false
	case s.wordsBefore.count > 0:
		return s.wordsBefore.endsWith(fromWords) && !s.hasCents() && label.has(deliveryWords) && label.has(freeWords)
	case label.count == 1:
		return label.has(deliveryWords) && !label.has(freeWords)
	}
	return label.endsWith(boundsBefore) && (label.has(orderWords) || label.has(deliveryWords))
}

// isThreshold reports whether the sum is a bound, as in "free delivery over $75" and "gifts under $20".
func (s sentence) isThreshold() bool {
	if s.wordsBefore.endsWith(boundsBefore) || s.wordsAfter.startsWith(boundsAfter) {
		return true
	}

	// "From $75" and "$75+" are bounds only where the sentence speaks of an order or its delivery.
	isLowerBound := s.wordsBefore.endsWith(fromWords) || strings.HasPrefix(s.after, "+")
	freeDeliveryFollows := s.wordsAfter.has(deliveryWords) && s.wordsAfter.has(freeWords)
	if isLowerBound && (s.wordsBefore.has(deliveryWords) || (freeDeliveryFollows && !s.hasCents())) {
		return true
	}

	speaksOfOrder := s.wordsBefore.has(orderWords) || s.wordsAfter.startsWith(orderWords)
	return speaksOfOrder && (isLowerBound || freeDeliveryFollows || s.wordsBefore.has(deliveryWords))
}

// isDeliveryCharge reports whether the sum is what delivery costs, as in "Delivery: $5" and "+ $5 shipping".
func (s sentence) isDeliveryCharge() bool {
	if startsInLowerCase(s.after) || strings.HasSuffix(strings.TrimSpace(s.before), "+") {
		if s.wordsAfter.startsWith(deliveryWords) && !s.wordsAfter.has(freeWords) {
			return true
		}
	}
	isLabelled := s.wordsBefore.has(freeWords) || s.wordsBefore.has(includedWords) || s.wordsBefore.endsWith(priceWords)
	label := s.wordsBefore.last(1)
	if strings.HasSuffix(strings.TrimSpace(s.before), ":") || s.wordsBefore.endsWith(chargeWords) {
		label = s.wordsBefore.last(4)
	}
	return label.has(deliveryWords) && !isLabelled
}

// isDiscount reports whether the sum is taken off a price, as in "Save $5" and "$5 off".
func (s sentence) isDiscount() bool {
	wordFollows := firstWord(strings.TrimPrefix(s.after, " ")) != ""
	return s.wordsBefore.endsWith(savingWords) || (wordFollows && s.wordsAfter.startsWith(discountWords))
}

// isStory reports whether the sum stands in running prose that does not offer anything for it.
func (s sentence) isStory() bool {
	const shortSentence, longSentence = 4, 12 // in words
	words := s.wordsBefore.count + s.wordsAfter.count
	if words < 2 {
		return false
	}
	isNews := s.wordsBefore.has(newsWords) || s.wordsAfter.has(newsWords)
	if isNews && !s.hasCents() {
		return true
	}

	// A price tag puts capitals or the line's end beside its sum. A sentence runs on through it.
	lowerBefore := startsInLowerCase(lastWord(strings.TrimSpace(s.before)))
	lowerAfter := startsInLowerCase(strings.TrimPrefix(s.after, ","))
	runsThrough := s.wordsBefore.count > 0 && lowerAfter && (lowerBefore || !s.hasCents())
	isHeadline := s.wordsBefore.count >= 2 && s.wordsAfter.count >= 3 && !s.hasCents()
	isWholeSentence := s.hasFullStop && (lowerBefore || words >= longSentence)
	isProse := words >= shortSentence && (runsThrough || isHeadline || isWholeSentence)
	return isProse && (isNews || !s.offers())
}

// offers reports whether the words next to the sum ask it of a buyer, as in "plans start at $9 a month".
func (s sentence) offers() bool {
	const near = 4 // words
	before := s.wordsBefore.last(near)
	after := s.wordsAfter.first(near)
	if before.has(priceWords) || before.endsWith(fromWords) {
		return true
	}

	// Terms such as "a month" follow wages and rents as well, which are large or vague.
	hasTerms := after.has(termsWords) || strings.HasPrefix(s.after, "/")
	isLarge := len(s.lastGroup()) == len("000")
	if hasTerms && !isLarge && !before.endsWith(vagueWords) {
		return true
	}
	return s.wordsBefore.has(buyingWords) || s.wordsAfter.has(buyingWords)
}

// hasCents reports whether the sum has two decimals, and is not round.
func (s sentence) hasCents() bool {
	cents := s.lastGroup()
	return len(cents) == 2 && cents != "00"
}

// lastGroup returns the digits after the sum's last separator, or "" if it has none.
func (s sentence) lastGroup() string {
	digits := strings.TrimFunc(s.sum, func(r rune) bool { return !unicode.IsDigit(r) })
	if mark := strings.LastIndexAny(digits, "., "); mark >= 0 {
		return digits[mark+1:]
	}
	return ""
}

// startsInLowerCase reports whether the first character, after a space, is a small letter.
func startsInLowerCase(s string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(s, " "))
	return unicode.IsLower(first)
}
