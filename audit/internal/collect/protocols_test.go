package collect

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/checks"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// audited is a visit that has been made, with its findings on the whole site.
type audited struct {
	*evidence.Visit
	findings map[string]finding.Finding
}

func auditOf(t *testing.T, visit *evidence.Visit, options fetch.Options) audited {
	t.Helper()
	return judged(visit, visitWith(t, fetch.NewClient(options), Plan{Documents: checks.Documents(visit.Settings)}, visit))
}

func judged(visit *evidence.Visit, replies *reply.Cache) audited {
	a := audited{visit, map[string]finding.Finding{}}
	for _, f := range checks.Run(visit, replies).Findings {
		a.findings[f.Check] = f
	}
	return a
}

// expect judges findings given as "check status", with "=value" where that matters.
func (a audited) expect(t *testing.T, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		id, _, _ := strings.Cut(want, " ")
		f := a.findings[id]
		got := id + " " + string(f.Status)
		if strings.Contains(want, "=") && f.Value != nil {
			got += fmt.Sprint("=", *f.Value)
		}
		if got != want {
			t.Errorf("got %s (%s: %s %s), want %s", got, f.Reason, f.Detail, f.Quote, want)
		}
	}
}

func (a audited) requests(purposes ...evidence.Purpose) (paths []string) {
	for _, f := range a.Fetches {
		for _, hop := range f.Hops {
			if len(purposes) == 0 || slices.Contains(purposes, f.Purpose) {
				paths = append(paths, strings.TrimPrefix(hop.URL, a.Origin))
			}
		}
	}
	return paths
}

// filesAt serves each body at its path.
func filesAt(bodies map[string]string) *http.ServeMux {
	mux := http.NewServeMux()
	for path, body := range bodies {
		if path == "/" {
			path = "/{$}"
		}
		mux.HandleFunc("GET "+path, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) })
	}
	return mux
}

func wordyPage(title, more string) string {
	return "<!doctype html><title>" + title + "</title><main>" + more + "<p>" + strings.Repeat(title+" is what this page is about. ", 12)
}

func TestLinkedDocumentsAreFollowedWithinBounds(t *testing.T) {
	site := filesAt(map[string]string{
		"/":                        wordyPage("Home", `<link rel="ard" href="/.well-known/ard.json"><link rel="ard" href="/catalog.json">`),
		"/robots.txt":              "Agentmap: /gone.json\n",
		"/catalog.json":            `{"entries":[{"type":"application/mcp-server-card+json","url":"/card"}]}`,
		"/.well-known/api-catalog": `{"linkset":[{"service-desc":[{"href":"../api/spec"},{"href":"/api/other"}]}]}`,
		"/api/spec":                "openapi: 3.1.0\ninfo: {title: A, version: 1}\npaths: {/a: {}}\n",
	})
	a := auditOf(t, serve(t, site, "publisher", "wellknown"), loopbackOptions())
	a.expect(t, "mcp.discovery pass", "api.catalog pass", "api.openapi pass", "markdown.negotiation fail", "http.not_found pass")
	if got, want := a.requests(evidence.ForLinked), []string{"/gone.json", "/catalog.json", "/api/spec"}; !slices.Equal(got, want) {
		t.Errorf("followed %q, want %q", got, want)
	}

	maze := filesAt(map[string]string{"/robots.txt": "Agentmap: /1\nAgentmap: /2\nAgentmap: /3\nAgentmap: /4\n"})
	if got := auditOf(t, serve(t, maze, "publisher"), loopbackOptions()).requests(evidence.ForLinked); len(got) != maxLinked {
		t.Errorf("followed %q", got)
	}
}

func TestAStoreUnderEveryCollectorOfAUR(t *testing.T) {
	files := filesAt(map[string]string{
		"/":                        wordyPage("Home", `<a href="/collections/tea">Tea</a><a href="/info/3">Versand &amp; Rückgabe</a>`),
		"/collections/tea":         wordyPage("Tea", `<a href="/products/kettle">Kettle</a>`),
		"/products/kettle":         wordyPage("Kettle", "€24.50"),
		"/info/3":                  wordyPage("Versand", ""),
		"/policies/privacy-policy": wordyPage("Privacy", ""),
	})
	files.Handle("/terms", http.RedirectHandler("/", http.StatusFound))
	visit := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.UserAgent(), "ClaudeBot") && r.URL.Path != "/" {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	}), "ecommerce", "commerce", "access")
	visit.Entry.Pinned, visit.Entry.Pages = true, []string{visit.Entry.Domain + "/products/kettle"}
	a := auditOf(t, visit, loopbackOptions())
	a.expect(t, "listing.reachable pass", "policy.returns pass", "policy.shipping pass", "policy.privacy pass", "policy.terms fail",
		"mcp.storefront fail", "access.browser pass", "access.shopping_agents pass=1", "access.crawlers warn=0.75")
	want := []string{"/info/3", "/policies/privacy-policy", "/policies/terms-of-service", "/terms", "/"}
	if got := a.requests(evidence.ForPolicy); !slices.Equal(got, want) {
		t.Errorf("asked for %q, want %q", got, want)
	}
	if n := len(a.requests()); n < 25 || n > 60 {
		t.Errorf("made %d requests, want 25 to 60", n)
	}
}

