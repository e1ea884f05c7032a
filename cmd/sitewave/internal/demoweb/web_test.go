package demoweb

import (
	"crypto/tls"
	"encoding/json"
	"io"
	"net/http"
	"net/url"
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
	for _, c := range []struct {
		url, agent string
		status     int // 0 for no reply
		holds      string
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
	} {
		request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, c.url, nil)
		request.Header.Set("User-Agent", c.agent)
		status, body := 0, []byte(nil)
		if reply, err := client.Do(request); err == nil {
			status = reply.StatusCode
			body, _ = io.ReadAll(reply.Body)
			reply.Body.Close()
		}
		if status != c.status || !strings.Contains(string(body), c.holds) {
			t.Errorf("%s as %q: got %d %.80q, want %d with %q", c.url, c.agent, status, body, c.status, c.holds)
		}
	}
}

func TestJSONLDIsBrokenOnlyOnPurpose(t *testing.T) {
	for _, selling := range []trait{0, sells} {
		for _, s := range append(publishers(), stores()...) {
			s.traits |= selling
			for _, path := range append([]string{"/"}, s.items()...) {
				p, _ := s.page(path)
				_, rest, found := strings.Cut(s.render(p), `ld+json">`)
				block, _, _ := strings.Cut(rest, "</script>")
				if found && json.Valid([]byte(block)) == s.has(sloppyJSONLD) {
					t.Errorf("%s: %s", s.url(path), block)
				}
			}
		}
	}
}
