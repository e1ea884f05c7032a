package checks

import "github.com/sitewave-project/sitewave/audit/finding"

func (s *site) botPolicies() []finding.BotPolicy { return nil }
