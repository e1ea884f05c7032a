package checks

import (
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/robots"
)

func robotsReply(status int, body string) *evidence.Fetch {
	return served(evidence.ForRobots, origin, "/robots.txt", status, body)
}

// expectAll judges findings against words such as "present:pass", whose checks share a prefix.
func expectAll(t *testing.T, visit *evidence.Visit, prefix, wants string) {
	t.Helper()
	for word := range strings.FieldsSeq(wants) {
		id, want, _ := strings.Cut(word, ":")
		expect(t, visit, prefix+id, want)
	}
}

func TestRobotsChecks(t *testing.T) {
	const asEmpty = " ai_directives:fail/absent=0 agents_allowed:pass=1 no_inherited_block:pass content_signals:fail portable:pass"
	for name, test := range map[string]struct {
		fetch *evidence.Fetch
		wants string
	}{
		"missing": {robotsReply(404, "User-agent: GPTBot\nDisallow: /"), "present:fail/absent" + asEmpty},
		"HTML":    {robotsReply(200, "<!doctype html><pre>\nUser-agent: GPTBot\nDisallow: /\n</pre>"), "present:fail/soft_404" + asEmpty},
		"JSON":    {robotsReply(200, `{"error": "no route"}`), "present:fail/soft_404" + asEmpty},
		"empty":   {robotsReply(200, ""), "present:pass" + asEmpty},
		"refused": {robotsReply(403, ""), "present:skip/refused agents_allowed:skip/refused portable:skip/refused"},
		"cited, not trained on": {robotsReply(200, "User-agent: GPTBot\nDisallow: /\nUser-agent: OAI-SearchBot\nAllow: /\nContent-Signal: ai-train=no"),
			"ai_directives:pass=2 training_named:pass=1 citation_named:pass=1 differentiated:pass citation_only:pass content_signals:pass"},
		"training alone is named": {robotsReply(200, "User-agent: ClaudeBot\nDisallow: /"), "differentiated:fail citation_only:pass citation_named:fail"},
		"both shut out": {robotsReply(200, "User-agent: GPTBot\nUser-agent: PerplexityBot\nUser-agent: Claude-User\nUser-agent: ChatGPT-User\nDisallow: /"),
			"differentiated:fail citation_only:fail agents_allowed:warn=0.5 no_inherited_block:pass"},
		"closed":              {robotsReply(200, "User-agent: *\nDisallow: /"), "agents_allowed:fail=0 no_inherited_block:fail ai_directives:fail"},
		"uncounted bots":      {robotsReply(200, "User-agent: Googlebot\nUser-agent: Bytespider\nDisallow: /"), "ai_directives:fail portable:pass"},
		"a prefix of a token": {robotsReply(200, "User-agent: Applebot\nDisallow: /"), "ai_directives:fail portable:warn/ambiguous"},
		"a rule out of place": {robotsReply(200, "Disallow: /x\nUser-agent: *\nAllow: /"), "portable:warn/rejected"},
		"cut":                 {cut(robotsReply(200, "User-agent: GPTBot\nDisallow: /\n")), "training_named:pass citation_named:skip/too_large"},
		"beyond our limit": {robotsReply(200, "User-agent: *\nDisallow: /\n"+strings.Repeat("#\n", robots.MaxSize/2)),
			"present:pass ai_directives:skip/too_large agents_allowed:fail portable:skip/too_large"},
	} {
		t.Run(name, func(t *testing.T) { expectAll(t, visitOf(finding.Publisher, test.fetch), "robots.", test.wants) })
	}
}

func TestTheOriginsRobotsFileIsTheOneJudged(t *testing.T) {
	other := served(evidence.ForRobots, "https://cdn.test", "/robots.txt", 200, "User-agent: GPTBot\nDisallow: /")
	expect(t, visitOf(finding.Publisher, robotsReply(200, ""), other), "robots.ai_directives", "fail")
}

func TestBotPolicies(t *testing.T) {
	stated := Run(visitOf(finding.Publisher, robotsReply(200, "User-agent: GPTBot\nDisallow: /")), &reply.Cache{}).Bots
	if len(stated) != len(robots.Bots()) {
		t.Fatalf("%d policies for %d bots", len(stated), len(robots.Bots()))
	}
	for _, p := range stated {
		if named := p.Bot == "GPTBot"; *p.Named != named || *p.Allowed == named || named && (p.Line != 2 || p.Rule != "Disallow: /") {
			t.Errorf("%+v", p)
		}
	}
	for _, p := range Run(visitOf(finding.Publisher, robotsReply(503, "")), &reply.Cache{}).Bots {
		if p.Named != nil || p.Allowed != nil {
			t.Errorf("%s has a verdict from a file that was not seen", p.Bot)
		}
	}
}
