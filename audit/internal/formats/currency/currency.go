// Package currency says how sums of money are written around the world, by the Unicode CLDR.
package currency

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/text/language"
)

// cldrFile describes its own lines.
//
//go:embed cldr.txt
var cldrFile string

type tables struct {
	decimals      map[string]int      // by ISO 4217 code
	marks         map[string]string   // the decimal mark by language, and by language and region where that differs
	before, after map[string][]string // a sign or code → the regions that write it on that side of an amount
}

var cldr = sync.OnceValue(func() tables {
	t := tables{decimals: map[string]int{}, marks: map[string]string{}, before: map[string][]string{}, after: map[string][]string{}}
	for line := range strings.Lines(cldrFile) {
		fields := strings.Fields(line)
		name := strings.ReplaceAll(fields[1], "_", " ")
		switch fields[0] {
		case "decimals":
			t.decimals[name], _ = strconv.Atoi(fields[2]) // the script writes a digit
		case "mark":
			t.marks[name] = fields[2]
		case "before":
			t.before[name] = fields[2:]
		case "after":
			t.after[name] = fields[2:]
		}
	}
	return t
})

// Decimals returns the number of decimals in a current currency, given by its ISO 4217 code.
func Decimals(code string) (decimals int, known bool) {
	decimals, known = cldr().decimals[code]
	return decimals, known
}

// DecimalMark returns the "." or "," of a language tag such as "de-CH", or "" for an unknown language.
func DecimalMark(lang string) string {
	base, _, region := parse(lang).Raw()
	if mark, ok := cldr().marks[base.String()+"-"+region.String()]; ok {
		return mark
	}
	return cldr().marks[base.String()]
}

// HomeDecimalMark returns the decimal mark in the country that issues a currency, or "" if several do, as for the euro.
func HomeDecimalMark(code string) string {
	_, known := Decimals(code)
	if !known || code == "EUR" || code[0] == 'X' {
		return ""
	}
	country := code[:2] // by ISO 4217's rule
	base, _ := parse("und-" + country).Base()
	return DecimalMark(base.String() + "-" + country)
}

// Region returns the region that a language tag names or, failing that, where most of its speakers live.
// It returns "" for an unknown language.
func Region(lang string) string {
	tag := parse(lang)
	if tag.IsRoot() {
		return ""
	}
	region, _ := tag.Region()
	return region.String()
}

// parse returns as much of a language tag as is well formed.
func parse(lang string) language.Tag {
	const longest = 35 // as RFC 5646 advises
	return language.Make(lang[:min(len(lang), longest)])
}

// WrittenBefore returns the regions that write a sign or code, given without any final point, before an amount.
// Signs that hold one of Unicode's currency symbols are not listed.
func WrittenBefore(sign string) []string { return cldr().before[sign] }

// WrittenAfter is like [WrittenBefore], for a sign that follows the amount.
func WrittenAfter(sign string) []string { return cldr().after[sign] }
