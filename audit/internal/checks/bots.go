package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// unknownBotPolicies lists every bot, with nothing said of how the site treats it.
func unknownBotPolicies() []finding.BotPolicy {
	var policies []finding.BotPolicy
	for _, bot := range robots.Bots() {
		policies = append(policies, finding.BotPolicy{Bot: bot.Token, Class: string(bot.Class)})
	}
	return policies
}

// botPolicies gives, for every listed bot, what robots.txt says about "/" and how the access requests were treated.
func (view *visitView) botPolicies() []finding.BotPolicy {
	file := robotsOf(view)
	policies := unknownBotPolicies()
	for i := range policies {
		policy := &policies[i]
		policy.Enforced = view.treatmentOf(policy.Bot)
		if file.fetched.obstacle != "" {
			continue
		}

		stated := file.Check(policy.Bot, "/")
		policy.Named = &stated.Named
		policy.Allowed = &stated.Allowed
		policy.Line = stated.Line
		policy.Rule = safetext.Clip(stated.Rule, detailLimit)
	}
	return policies
}
