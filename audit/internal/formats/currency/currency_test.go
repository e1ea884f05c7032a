package currency

import (
	"slices"
	"testing"
)

func TestDecimals(t *testing.T) {
	for code, want := range map[string]int{"EUR": 2, "CLP": 0, "KWD": 3} {
		if got, known := Decimals(code); got != want || !known {
			t.Errorf("%s has %d decimals, want %d", code, got, want)
		}
	}
	if _, known := Decimals("€"); known {
		t.Error("a symbol was taken for a code")
	}
}

func TestLanguages(t *testing.T) {
	for lang, want := range map[string]string{
		"de": ", DE", "de-CH": ". CH", "de_at": ", AT", "es-MX": ". MX", "EN-za": ", ZA", "zh-Hant-TW": ". TW", "": " ", "{{lang}}": " ",
	} {
		if got := DecimalMark(lang) + " " + Region(lang); got != want {
			t.Errorf("%q has the mark and region %q, want %q", lang, got, want)
		}
	}
}

func TestHomeDecimalMark(t *testing.T) {
	for code, want := range map[string]string{"USD": ".", "MXN": ".", "BRL": ",", "CLP": ",", "EUR": "", "XOF": "", "": ""} {
		if got := HomeDecimalMark(code); got != want {
			t.Errorf("%q has the mark %q, want %q", code, got, want)
		}
	}
}

func TestSigns(t *testing.T) {
	if !slices.Equal(WrittenBefore("S/"), []string{"PE"}) || WrittenAfter("S/") != nil {
		t.Errorf("S/ stands before in %q and after in %q", WrittenBefore("S/"), WrittenAfter("S/"))
	}
	if !slices.Contains(WrittenAfter("F CFA"), "SN") {
		t.Error("a sign with a space is missing")
	}
}
