package collect

import (
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// paths maps an origin's paths to "redirect URL", "hang up" or a body. Any other path gets 404.
type paths map[string]string

// origins maps origins under example.com, for which httptest has a certificate, to their paths. No other can be connected to.
type origins map[string]paths

func (o origins) answer(w http.ResponseWriter, origin, path string) {
	body, found := o[origin][path]
	location, isRedirect := strings.CutPrefix(body, "redirect ")

	switch {
	case o[origin] == nil, body == "hang up":
		panic(http.ErrAbortHandler)
	case !found:
		w.WriteHeader(http.StatusNotFound)
	case body == "refuse":
		w.WriteHeader(http.StatusForbidden)
	case isRedirect:
		w.Header().Set("Location", location)
		w.WriteHeader(http.StatusMovedPermanently)
	default:
		_, _ = io.WriteString(w, body)
	}
}

// clientFor returns a client whose only way out is a proxy on loopback that serves the origins.
func clientFor(t *testing.T, web origins) *fetch.Client {
	t.Helper()

	secure := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		web.answer(w, "https://"+r.Host, r.URL.Path)
	}))
	t.Cleanup(secure.Close)

	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method != http.MethodConnect:
			web.answer(w, "http://"+r.Host, r.URL.Path)
		case web["https://"+r.URL.Hostname()] == nil:
			w.WriteHeader(http.StatusBadGateway)
		default:
			tunnelTo(t, w, secure.Listener.Addr().String())
		}
	}))
	t.Cleanup(proxy.Close)

	options := loopbackOptions()
	options.Proxy = &url.URL{Scheme: "http", Host: proxy.Listener.Addr().String()}
	options.RootCAs = secure.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs
	options.AllowPrivate = false
	return fetch.NewClient(options)
}

// tunnelTo answers a CONNECT with a tunnel to an address.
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

	go func() {
		_, _ = io.Copy(server, client)
		_ = server.Close()
	}()
	_, _ = io.Copy(client, server)
}

