package checks

import (
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/robots"
)

func policyOf(t *testing.T, policies []finding.BotPolicy, token string) finding.BotPolicy {
	t.Helper()
	at := slices.IndexFunc(policies, func(policy finding.BotPolicy) bool { return policy.Bot == token })
	if at < 0 {
		t.Fatalf("%s has no policy", token)
	}
	return policies[at]
}

// expectUnknownPolicies wants a policy for every listed bot, with nothing stated or enforced.
func expectUnknownPolicies(t *testing.T, policies []finding.BotPolicy) {
	t.Helper()
	for _, bot := range robots.Bots() {
		got := policyOf(t, policies, bot.Token)
		want := finding.BotPolicy{Bot: bot.Token, Class: string(bot.Class)}
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestEveryBotGetsWhatRobotsTxtSaysToIt(t *testing.T) {
	policies := run(t, visitOf(finding.Publisher, robotsReply(200, "User-agent: GPTBot\nDisallow: /"))).Bots

	named := policyOf(t, policies, "GPTBot")
	if !*named.Named || *named.Allowed || named.Line != 2 || named.Rule != "Disallow: /" {
		t.Errorf("got %+v", named)
	}
	for _, bot := range robots.Bots() {
		policy := policyOf(t, policies, bot.Token)
		if bot.Token != "GPTBot" && (*policy.Named || !*policy.Allowed) {
			t.Errorf("%s is named or disallowed", bot.Token)
		}
	}
}

func TestARobotsTxtThatWasNotSeenStatesNoPolicy(t *testing.T) {
	expectUnknownPolicies(t, run(t, visitOf(finding.Publisher, robotsReply(503, ""))).Bots)
}
