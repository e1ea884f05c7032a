package checks

import (
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/robots"
	"github.com/sitewave-project/sitewave/internal/safetext"
)

// botPolicies gives what robots.txt says to every listed bot about "/".
func (s *site) botPolicies() []finding.BotPolicy {
	file := robotsOf(s)
	var policies []finding.BotPolicy
	for _, bot := range robots.Bots() {
		policy := finding.BotPolicy{Bot: bot.Token, Class: string(bot.Class)}
		if file.seen.blind == "" {
			stated := file.Check(bot.Token, "/")
			policy.Named, policy.Allowed = &stated.Named, &stated.Allowed
			policy.Line, policy.Rule = stated.Line, safetext.Clip(stated.Rule, detailLimit)
		}
		policies = append(policies, policy)
	}
	return policies
}

// stance is a bot with its verdict on "/".
type stance struct {
	robots.Bot
	robots.Verdict
}

func isNamed(s stance) bool   { return s.Named }
func isShutOut(s stance) bool { return !s.Allowed }

type stances []stance

func countedStances(file *robots.File) stances {
	var counted stances
	for _, bot := range robots.Bots() {
		if bot.Counted {
			counted = append(counted, stance{bot, file.Check(bot.Token, "/")})
		}
	}
	return counted
}

func (all stances) where(holds func(stance) bool) stances {
	return slices.DeleteFunc(slices.Clone(all), func(s stance) bool { return !holds(s) })
}

func (all stances) of(classes ...robots.Class) stances {
	return all.where(func(s stance) bool { return slices.Contains(classes, s.Class) })
}

// treatment words the set of verdicts.
func (all stances) treatment() string {
	switch len(all.where(isShutOut)) {
	case 0:
		return "allowed"
	case len(all):
		return "shut out"
	}
	return "partly shut out"
}

// cite rests a verdict on the line that decided for the first bot.
func (all stances) cite(v verdict) verdict {
	return v.saying("%s (line %d)", v.detail, all[0].Line).quoting(all[0].Rule).asRead()
}

func (all stances) String() string {
	tokens := make([]string, len(all))
	for i, s := range all {
		tokens[i] = s.Token
	}
	return strings.Join(tokens, ", ")
}
