package page

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Prices counts the prices in the visible text.
func (v *Visible) Prices() int { return count(Prices(v.Text)) }

// MainPrices counts the prices in the main text.
func (v *Visible) MainPrices() int { return count(Prices(v.MainText)) }

// Prices yields each amount above zero that has a currency beside it, with that currency.
// Amounts in millions or billions are left out, since they belong to news stories.
func Prices(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for from := 0; ; {
			offset := strings.IndexFunc(text[from:], unicode.IsDigit)
			if offset < 0 {
				return
			}
			start := from + offset
			amount := span{start: start, end: start + amountLength(text[start:])}
			price := withCurrency(text, from, amount)
			from = price.end

			hasCurrency := price != amount
			if !hasCurrency || isZero(text[amount.start:amount.end]) || hasMagnitude(text[amount.end:]) {
				continue
			}
			if !yield(text[price.start:price.end]) {
				return
			}
		}
	}
}

// withCurrency widens an amount to take in the currency before it or, failing that, the one after it.
// It returns the amount itself when there is neither. The text before from belongs to an earlier amount.
func withCurrency(text string, from int, amount span) span {
	digits := text[amount.start:amount.end]

	before := currencyBefore(text[from:amount.start], digits)
	leading := span{start: amount.start - before, end: amount.end}
	if before > 0 && !joinsPartLines(text, leading) {
		return leading
	}

	after := currencyAfter(text[amount.end:])
	trailing := span{start: amount.start, end: amount.end + after}
	if after == 0 || joinsPartLines(text, trailing) {
		return amount
	}
	// In "2 €5" the sign belongs to the 5.
	belongsToNext := text[amount.end] <= ' ' && startsWithDigit(text[trailing.end:])
	if belongsToNext && !isZero(digits) {
		return amount
	}
	return trailing
}

func isZero(amount string) bool { return strings.Trim(amount, "0., ") == "" }

// joinsPartLines reports whether a span crosses a line break and leaves part of a line out, as a year does with
// the currency menu below it. A real price that is set on several lines has those lines to itself.
func joinsPartLines(text string, s span) bool {
	if !strings.Contains(text[s.start:s.end], "\n") {
		return false
	}
	startsLine := s.start == 0 || text[s.start-1] == '\n'
	endsLine := s.end == len(text) || text[s.end] == '\n'
	return !startsLine || !endsLine
}

// hasMagnitude reports whether what follows an amount multiplies it. A short form counts only
// when it touches the amount, since "$20 M" gives a clothing size.
func hasMagnitude(s string) bool {
	touching := strings.ToLower(firstWord(s))
	if shortMagnitudes[touching] {
		return true
	}
	next := strings.ToLower(firstWord(strings.TrimPrefix(s, " ")))
	return magnitudes[next]
}

func count(prices iter.Seq[string]) (n int) {
	for range prices {
		n++
	}
	return n
}

func startsWithDigit(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return unicode.IsDigit(r)
}

// amountLength measures the digits, and the separators between them, that s starts with.
func amountLength(s string) int {
	for i, r := range s {
		if unicode.IsDigit(r) {
			continue
		}
		isSeparator := strings.ContainsRune(".,'’٫٬", r) && startsWithDigit(s[i+utf8.RuneLen(r):])
		if !isSeparator {
			return i
		}
	}
	return len(s)
}

// currencyBefore returns the length of the currency that s ends with, including the gap between it and the amount, or 0.
func currencyBefore(s, amount string) int {
	rest := strings.TrimRight(s, " \n")
	last, size := utf8.DecodeLastRuneInString(rest)
	if unicode.Is(unicode.Sc, last) {
		return len(s) - len(rest) + size
	}

	rest = strings.TrimSuffix(rest, ".") // as in "Rs. 599"
	gap := len(s) - len(rest)
	word := lastWord(rest)
	if ambiguousCurrencies[word] && !strings.ContainsAny(amount, ".,") {
		return 0
	}
	isRand := word == "R" && gap == 0 && len(amount) >= len("100") // "R499" is a price, and "R5" a model
	if currencyCodes[word] || leadingCurrencies[word] || isRand {
		return gap + len(word)
	}
	return 0
}

