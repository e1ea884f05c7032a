package schemaorg

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

func TestAmountsWithoutASetting(t *testing.T) {
	for text, want := range map[string]float64{
		"20": 20, ".5": 0.5, "19,9": 19.9, "0,349": 0.349, "1,349.50": 1349.5, "1.349,50": 1349.5, "1349.500": 1349.5,
		"1\u00a0349,50": 1349.5, "1'349.50": 1349.5, "1.349.000": 1349000, "1,34,900": 134900, "1 349": 1349,
		"$ 19.99": 19.99, "$.99": 0.99, "Rs.599": 599, "S/.45": 45, "19,- €": 19,
		"12 - 40": 12, "1.5e3": 1500, "&#36;19.99": 19.99,
		"1,349": 0, "1.349": 0, "-5": 0, "42 50": 0, "1.2.3": 0, "2 for 5": 0, "NaN": 0, "Inf": 0, "": 0,
	} {
		if got := (Setting{}).amount(Value{Text: text}, ""); got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

func TestAMarkBeforeThreeDigits(t *testing.T) {
	for _, c := range []struct {
		text, currency, lang, shown string
		want                        float64
	}{
		{"2.450 €", "EUR", "it", "", 2450},
		{"2.450", "EUR", "it", "", 0},
		{"2.450", "EUR", "it", "2.450 €", 2450},
		{"2.450", "EUR", "it", "2,45 €", 2.45},
		{"2,450", "EUR", "it", "", 0},
		{"2,450", "EUR", "en-IE", "", 2450},
		{"2,450", "USD", "", "", 2450},
		{"24.500", "USD", "en", "", 24.5},
		{"$2.450", "USD", "en", "", 0},
		{"24.500", "ARS", "en", "", 0},
		{"24.500", "CLP", "en", "", 24500},
		{"3,000", "JPY", "ja", "", 3000},
		{"980.000", "JPY", "ja", "", 0},
		{"150.000", "IDR", "id", "", 150000},
		{"24.500", "KWD", "de", "", 24.5},
		{"24,500", "TND", "fr", "", 24.5},
		{"24 500", "TND", "fr", "", 0},
		{"24.500 DT", "", "fr", "", 0},
	} {
		setting := Setting{Lang: c.lang, Shown: []string{c.shown}}
		if got := setting.amount(Value{Text: c.text}, c.currency); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}

func TestAmountsSurviveAnyUsualWriting(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 200 {
		thousands := 1 + random.IntN(999)
		units := random.IntN(1000)
		cents := random.IntN(100)
		want := float64(thousands*100_000+units*100+cents) / 100
		for _, format := range []string{"%d%03d.%02d", "%d,%03d.%02d", "%d.%03d,%02d €", "%d %03d,%02d", "CHF %d'%03d.%02d"} {
			text := fmt.Sprintf(format, thousands, units, cents)
			if got := (Setting{}).amount(Value{Text: text}, ""); got != want {
				t.Fatalf("%q is %v", text, got)
			}
		}
	}
}
