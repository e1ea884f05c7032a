package withheld

import (
	"strings"
	"testing"
)

func TestRedactionKnowsWhereANameEnds(t *testing.T) {
	var r Names
	keys := []string{"shop.example", "xn--mnchen-3ya.example", "127.0.0.1:8080", "my_store.example", "_a.-b.example", "[::1]:81"}
	for _, key := range keys {
		r.withhold(key)
	}
	for _, key := range []string{"blog.shop.example", "shop.example.test", "tea_shop.example"} {
		r.spare(key)
	}
	for text, want := range map[string]string{
		"see shop.example, or (SHOP.example).": "see X, or (X).",
		"https://cdn.shop.example:8443/a":      "https://X/a",
		"?u=https%3A%2F%2Fshop%2Eexample":      "?u=https://X",
		"/m%C3%BCnchen.example":                "/X",
		"?u=shop%252Eexample":                  "?u=X",
		"关于shop.example的说明":                    "关于X的说明",
		"/caf%C3%A9 and 100%":                  "",
		"https://www.My_Store.example/a":       "https://X/a",
		"my_store.example,_a.-b.example":       "X,X",
		"list_shop.example_2026.csv":           "list_X_2026.csv",
		"shop.example_my_store.example":        "X_X",
		"100% of shop%2Eexample":               "100% of X",
		"http://[::1]:81/":                     "http://X/",
		"tea_shop.example store.example":       "",
		"%2Fblog.shop.example":                 "",
		"München.example":                      "X",
		"http://127.0.0.1:8080/":               "http://X/",
		"http://127.0.0.1:80801/":              "",
		"https://workshop.example/":            "",
		"my-shop.example shop.examples":        "",
		"https://www.blog.shop.example/":       "",
		"https://shop.example.test/":           "",
	} {
		want = strings.ReplaceAll(want, "X", Placeholder)
		if want == "" {
			want = text
		}
		if got := r.Text(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
