package withheld

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestWhatTheScanWouldRefuseInARowIsTakenOutOfIt(t *testing.T) {
	names := &Names{}
	names.withhold("shop.example")
	names.withhold("xn--bcher-kva.example")
	scanner := names.Scanner(finding.Wave{})

	for _, text := range []string{
		`owned by\nshop.example`,
		`^shop\.example$`,
		`shop\u002eexample`,
		"https://a.example/~dean/go~2fshop.example",
		"ｓｈｏｐ．ｅｘａｍｐｌｅ",
		"shop。example",
		"bu\u0308cher.example",
	} {
		if scanner.forbiddenName(text) == "" {
			t.Errorf("the scan finds no name in %q", text)
		}
		clean := names.Text(text)
		if !strings.Contains(clean, Placeholder) || !utf8.ValidString(clean) || scanner.forbiddenName(clean) != "" {
			t.Errorf("%q became %q", text, clean)
		}
	}

	const harmless = `ｗｉｄｅ。 C:\new /~dean/a%20b`
	if clean := names.Text(harmless); clean != harmless {
		t.Errorf("%q became %q", harmless, clean)
	}
}
