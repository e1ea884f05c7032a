package address

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

var shelf = &url.URL{Scheme: "https", Host: "a.test", Path: "/shop/shelf", RawQuery: "page=2"}

func TestResolveReadsAsABrowser(t *testing.T) {
	for reference, want := range map[string]string{
		"/50%-wool":              "https://a.test/50%25-wool",
		`\tea\pots`:              "https://a.test/tea/pots",
		"/tea\n/pots":            "https://a.test/tea/pots",
		"https:/tea":             "https://a.test/tea",
		"http:b.test":            "http://b.test/",
		"///b.test/tea":          "https://b.test/tea",
		"HTTPS://B.Test:443/Tea": "https://b.test/Tea",
		"//bücher.test":          "https://xn--bcher-kva.test/",
		"2026:review":            "https://a.test/shop/2026:review",
		"%2e%2e/tea?q=green tea": "https://a.test/tea?q=green%20tea",
		"":                       "https://a.test/shop/shelf?page=2",
		"https:// a.test/":       "",
		"https://a.test:99999/":  "",
		"java\nscript:void(0)":   "",
	} {
		got := ""
		if u := Resolve(shelf, reference); u != nil {
			got = u.String()
		}
		if got != want {
			t.Errorf("%q leads to %q, want %q", reference, got, want)
		}
	}
}

func TestBothParsersReadAnOrdinaryReferenceAlike(t *testing.T) {
	pieces := strings.Fields(`https:// http: // / / / a.test b 1 . .. %2e %2F %41 ? = & : @ é \ | [ ' + ;`)
	random := rand.New(rand.NewPCG(5, 6))
	for range 5000 {
		reference := ""
		for range 1 + random.IntN(6) {
			reference += pieces[random.IntN(len(pieces))]
		}
		got := Resolve(shelf, reference)
		if got == nil {
			continue
		}
		want := parseAsBrowser(shelf, reference)
		if want == nil || got.Host != want.Host || got.Path != want.Path || got.RawQuery != want.RawQuery {
			t.Errorf("%q leads to %s, and in a browser to %s", reference, got, want)
		}
	}
}

func BenchmarkResolve(b *testing.B) {
	for name, reference := range map[string]string{"ordinary": "/products/teapot?colour=red", "mended": "/products/50%-wool"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				Resolve(shelf, reference)
			}
		})
	}
}
