package collect

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// webOf serves origins under example.com, for which httptest has a certificate, through a proxy on loopback.
// Each maps a path to "redirect URL", "hang up" or a body; any other origin cannot be connected to.
func webOf(t *testing.T, origins map[string]map[string]string) *fetch.Client {
	t.Helper()
	answer := func(w http.ResponseWriter, origin, path string) {
		body, ok := origins[origin][path]
		if to, redirects := strings.CutPrefix(body, "redirect "); redirects {
			w.Header().Set("Location", to)
			w.WriteHeader(http.StatusMovedPermanently)
		} else if body == "hang up" || origins[origin] == nil {
			panic(http.ErrAbortHandler)
		} else if !ok {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = io.WriteString(w, body)
	}
	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { answer(w, "https://"+r.Host, r.URL.Path) }))
	t.Cleanup(secure.Close)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodConnect:
			answer(w, "http://"+r.Host, r.URL.Path)
		case origins["https://"+r.URL.Hostname()] == nil:
			w.WriteHeader(http.StatusBadGateway)
		default:
			tunnelTo(t, w, secure.Listener.Addr().String())
		}
	}))
	t.Cleanup(proxy.Close)
	options := loopbackOptions()
	options.Proxy, _ = url.Parse(proxy.URL)
	options.RootCAs, options.AllowPrivate = secure.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs, false
	return fetch.NewClient(options)
}

func tunnelTo(t *testing.T, w http.ResponseWriter, address string) {
	server, err := net.Dial("tcp", address)
	if err != nil {
		t.Error(err)
		return
	}
	defer server.Close()
	client, _, _ := http.NewResponseController(w).Hijack()
	defer client.Close()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() { _, _ = io.Copy(server, client); _ = server.Close() }()
	_, _ = io.Copy(client, server)
}

func TestFindingTheOrigin(t *testing.T) {
	type paths = map[string]string
	type web = map[string]paths
	const bare, www, plain, other = "https://example.com", "https://www.example.com", "http://example.com", "https://shop.example.com"
	up, optOut := paths{"/": "home"}, paths{"/robots.txt": "User-agent: SitewaveBot\nDisallow: /", "/": "home"}
	for name, c := range map[string]struct {
		domain  string
		web     web
		outcome finding.State
		origin  string
	}{
		"https comes first":            {"example.com", web{bare: up, plain: up, www: up}, finding.Audited, bare},
		"http when https is closed":    {"example.com", web{plain: up, www: up}, finding.Audited, plain},
		"www when the bare name is":    {"example.com", web{www: up}, finding.Audited, www},
		"www over http":                {"example.com", web{"http://www.example.com": up}, finding.Audited, "http://www.example.com"},
		"bare when listed with www":    {"www.example.com", web{bare: up}, finding.Audited, bare},
		"no http once https connected": {"example.com", web{bare: {"/robots.txt": "hang up"}, plain: up}, finding.Unreachable, ""},
		"past a redirect to no https":  {"example.com", web{plain: {"/robots.txt": "redirect " + bare + "/robots.txt"}, www: up}, finding.Audited, www},
		"a given origin has no others": {bare, web{plain: up, www: up}, finding.Unreachable, ""},
		"the home page's last origin":  {"example.com", web{bare: {"/": "redirect " + other + "/en/"}, other: {"/en/": "home"}}, finding.Audited, other},
		"an origin that shuts us out":  {"example.com", web{bare: {"/": "redirect " + other}, other: {"/robots.txt": "User-agent: *\nDisallow: /"}}, finding.Audited, other},
		"never a forbidden origin":     {"example.com", web{bare: {"/": "redirect http://localhost/"}}, finding.Audited, bare},
		"opted out":                    {"example.com", web{bare: optOut}, finding.OptedOut, bare},
		"opted out after a redirect":   {"example.com", web{bare: {"/": "redirect " + www}, www: optOut}, finding.OptedOut, www},
		"a reserved name":              {"example.test", web{"https://example.test": up}, finding.Rejected, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			visit := &evidence.Visit{Entry: evidence.Entry{Key: "example.com", Domain: c.domain}, Settings: evidence.Settings{MaxRedirects: 5}}
			visitWith(t, webOf(t, c.web), Plan{}, visit)
			if visit.Outcome != c.outcome || visit.Origin != c.origin {
				t.Errorf("%s at %q, want %s at %q", visit.Outcome, visit.Origin, c.outcome, c.origin)
			}
			if c.outcome == finding.OptedOut && len(visit.All(evidence.ForRobots))+len(visit.All(evidence.ForHome)) != len(visit.Fetches) {
				t.Errorf("%d fetches after an opt-out", len(visit.Fetches))
			}
		})
	}
}
