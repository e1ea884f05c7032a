package collect

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestLinkedDocumentsAreFollowedWithinBounds(t *testing.T) {
	site := filesAt(map[string]string{
		"/":                        wordyPage("Home", `<link rel="ard" href="/.well-known/ard.json"><link rel="ard" href="/catalog.json">`),
		"/robots.txt":              "Agentmap: /gone.json\n",
		"/catalog.json":            `{"entries":[{"type":"application/mcp-server-card+json","url":"/card"}]}`,
		"/.well-known/api-catalog": `{"linkset":[{"service-desc":[{"href":"../api/spec"},{"href":"/api/other"}]}]}`,
		"/api/spec":                "openapi: 3.1.0\ninfo: {title: A, version: 1}\npaths: {/a: {}}\n",
	})
	a := auditOf(t, serve(t, site, finding.Publisher, finding.WellKnown), loopbackOptions())
	a.expect(t, "mcp.discovery pass", "api.catalog pass", "api.openapi pass", "markdown.negotiation fail", "http.not_found pass")
	if got, want := a.requests(evidence.ForLinked), []string{"/gone.json", "/catalog.json", "/api/spec"}; !slices.Equal(got, want) {
		t.Errorf("followed %q, want %q", got, want)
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
	}), finding.Ecommerce, finding.Commerce, finding.Access)
	pin(visit, "/products/kettle")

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

func TestGuessesLeaveEnoughOfTheBudgetForAccessRequests(t *testing.T) {
	site := filesAt(map[string]string{"/": wordyPage("Home", ""), "/products/kettle": wordyPage("Kettle", "")})
	// Every unknown path is redirected once, so each guess costs two requests.
	site.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, "/en/") {
			http.NotFound(w, r)
			return
		}
		http.Redirect(w, r, "/en"+r.URL.Path, http.StatusFound)
	})
	visit := serve(t, site, finding.Ecommerce, finding.WellKnown, finding.Commerce, finding.Access)
	pin(visit, "/products/kettle")

	a := auditOf(t, visit, loopbackOptions())
	if got := a.requests(evidence.ForAccess); len(got) != 18 || a.findings["policy.terms"].Reason != finding.Budget {
		t.Errorf("%d access requests were sent, and policy.terms is %+v", len(got), a.findings["policy.terms"])
	}
}

func TestUnknownPathsThatAllLeadToOnePage(t *testing.T) {
	for target, reason := range map[string]finding.Reason{"/": finding.Soft404, "/404": finding.Absent} {
		site := filesAt(map[string]string{
			"/":                wordyPage("Home", ""),
			"/products/kettle": wordyPage("Kettle", ""),
			"/legal/terms":     wordyPage("Terms", ""),
		})
		site.Handle("/", http.RedirectHandler(target, http.StatusFound))
		site.Handle("/404", http.NotFoundHandler())
		site.Handle("/terms", http.RedirectHandler("/legal/terms", http.StatusFound))
		visit := serve(t, site, finding.Ecommerce, finding.Commerce, finding.Access)
		pin(visit, "/products/kettle")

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

func TestEveryCollectorObeysRobotsTxtAsItAppliesToUs(t *testing.T) {
	site := filesAt(map[string]string{
		"/":           wordyPage("Home", ""),
		"/robots.txt": "User-agent: *\nDisallow: /\n\nUser-agent: GPTBot\nAllow: /\n",
	})
	a := auditOf(t, serve(t, site, finding.Ecommerce, finding.WellKnown, finding.Commerce, finding.Access), loopbackOptions())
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
	}), finding.Ecommerce, finding.WellKnown, finding.Commerce)
	options := loopbackOptions()
	options.Proxy = &url.URL{Scheme: "http", Host: visit.Entry.Key}
	visit.Entry = evidence.Entry{Key: "plain.test", Domain: "http://plain.test"}
	a := auditOf(t, visit, options)
	a.expect(t, "https.enforced fail")
	otherScheme := a.All(evidence.ForPlainHTTP)
	if len(otherScheme) != 1 || otherScheme[0].URL != "https://plain.test/" {
		t.Errorf("the two collectors tried the other scheme %d times, want once, over https", len(otherScheme))
	}
}
