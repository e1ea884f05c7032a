package demoweb

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
)

func TestWebAnswersThroughItsProxy(t *testing.T) {
	web, err := Start()
	if err != nil {
		t.Fatal(err)
	}
	defer web.Close()
	proxy, err := url.Parse(web.Proxy)
	if err != nil {
		t.Fatal(err)
	}
	client := &http.Client{Transport: &http.Transport{Proxy: http.ProxyURL(proxy), TLSClientConfig: &tls.Config{RootCAs: web.RootCAs()}}}

	tests := []struct {
		url      string
		agent    string
		status   int // 0 for no reply
		contains string
	}{
		{"https://daily-meridian.example/", "", 200, "<h1>Daily meridian</h1>"},
		{"http://meridian-online.example/robots.txt", "", 200, "Sitemap: https://daily-meridian.example/"},
		{"https://daily-meridian.example/llms.txt", "", 404, "Not Found"},
		{"https://metro-bulletin.example/", "", 403, "Just a moment"},
		{"https://world-digest.example/", "GPTBot/1.4", 403, "Forbidden"},
		{"https://world-digest.example/", "Claude-User/1.0", 200, "World digest"},
		{"https://kettle-works.example" + products[0], "", 200, `"@type":"Product"`},
		{"https://prairie-tribune.example/", "", 0, ""},
		{"http://prairie-tribune.example/", "", 0, ""},
		{"https://unlisted.example/", "", 0, ""},
	}
	for _, test := range tests {
		status, body := get(t, client, test.url, test.agent)
		if status != test.status || !strings.Contains(body, test.contains) {
			t.Errorf("%s as %q: got %d %.80q, want %d with %q", test.url, test.agent, status, body, test.status, test.contains)
		}
	}
}

// get requests an address. The status is 0 if there was no reply.
func get(t *testing.T, client *http.Client, address, agent string) (status int, body string) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, address, nil)
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("User-Agent", agent)

	reply, err := client.Do(request)
	if err != nil {
		return 0, ""
	}
	defer reply.Body.Close()
	content, err := io.ReadAll(reply.Body)
	if err != nil {
		t.Fatal(err)
	}
	return reply.StatusCode, string(content)
}

func TestItemsHaveJSONLDThatIsBrokenOnlyOnPurpose(t *testing.T) {
	blocks := 0
	for _, s := range slices.Concat(publishers(), stores()) {
		for _, path := range append([]string{"/"}, s.items()...) {
			p, _ := s.page(path)
			_, afterTag, found := strings.Cut(s.render(p), `ld+json">`)

			want := s.has(schema)
			if path == "/" {
				want = s.has(organization)
			}
			if found != want {
				t.Errorf("%s: has JSON-LD is %v, want %v", s.url(path), found, want)
			}
			if !found {
				continue
			}

			blocks++
			block, _, _ := strings.Cut(afterTag, "</script>")
			broken := !json.Valid([]byte(block))
			if broken != s.has(brokenJSONLD) {
				t.Errorf("%s: broken is %v: %s", s.url(path), broken, block)
			}
		}
	}
	if blocks == 0 {
		t.Error("no page has JSON-LD")
	}
}
