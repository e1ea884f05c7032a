package checks

import (
	"maps"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// answeredWith is a fetch that met a named outcome.
func answeredWith(outcome string, purpose evidence.Purpose, topic, path string) *evidence.Fetch {
	switch outcome {
	case "content":
		return served(purpose, topic, path, 200, "<!doctype html><p>"+strings.Repeat("A kettle for the camp fire. ", 20))
	case "shell":
		return served(purpose, topic, path, 200, `<!doctype html><script src="/app.js"></script><div id="root"></div>`)
	case "line":
		return served(purpose, topic, path, 200, "No robots, please.")
	case "markdown":
		return served(purpose, topic, path, 200, "# Kettle\n\n"+strings.Repeat("For the camp fire. ", 20))
	case "home":
		sentHome := answeredWith("content", purpose, topic, "/")
		sentHome.URL += path[1:]
		return sentHome
	case "challenge":
		return served(purpose, topic, path, 403, "", "Cf-Mitigated", "challenge")
	case "timeout", "robots":
		return failed(purpose, topic, path, finding.Reason(outcome))
	}
	return served(purpose, topic, path, map[string]int{"block": 403, "pay": 402, "gone": 404, "busy": 429, "broken": 503}[outcome], "")
}

// probed is a visit at which each agent met its two outcomes, at home and at a product, or else those of "*".
func probed(outcomes map[string]string) *evidence.Visit {
	visit := visitOf(finding.Ecommerce, answeredWith("content", evidence.ForHome, "", "/"))
	for _, agent := range []string{evidence.Browser, "ChatGPT-User", "Claude-User", "Perplexity-User", "meta-externalfetcher"} {
		pair, own := outcomes[agent]
		if !own {
			pair = outcomes["*"]
		}
		home, product, _ := strings.Cut(pair, " ")
		visit.Fetches = append(visit.Fetches, answeredWith(home, evidence.ForAccess, agent, "/"), answeredWith(product, evidence.ForAccess, agent, "/products/kettle"))
	}
	return visit
}

func TestShoppingProbes(t *testing.T) {
	type outcomes = map[string]string
	for name, c := range map[string]struct {
		outcomes        outcomes
		agents, browser string
		claude          finding.Treatment
	}{
		"open":                    {outcomes{}, "pass=1", "pass", "content"},
		"blocked at the product":  {outcomes{"Claude-User": "content block"}, "warn/refused=0.75", "pass", "block"},
		"asked to pay":            {outcomes{"Claude-User": "pay pay"}, "warn/payment_required=0.75", "pass", "block"},
		"a paywall for all":       {outcomes{"*": "content pay"}, "pass=1", "pass", "content"},
		"a 404 for one agent":     {outcomes{"Claude-User": "gone gone"}, "warn=0.75", "pass", "block"},
		"a 404 for all":           {outcomes{"*": "content gone"}, "pass=1", "pass", "content"},
		"a shell for one agent":   {outcomes{"Claude-User": "content shell"}, "warn/shell=0.75", "pass", "shell"},
		"a line for one agent":    {outcomes{"Claude-User": "line line"}, "warn/shell=0.75", "pass", "shell"},
		"Markdown for one agent":  {outcomes{"Claude-User": "markdown markdown"}, "pass=1", "pass", "content"},
		"one agent is sent home":  {outcomes{"Claude-User": "content home"}, "warn/refused=0.75", "pass", "block"},
		"all are sent home":       {outcomes{"*": "content home"}, "pass=1", "pass", "content"},
		"a shell for all":         {outcomes{"*": "content shell"}, "pass=1", "pass", "shell"},
		"one tells nothing":       {outcomes{"Claude-User": "busy timeout", "ChatGPT-User": "block broken", "Perplexity-User": "broken broken"}, "warn=0.5", "pass", ""},
		"none tells anything":     {outcomes{"*": "robots robots"}, "skip/robots", "skip/robots", ""},
		"rate limits are no wall": {outcomes{"*": "busy busy"}, "skip/rate_limited", "skip/rate_limited", ""},
		"walled":                  {outcomes{"*": "challenge challenge"}, "fail/challenged=0", "fail/challenged", "challenge"},
		"only Chrome is stopped":  {outcomes{evidence.Browser: "content challenge"}, "pass=1", "fail/challenged", "content"},
	} {
		t.Run(name, func(t *testing.T) {
			all := outcomes{"*": "content content"}
			maps.Copy(all, c.outcomes)
			visit := probed(all)
			expect(t, visit, "access.shopping_agents", c.agents)
			expect(t, visit, "access.browser", c.browser)
			s := newSite(visit, &reply.Cache{})
			if got := s.treatmentOf("Claude-User"); got != c.claude {
				t.Errorf("Claude-User's treatment is %q, want %q", got, c.claude)
			}
			if got := s.scannerBlocked(); got != strings.HasPrefix(c.browser, "fail") {
				t.Errorf("scanner_blocked is %v", got)
			}
		})
	}
}

func TestNoChallenge(t *testing.T) {
	home := func(outcome string) *evidence.Fetch { return answeredWith(outcome, evidence.ForHome, "", "/") }
	expectEach(t, "access.no_challenge", []verdictCase{
		{"open", "pass", fetches{home("content"), answeredWith("busy", evidence.ForCandidate, "", "/a")}},
		{"a page left out of the sample", "warn/challenged", fetches{home("content"), answeredWith("challenge", evidence.ForCandidate, "", "/a")}},
		{"refused", "fail/refused", fetches{home("block"), answeredWith("gone", evidence.ForPolicy, "terms", "/terms")}},
		{"unseen", "skip/timeout", fetches{home("timeout")}},
		{"documents and probes are not our pages", "pass", fetches{home("content"), document("/llms.txt", 403, ""), answeredWith("block", evidence.ForAccess, "GPTBot", "/")}},
		{"a guess is refused", "pass", fetches{home("content"), answeredWith("block", evidence.ForPolicy, "terms", "/terms")}},
		{"a guess is challenged", "warn", fetches{home("content"), answeredWith("challenge", evidence.ForPolicy, "terms", "/terms")}},
	})
}
