package page

import (
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestPrices(t *testing.T) {
	for text, want := range map[string][]string{
		"Now $1,349.50, was $1,500":        {"$1,349.50", "$1,500"},
		"19,99 € 24,99 €":                  {"19,99 €", "24,99 €"},
		"2 €5":                             {"€5"},
		"PriceCHF 7.95":                    {"CHF 7.95"},
		"1 299,- Kč":                       {"1 299,- Kč"},
		"10 000 Ft":                        {"10 000 Ft"},
		"49 złDodaj":                       {"49 zł"},
		"価格１，９８０円（税込）":                     {"１，９８０円"},
		"Rs. 599 or 352,00 р.":             {"Rs. 599", "352,00 р."},
		"$20 M L XL":                       {"$20"},
		"Cart $0.00 and 0,00 €":            nil,
		"$5 million, €3bn, £2m":            nil,
		"12 ft by 2026 Europe":             nil,
		"Euro 2028, EOS R5, TRY 30 DAYS":   nil,
		"Euro 24,50 or R499":               {"Euro 24,50", "R499"},
		"© 2026\nUSD $\n30 days to return": nil,
		"Now\n$\n24\nor\n22\n€":            {"$\n24", "22\n€"},
		"COP29 and PHP 8":                  nil,
		"$24.50 + $5 shipping":             {"$24.50"},
		"1 299,-\n3.- Pagar\n10.-12. Mai":  {"1 299,-"},
		"Free returns\n$24":                {"$24"},
		"Delivery\n£3.95":                  nil,
		"Gratis Versand\nab 50 €":          nil,
		"on orders over\n$50":              nil,
		"Save $5 $19.99":                   {"$19.99"},
		"24,50 € Gratis Versand ab 50 €":   {"24,50 €"},
	} {
		if got := slices.Collect(Prices(text)); !slices.Equal(got, want) {
			t.Errorf("Prices(%q) = %q, want %q", text, got, want)
		}
	}
}

func TestWhichSumsArePrices(t *testing.T) {
	const prices = `S/ 45|S/. 45.50|B/. 12|Q 45.50|L 1,250.00|Gs. 150.000|Bs. 45,50|45,50 KM|2 500 DA|45,500 DT|15 000 F CFA|990 Lekë
		4 500 դր.|රු. 450|45 د.ت.|PHP 1,250|ab 24,50 € zzgl. Versand|$24.50 Free shipping|Free shipping $24.50|Price incl. delivery: $24
		Plans start at $9 a month.|This teapot costs $24 in our shop.|Teapot with a steel lid $24|Blue teapot $24 Add to cart
		Schon ab 9 € pro Monat nutzen|From $24.50 with free delivery|3,980円（税込）送料無料
		Sofort lieferbar 7,95 €|Ships tomorrow $24|$24.50, discount of 20%`
	const others = `1,50 L|2,700 K|120.000 KM|Q3 2026|E 300|S. 1.200|L 120.50 cm|TOP 100|20 den|Le 12.05.2026|E27 806 lm|S/4HANA|12B/007
		A nurse takes home $2,800 a month in this town|Shipping fee $5|Returns cost £2|Tell a friend, earn $20
		Free delivery when you spend £40|Orders of $40+ ship free|Versandkostenfrei ab 39,90 €|Ab 40 € versandkostenfrei
		Livraison offerte dès 40 €|Envío gratis a partir de 40 €|Frete grátis acima de R$ 199|Gratis verzending vanaf €40,-
		Darmowa dostawa od 199 zł|Бесплатная доставка от 3000 ₽|5,000円以上で送料無料|满99元包邮|500 TL ve üzeri kargo bedava
		Delivery: £3.95|Gifts under $20|$10 off|10 € Rabatt|The school collected £4,000 for a new roof|Landlord fined £5,000
		Der Verein erhält 20.000 Euro für sein Dach|La ville verse 20 000 € aux riverains|Town Gets $40,000 For New Park
		Rents rose to £1,200 a month last year.|The fare goes to £2.80 in May.|市は住民に5,000円を配ると発表した。|R$ 3 milhões`
	for list, want := range map[string]int{prices: 1, others: 0} {
		for _, text := range strings.FieldsFunc(list, func(r rune) bool { return r == '|' || r == '\n' || r == '\t' }) {
			if got := slices.Collect(Prices(text)); len(got) != want {
				t.Errorf("Prices(%q) = %q, want %d", text, got, want)
			}
		}
	}
}

func TestAShortSignCountsInItsOwnRegion(t *testing.T) {
	for _, c := range []struct {
		lang, host, text string
		want             int
	}{
		{"es-GT", "a.test", "Q125", 1},
		{"es", "a.gt", "Q125", 1},
		{"es", "a.test", "Q125", 0},
		{"es-GT", "a.test", "Q3", 0},
		{"ro-MD", "a.test", "250 L", 1},
		{"ro-MD", "a.test", "1,5 L", 0},
	} {
		p := &Page{Lang: c.lang, served: &url.URL{Host: c.host}}
		if got := slices.Collect(p.PricesIn(c.text)); len(got) != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
