package checks

import "github.com/sitewave-project/sitewave/audit/finding"

var accessChecks []check

func (s *site) scannerBlocked() bool { return false }

func (s *site) treatmentOf(string) finding.Treatment { return "" }
