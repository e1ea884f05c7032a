package page

import (
	"net/url"
	"testing"
)

func TestRedirectTarget(t *testing.T) {
	meta := func(content string) string { return `<meta http-equiv="Refresh" content="` + content + `">` }
	const english = "https://example.test/en/"

	for markup, want := range map[string]string{
		meta("0; url=/en/"):                      english,
		meta("0;URL='/en/'"):                     english,
		meta(" 0.5 , en/"):                       english,
		meta("0 url = https://example.test/en/"): english,
		meta("5; url=/en/"):                      "",
		meta("05; url=/en/"):                     "",
		meta("0"):                                "",
		meta("0; url="):                          "",
		meta("0; url=/#top"):                     "",
		meta("0; url=javascript:go()"):           "",
		"<noscript>" + meta("0; url=/en/"):       "",
	} {
		p, err := Parse([]byte(markup), &url.URL{Scheme: "https", Host: "example.test", Path: "/"})
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		if target := p.RedirectTarget(); target != nil {
			got = target.String()
		}
		if got != want {
			t.Errorf("%s leads to %q, want %q", markup, got, want)
		}
	}
}