func TestGuessesLeaveEnoughOfTheBudgetForProbes(t *testing.T) {
	site := filesAt(map[string]string{"/": wordyPage("Home", ""), "/products/kettle": wordyPage("Kettle", "")})
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/en/") {
			http.NotFound(w, r)
			return
		}
		http.Redirect(w, r, "/en"+r.URL.Path, http.StatusFound)
	})
	visit := serve(t, site, "ecommerce", "wellknown", "commerce", "access")
	visit.Entry.Pinned, visit.Entry.Pages = true, []string{visit.Entry.Domain + "/products/kettle"}
	a := auditOf(t, visit, loopbackOptions())
	if got := a.requests(evidence.ForAccess); len(got) != 18 || a.findings["policy.terms"].Reason != finding.Budget {
		t.Errorf("%d probes were sent, and policy.terms is %+v", len(got), a.findings["policy.terms"])
	}
}

func TestUnknownPathsThatAllLeadToOnePage(t *testing.T) {
	for target, reason := range map[string]finding.Reason{"/": finding.Soft404, "/404": finding.Absent} {
		site := filesAt(map[string]string{"/": wordyPage("Home", ""), "/products/kettle": wordyPage("Kettle", ""), "/legal/terms": wordyPage("Terms", "")})
		site.Handle("/", http.RedirectHandler(target, http.StatusFound))
		site.Handle("/404", http.NotFoundHandler())
		site.Handle("/terms", http.RedirectHandler("/legal/terms", http.StatusFound))
		visit := serve(t, site, "ecommerce", "commerce", "access")
		visit.Entry.Pinned, visit.Entry.Pages = true, []string{visit.Entry.Domain + "/products/kettle"}
		a := auditOf(t, visit, loopbackOptions())
		a.expect(t, "policy.terms pass")
		for _, id := range []string{"llms.present", "mcp.discovery", "ucp.profile", "listing.reachable", "policy.returns"} {
			if f := a.findings[id]; f.Status != finding.Fail || f.Reason != reason {
				t.Errorf("led to %s, %s is %s/%s, want fail/%s", target, id, f.Status, f.Reason, reason)
			}
		}
		if n := len(a.requests()); n > 60 {
			t.Errorf("led to %s, made %d requests", target, n)
		}
	}
}

func TestProbesGoOnlyWhereWeMay(t *testing.T) {
	site := filesAt(map[string]string{"/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: GPTBot\nAllow: /\n", "/": wordyPage("Home", "")})
	a := auditOf(t, serve(t, site, "ecommerce", "wellknown", "commerce", "access"), loopbackOptions())
	a.expect(t, "access.crawlers skip", "policy.terms skip", "mcp.storefront skip")
	if got := a.requests(); !slices.Equal(got, []string{"/robots.txt"}) {
		t.Errorf("asked for %q", got)
	}
}

func TestASiteWithoutHTTPS(t *testing.T) {
	files := filesAt(map[string]string{"/": wordyPage("Home", "")})
	// The server is a proxy that answers for the site itself, and opens no tunnel.
	visit := serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		files.ServeHTTP(w, r)
	}), "ecommerce", "wellknown", "commerce")
	options := loopbackOptions()
	options.Proxy = &url.URL{Scheme: "http", Host: visit.Entry.Key}
	visit.Entry = evidence.Entry{Key: "plain.test", Domain: "http://plain.test"}
	a := auditOf(t, visit, options)
	a.expect(t, "https.enforced fail")
	if knocks := a.All(evidence.ForPlainHTTP); len(knocks) != 1 || knocks[0].URL != "https://plain.test/" {
		t.Errorf("the two collectors made %d knocks, want one at https", len(knocks))
	}
}
