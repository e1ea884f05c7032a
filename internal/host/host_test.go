package host

import (
	"math/rand/v2"
	"net/url"
	"strings"
	"testing"
)

func TestASCII(t *testing.T) {
	for name, want := range map[string]string{
		"Example.COM":       "example.com",
		"München.example":   "xn--mnchen-3ya.example",
		"straße.example":    "xn--strae-oqa.example",
		"a_b.münchen.test":  "a_b.xn--mnchen-3ya.test",
		"ｅｘａｍｐｌｅ。com":       "example.com",
		"a／b.example":       "a／b.example",
		"Ü.example：8080":    "ü.example：8080",
		"r3--cache.example": "r3--cache.example",
	} {
		if got := ASCII(name); got != want {
			t.Errorf("ASCII(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestParse(t *testing.T) {
	const refused = ""
	for text, wantKey := range map[string]string{
		"WWW.Example.com.":                     "example.com",
		"www.www.example.com":                  "example.com",
		"www.com":                              "www.com",
		"www.münchen.example:0443":             "xn--mnchen-3ya.example:443",
		"localhost":                            "localhost",
		"intranet:8080":                        "intranet:8080",
		"127.0.0.1:81":                         "127.0.0.1:81",
		"[0:0::1]:81":                          "[::1]:81",
		"":                                     refused,
		"intranet":                             refused,
		"3.5":                                  refused,
		"e.g":                                  refused,
		"a..example":                           refused,
		"a b.example":                          refused,
		"example.com:0":                        refused,
		"example.com:65536":                    refused,
		"[127.0.0.1]":                          refused,
		"[fe80::1%eth0]":                       refused,
		strings.Repeat("a", 64) + ".example":   refused,
		strings.Repeat("ab.", 90) + "example":  refused,
		strings.Repeat("ü", 9999) + ".example": refused,
	} {
		parsed, ok := Parse(text)
		if ok != (wantKey != refused) || ok && parsed.Key() != wantKey {
			t.Errorf("Parse(%.40q) gives %q, %t; want %q", text, parsed.Key(), ok, wantKey)
		}
	}
}

func TestEverySpellingOfAHostHasOneKey(t *testing.T) {
	draw := rand.New(rand.NewPCG(1, 2))
	labels := []string{"news", "münchen", "a_b", "日本語", "x-1", "пример"}
	for range 500 {
		name := labels[draw.IntN(len(labels))] + "." + labels[draw.IntN(len(labels))] + ".example"
		plain, ok := Parse(name)
		if !ok || Unicode(plain.Key()) != name {
			t.Fatalf("%s has the key %q, %t", name, plain.Key(), ok)
		}
		for _, spelling := range []string{strings.ToUpper(name), name + ".", "www." + name, plain.Key()} {
			if other, _ := Parse(spelling); other.Key() != plain.Key() {
				t.Fatalf("%s has the key %q, and %s has %q", spelling, other.Key(), name, plain.Key())
			}
		}
	}
}

func TestRegistrable(t *testing.T) {
	for host, want := range map[string]string{
		"www.Example.co.uk.:8443": "example.co.uk",
		"shop.myshopify.com":      "shop.myshopify.com",
		"www.gov.uk":              "gov.uk",
		"cdn.münchen.de":          "xn--mnchen-3ya.de",
		"localhost:443":           "localhost",
		"127.0.0.1:8080":          "127.0.0.1:8080",
	} {
		if got := Registrable(host); got != want {
			t.Errorf("Registrable(%q) = %q, want %q", host, got, want)
		}
	}
	if SameSite("", "") || SameSite("a.github.io", "b.github.io") || !SameSite("a.example.com", "example.com:81") {
		t.Error("SameSite does not follow the registrable domain")
	}
}

func TestWWWVariant(t *testing.T) {
	for host, want := range map[string]string{
		"example.com:81":  "www.example.com:81",
		"www.example.com": "example.com",
		"127.0.0.1:81":    "",
		"localhost":       "",
	} {
		if got, ok := WWWVariant(host); got != want || ok != (want != "") {
			t.Errorf("WWWVariant(%q) = %q, %t; want %q", host, got, ok, want)
		}
	}
}

func TestOrigin(t *testing.T) {
	for address, want := range map[string]string{
		"https://user@München.example.:443/a?b": "https://xn--mnchen-3ya.example",
		"http://example.com:443":                "http://example.com:443",
		"http://[::1]:80/":                      "http://[::1]",
	} {
		u, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		if got := Origin(u); got != want {
			t.Errorf("Origin(%s) = %s, want %s", address, got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	if !Equal("Example.com:443", "example.com") || Equal("example.com:81", "example.com") || Equal("www.example.com", "example.com") {
		t.Error("Equal should ignore case and default ports, and nothing else")
	}
}