func TestFindingTheOrigin(t *testing.T) {
	const (
		bare     = "https://example.com"
		www      = "https://www.example.com"
		plain    = "http://example.com"
		plainWWW = "http://www.example.com"
		shop     = "https://shop.example.com"
	)
	const (
		gate    = "https://consent.example.com"
		signIn  = "<title>Sign in</title><form><input type=password></form>"
		refresh = "<meta http-equiv=refresh content='0; url=" + shop + "/en/'>"
	)
	walled := paths{"/": signIn}
	moved := paths{"/": "redirect " + shop, "/robots.txt": "redirect " + shop + "/robots.txt"}
	walledWithRules := paths{"/": signIn, "/robots.txt": "User-agent: *"}
	up := paths{"/": "home"}
	optedOut := paths{"/robots.txt": "User-agent: SitewaveBot\nDisallow: /", "/": "home"}
	closedToAll := paths{"/robots.txt": "User-agent: *\nDisallow: /"}
	hangsUp := paths{"/robots.txt": "hang up"}
	inEnglish := paths{"/en/": "home"}
	toHTTPS := paths{"/robots.txt": "redirect " + bare + "/robots.txt"}
	refusing := paths{"/": "refuse"}
	staying := paths{"/": "redirect " + shop, "/robots.txt": "User-agent: *"}
	homeAt := func(location string) paths { return paths{"/": "redirect " + location} }
	gatedShop := origins{bare: homeAt(shop), shop: homeAt(gate), gate: walled}

	for name, test := range map[string]struct {
		domain string
		web    origins
		state  finding.State
		origin string
	}{
		"https comes first":            {"example.com", origins{bare: up, plain: up, www: up}, finding.Audited, bare},
		"http when https is closed":    {"example.com", origins{plain: up, www: up}, finding.Audited, plain},
		"www when the bare name is":    {"example.com", origins{www: up}, finding.Audited, www},
		"www over http":                {"example.com", origins{plainWWW: up}, finding.Audited, plainWWW},
		"bare when listed with www":    {"www.example.com", origins{bare: up}, finding.Audited, bare},
		"no http once https connected": {"example.com", origins{bare: hangsUp, plain: up}, finding.Unreachable, ""},
		"past a redirect to no https":  {"example.com", origins{plain: toHTTPS, www: up}, finding.Audited, www},
		"any reply, with no better":    {"example.com", origins{plain: toHTTPS}, finding.Audited, plain},
		"a given origin has no others": {bare, origins{plain: up, www: up}, finding.Unreachable, ""},
		"the home page's last origin":  {"example.com", origins{bare: homeAt(shop + "/en/"), shop: inEnglish}, finding.Audited, shop},
		"an origin that shuts us out":  {"example.com", origins{bare: homeAt(shop), shop: closedToAll}, finding.Audited, shop},
		"never a forbidden origin":     {"example.com", origins{bare: homeAt("http://localhost/")}, finding.Audited, bare},
		"by a meta refresh":            {"example.com", origins{bare: {"/": refresh}, shop: inEnglish}, finding.Audited, shop},
		"never a wall's":               {"example.com", origins{bare: homeAt(shop), shop: walled}, finding.Audited, bare},
		"www, though it is walled":     {"example.com", origins{bare: homeAt(www), www: walled}, finding.Audited, www},
		"moved with robots.txt":        {"example.com", origins{bare: moved, shop: walledWithRules}, finding.Audited, shop},
		"not a host that only refuses": {"example.com", origins{bare: staying, shop: refusing}, finding.Audited, bare},
		"one that refuses, if no file": {"example.com", origins{bare: homeAt(shop), shop: refusing}, finding.Audited, shop},
		"before a gate":                {"example.com", gatedShop, finding.Audited, shop},
		"not a gate that opts out":     {"example.com", origins{bare: homeAt(gate), gate: optedOut}, finding.Audited, bare},
		"not a gate that is down":      {"example.com", origins{bare: homeAt(gate)}, finding.Audited, bare},
		"opted out":                    {"example.com", origins{bare: optedOut}, finding.OptedOut, bare},
		"opted out after a redirect":   {"example.com", origins{bare: homeAt(www), www: optedOut}, finding.OptedOut, www},
		"a reserved name":              {"example.test", origins{"https://example.test": up}, finding.Rejected, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			visit := &evidence.Visit{
				Entry:    evidence.Entry{Key: "example.com", Domain: test.domain},
				Settings: evidence.Settings{MaxRedirects: 5},
			}

			visitWith(t, clientFor(t, test.web), Plan{}, visit)

			if visit.Outcome != test.state || visit.Origin != test.origin {
				t.Errorf("%s at %q, want %s at %q", visit.Outcome, visit.Origin, test.state, test.origin)
			}
			forOrigin := len(visit.All(evidence.ForRobots)) + len(visit.All(evidence.ForHome))
			if test.state != finding.Audited && len(visit.Fetches) > forOrigin {
				t.Errorf("%d more fetches for a site that is not audited", len(visit.Fetches)-forOrigin)
			}
		})
	}
}

// failingLookups is a fetcher for which no name has an address.
type failingLookups struct {
	Fetcher
	unanswered bool // the resolver does not even say that there is no such name
	tried      []string
}

func (f *failingLookups) Robots(origin string) fetch.Robots {
	f.tried = append(f.tried, origin)
	return fetch.Robots{Fetch: &evidence.Fetch{Failure: finding.DNS, NoConnection: true, LookupFailed: f.unanswered}}
}

func TestOnlyANameThatDoesNotExistFallsBackToWWW(t *testing.T) {
	for unanswered, want := range map[bool][]string{
		false: {"https://example.com", "https://www.example.com"},
		true:  {"https://example.com"},
	} {
		fetcher := &failingLookups{unanswered: unanswered}
		visit := &evidence.Visit{Entry: evidence.Entry{Key: "example.com", Domain: "example.com"}}

		Plan{}.Site(t.Context(), fetcher, visit, nil)

		if visit.Outcome != finding.Unreachable || !slices.Equal(fetcher.tried, want) {
			t.Errorf("%s after %q, want unreachable after %q", visit.Outcome, fetcher.tried, want)
		}
	}
}

// overloadedFetcher is a fetcher whose own load spoils every request.
type overloadedFetcher struct {
	Fetcher
	tried []string
}

func (f *overloadedFetcher) Robots(origin string) fetch.Robots {
	f.tried = append(f.tried, origin)
	return fetch.Robots{Fetch: &evidence.Fetch{Failure: finding.Overloaded}}
}

func TestOurOwnLoadDoesNotMoveASiteToAnotherOrigin(t *testing.T) {
	fetcher := &overloadedFetcher{}
	visit := &evidence.Visit{Entry: evidence.Entry{Key: "example.com", Domain: "example.com"}}

	Plan{}.Site(t.Context(), fetcher, visit, nil)

	if len(fetcher.tried) != 1 {
		t.Errorf("tried %q", fetcher.tried)
	}
}
