package checks

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// accessOutcomes maps an agent to two outcomes of [answeredWith]: at the home page, and at a product.
// An agent that is left out has those of "*", or else gets content at both.
type accessOutcomes map[string]string

func visitWithAccess(outcomes accessOutcomes) *evidence.Visit {
	visit := visitOf(finding.Ecommerce, answeredWith("content", evidence.ForHome, "", "/"))
	for _, agent := range accessAgents() {
		pair := cmp.Or(outcomes[agent], outcomes["*"], "content content")
		atHome, atProduct, _ := strings.Cut(pair, " ")
		visit.Fetches = append(visit.Fetches,
			answeredWith(atHome, evidence.ForAccess, agent, "/"),
			answeredWith(atProduct, evidence.ForAccess, agent, "/products/kettle"))
	}
	return visit
}

func TestShoppingAgents(t *testing.T) {
	claude := func(pair string) accessOutcomes { return accessOutcomes{"Claude-User": pair} }
	everyone := func(pair string) accessOutcomes { return accessOutcomes{"*": pair} }
	twoUnknown := accessOutcomes{"Claude-User": "busy timeout", "ChatGPT-User": "block broken", "Perplexity-User": "broken broken"}

	for name, c := range map[string]struct {
		outcomes        accessOutcomes
		agents, browser string
		claude          finding.Treatment
	}{
		"open":                    {nil, "pass=1", "pass", "content"},
		"blocked at the product":  {claude("content block"), "warn/refused=0.75", "pass", "block"},
		"asked to pay":            {claude("pay pay"), "warn/payment_required=0.75", "pass", "block"},
		"a paywall for all":       {everyone("content pay"), "pass=1", "pass", "content"},
		"a 404 for one agent":     {claude("gone gone"), "warn=0.75", "pass", "block"},
		"a 404 for all":           {everyone("content gone"), "pass=1", "pass", "content"},
		"a shell for one agent":   {claude("content shell"), "warn/shell=0.75", "pass", "shell"},
		"a line for one agent":    {claude("line line"), "warn/refused=0.75", "pass", "block"},
		"Markdown for one agent":  {claude("markdown markdown"), "pass=1", "pass", "content"},
		"one agent is sent home":  {claude("content home"), "warn/refused=0.75", "pass", "block"},
		"all are sent home":       {everyone("content home"), "pass=1", "pass", "content"},
		"a shell for all":         {everyone("content shell"), "pass=1", "pass", "shell"},
		"two are unknown":         {twoUnknown, "warn=0.25", "pass", ""},
		"one is unknown":          {claude("timeout timeout"), "warn/partial=0.75", "pass", ""},
		"unknown at one page":     {claude("content broken"), "warn/partial=0.75", "pass", ""},
		"a broken page for all":   {everyone("content broken"), "pass=1", "pass", "content"},
		"all are unknown":         {everyone("robots robots"), "skip/robots", "skip/robots", ""},
		"rate limits are no wall": {everyone("busy busy"), "skip/rate_limited", "skip/rate_limited", ""},
		"a wall for all":          {everyone("challenge challenge"), "fail/challenged=0", "fail/challenged", "challenge"},
		"only Chrome is denied":   {accessOutcomes{evidence.Browser: "content challenge"}, "pass=1", "fail/challenged", "content"},
	} {
		t.Run(name, func(t *testing.T) {
			visit := visitWithAccess(c.outcomes)
			expect(t, visit, "access.shopping_agents", c.agents)
			expect(t, visit, "access.browser", c.browser)

			result := run(t, visit)
			if got := policyOf(t, result.Bots, "Claude-User").Enforced; got != c.claude {
				t.Errorf("Claude-User's treatment is %q, want %q", got, c.claude)
			}
			if result.Site.ScannerBlocked != strings.HasPrefix(c.browser, "fail") {
				t.Errorf("scanner_blocked is %v", result.Site.ScannerBlocked)
			}
		})
	}
}

func TestCrawlersAreJudgedApartFromShoppingAgents(t *testing.T) {
	visit := visitWithAccess(accessOutcomes{"GPTBot": "block block"})
	expect(t, visit, "access.crawlers", "warn/refused=0.75")
	expect(t, visit, "access.shopping_agents", "pass=1")
}

func TestNoAccessCheckPassesBehindAGate(t *testing.T) {
	const gate = `<!doctype html><title>Protected</title><h1>Enter the password to continue</h1>` +
		`<form method="post"><input type="password" name="password"><button>Enter</button></form>`
	visit := visitWithAccess(nil)
	visit.Fetches[0] = homePage(gate)

	expectAll(t, visit, "access.", "no_challenge:skip/gated browser:skip/gated shopping_agents:skip/gated crawlers:skip/gated")
}

func TestAGateForOneAgentIsABlock(t *testing.T) {
	const gate = `<!doctype html><title>Sign in</title><h1>Sign in</h1><form method="post"><input type="password" name="password"></form>`
	for agent, wants := range map[string]string{
		"GPTBot":         "crawlers:warn/gated=0.75 browser:pass",
		evidence.Browser: "crawlers:pass=1 browser:skip/gated",
	} {
		visit := visitWithAccess(nil)
		at := slices.IndexFunc(visit.Fetches, func(fetch *evidence.Fetch) bool { return fetch.Topic == agent })
		visit.Fetches[at] = accessAt(agent, "/", "/login", gate)
		expectAll(t, visit, "access.", wants)
	}
}

func TestNoChallenge(t *testing.T) {
	home := func(outcome string) *evidence.Fetch { return answeredWith(outcome, evidence.ForHome, "", "/") }
	candidate := func(outcome string) *evidence.Fetch { return answeredWith(outcome, evidence.ForCandidate, "", "/a") }
	guess := func(outcome string) *evidence.Fetch {
		return answeredWith(outcome, evidence.ForPolicy, "terms", "/terms")
	}
	asGPTBot := answeredWith("block", evidence.ForAccess, "GPTBot", "/")

	expectEach(t, "access.no_challenge", []verdictCase{
		{"open", "pass", fetches{home("content"), candidate("busy")}},
		{"a page left out of the sample", "warn/challenged", fetches{home("content"), candidate("challenge")}},
		{"refused", "fail/refused", fetches{home("block"), guess("gone")}},
		{"unseen", "skip/timeout", fetches{home("timeout")}},
		{"documents and access requests do not count", "pass", fetches{home("content"), document("/llms.txt", 403, ""), asGPTBot}},
		{"a guess is refused", "pass", fetches{home("content"), guess("block")}},
		{"a guess is challenged", "warn", fetches{home("content"), guess("challenge")}},
	})
}
