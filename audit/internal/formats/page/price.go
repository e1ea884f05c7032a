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
// Millions and billions are news, not prices.
func Prices(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; ; {
			found := strings.IndexFunc(text[at:], unicode.IsDigit)
			if found < 0 {
				return
			}
			start := at + found
			end := start + amountLength(text[start:])
			before, after := currencyBefore(text[at:start], text[start:end]), currencyAfter(text[end:])
			if isTorn(text, start-before, end) {
				before = 0
			}
			if isTorn(text, start, end+after) {
				after = 0
			}
			at = end
			if before > 0 {
				after = 0
			} else if after == 0 {
				continue
			}
			if strings.Trim(text[start:end], "0., ") == "" {
				at += after
				continue
			}
			// "2 €5" is one price, of 5.
			if after > 0 && text[end] <= ' ' && startsWithDigit(text[end+after:]) {
				continue
			}
			at += after
			if !hasMagnitude(text[end:]) && !yield(text[start-before:at]) {
				return
			}
		}
	}
}

// isTorn reports whether a stretch of text joins parts of two lines, as a year does with the currency menu
// below it. A price that is set in blocks has its lines to itself.
func isTorn(text string, start, end int) bool {
	return strings.Contains(text[start:end], "\n") && (start > 0 && text[start-1] != '\n' || end < len(text) && text[end] != '\n')
}

// hasMagnitude reports whether what follows an amount multiplies it. After a space, "M" is a size.
func hasMagnitude(s string) bool {
	return shortMagnitudes[strings.ToLower(firstWord(s))] || magnitudes[strings.ToLower(firstWord(strings.TrimPrefix(s, " ")))]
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
		if !unicode.IsDigit(r) && (!strings.ContainsRune(".,'’٫٬", r) || !startsWithDigit(s[i+utf8.RuneLen(r):])) {
			return i
		}
	}
	return len(s)
}

// currencyBefore measures the currency of an amount, and the gap after it, that s ends with.
func currencyBefore(s, amount string) int {
	rest := strings.TrimRight(s, " \n")
	if r, size := utf8.DecodeLastRuneInString(rest); unicode.Is(unicode.Sc, r) {
		return len(s) - len(rest) + size
	}
	rest = strings.TrimSuffix(rest, ".")
	word := lastWord(rest)
	if namesToo[word] && !strings.ContainsAny(amount, ".,") {
		return 0
	}
	if currencyCodes[word] || leadingCurrencies[word] || word == "R" && rest == s && len(amount) >= len("100") {
		return len(s) - len(rest) + len(word)
	}
	return 0
}

// currencyAfter measures the currency, and the gap before it, that s starts with.
func currencyAfter(s string) int {
	rest := s
	for _, noCents := range []string{",-", ".-", ",–", ".–"} {
		rest = strings.TrimPrefix(rest, noCents)
	}
	if strings.HasPrefix(s, ":-") { // Swedish kronor
		return len(":-")
	}
	rest = strings.TrimLeft(rest, " \n")
	gap := len(s) - len(rest)
	if r, size := utf8.DecodeRuneInString(rest); unicode.Is(unicode.Sc, r) || strings.ContainsRune("円元원圓", r) {
		return gap + size
	}
	for _, abbreviation := range abbreviations {
		if strings.HasPrefix(rest, abbreviation) {
			return gap + len(abbreviation)
		}
	}
	word := firstWord(rest)
	if currencyCodes[word] || trailingCurrencies[strings.ToLower(word)] || word == "Ft" {
		return gap + len(word)
	}
	return 0
}

// firstWord returns the letters that s starts with. Inline elements often touch, so a capital
// after a small letter starts another word.
func firstWord(s string) string {
	var previous rune
	for i, r := range s {
		if !unicode.IsLetter(r) || unicode.IsLower(previous) && unicode.IsUpper(r) {
			return s[:i]
		}
		previous = r
	}
	return s
}

// lastWord is firstWord from the other end.
func lastWord(s string) string {
	var next rune
	for i := len(s); i > 0; {
		r, size := utf8.DecodeLastRuneInString(s[:i])
		if !unicode.IsLetter(r) || unicode.IsLower(r) && unicode.IsUpper(next) {
			return s[i:]
		}
		next, i = r, i-size
	}
	return s
}

var (
	// Codes that are also common words or names, such as ALL, TOP, CUP and PHP, are left out.
	currencyCodes = set(`USD EUR GBP JPY CNY RMB CHF CAD AUD NZD SEK NOK DKK ISK PLN CZK HUF RON BGN HRK RSD BAM MKD MDL
		UAH RUB BYN KZT UZS GEL AZN TRY ILS NIS AED SAR QAR KWD BHD OMR JOD EGP MAD TND DZD NGN KES GHS TZS UGX ZAR XOF XAF INR PKR
		BDT LKR NPR IDR MYR SGD THB VND KRW HKD TWD NTD BRL MXN ARS CLP COP PEN UYU CRC DOP GTQ`)
	leadingCurrencies  = set(`kr Kr Rs RS Rp RM Fr SFr Ksh KSh KShs Tk Php Dhs Euro`)
	namesToo           = set(`Euro COP RS TRY PEN GEL`) // before a plain number, as in "Euro 2028"
	trailingCurrencies = set(`eur euro euros eura eurot euroa eurų evrov евро ευρώ usd dollar dollars dólares pesos reais soles francs franken
		kr kronor kroner zł zl kč lei kn din rsd дин ден лв лева грн руб рубль рубля рублей тг тенге сум сом tl lira
		đ vnđ đồng baht บาท rupees ريال درهم جنيه دينار تومان ریال dh dhs fcfa שקל`)
	abbreviations   = []string{"р.", "б.р.", "бел. руб", "ر.س", "د.إ", "ج.م", "د.ك", `ש"ח`, "ש״ח"}
	shortMagnitudes = set(`k m b tn`)
	magnitudes      = set(`million millions billion billions trillion mn bn mio mrd millionen milliarden milliards millones miliardi milioni млн млрд`)
)

func set(words string) map[string]bool {
	members := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		members[word] = true
	}
	return members
}