// currencyAfter returns the length of the currency that s starts with, including the gap before it, or 0.
func currencyAfter(s string) int {
	if strings.HasPrefix(s, ":-") { // Swedish kronor
		return len(":-")
	}

	rest := s
	for _, noCents := range []string{",-", ".-", ",–", ".–"} {
		rest = strings.TrimPrefix(rest, noCents)
	}
	rest = strings.TrimLeft(rest, " \n")
	gap := len(s) - len(rest)

	first, size := utf8.DecodeRuneInString(rest)
	if unicode.Is(unicode.Sc, first) || strings.ContainsRune("円元원圓", first) {
		return gap + size
	}
	for _, abbreviation := range abbreviations {
		if strings.HasPrefix(rest, abbreviation) {
			return gap + len(abbreviation)
		}
	}
	word := firstWord(rest)
	isForint := word == "Ft" // in lower case it means feet
	if currencyCodes[word] || trailingCurrencies[strings.ToLower(word)] || isForint {
		return gap + len(word)
	}
	return 0
}

// firstWord returns the word that s starts with.
func firstWord(s string) string {
	var previous rune
	for i, r := range s {
		if !unicode.IsLetter(r) || isWordBreak(previous, r) {
			return s[:i]
		}
		previous = r
	}
	return s
}

// lastWord returns the word that s ends with.
func lastWord(s string) string {
	var next rune
	for i := len(s); i > 0; {
		r, size := utf8.DecodeLastRuneInString(s[:i])
		if !unicode.IsLetter(r) || isWordBreak(r, next) {
			return s[i:]
		}
		next = r
		i -= size
	}
	return s
}

// isWordBreak reports whether a capital follows a small letter. The texts of inline elements often touch in this way.
func isWordBreak(before, after rune) bool { return unicode.IsLower(before) && unicode.IsUpper(after) }

var (
	// Codes that are also common words or names, such as ALL, TOP, CUP and PHP, are left out.
	currencyCodes = set(`USD EUR GBP JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN HRK RSD BAM MKD MDL
		UAH RUB BYN KZT UZS GEL AZN TRY ILS NIS AED SAR QAR KWD BHD OMR JOD EGP MAD TND DZD NGN KES GHS TZS UGX ZAR XOF XAF INR PKR
		BDT LKR NPR IDR MYR SGD THB VND KRW HKD TWD NTD BRL MXN ARS CLP COP PEN UYU CRC DOP GTQ`)
	leadingCurrencies = set(`kr Kr Rs RS Rp RM Fr SFr Ksh KSh KShs Tk Php Dhs Euro`)
	// ambiguousCurrencies are names when they stand before a whole number, as in "Euro 2028".
	ambiguousCurrencies = set(`Euro COP RS TRY PEN GEL`)
	trailingCurrencies  = set(`eur euro euros eura eurot euroa eurų evrov евро ευρώ usd dollar dollars dólares pesos reais
		soles francs franken
		kr kronor kroner zł zl kč lei kn din rsd дин ден лв лева грн руб рубль рубля рублей тг тенге сум сом tl lira
		đ vnđ đồng baht บาท rupees ريال درهم جنيه دينار تومان ریال dh dhs fcfa שקל`)
	abbreviations   = []string{"р.", "б.р.", "бел. руб", "ر.س", "د.إ", "ج.م", "د.ك", `ש"ח`, "ש״ח"}
	shortMagnitudes = set(`k m b tn`)
	magnitudes      = set(`million millions billion billions trillion mn bn mio mrd millionen milliarden
		milliards millones miliardi milioni млн млрд`)
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
