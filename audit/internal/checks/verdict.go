package checks

import (
	"fmt"

	"github.com/sitewave-project/sitewave/audit/finding"
)

// verdict is what a check's function returns. The runner makes a finding of it.
type verdict struct {
	status     finding.Status
	reason     finding.Reason
	value      *float64
	confidence finding.Confidence
	detail     string // our own words alone: datasets publish it
	quote      string // the site's words
	evidence   string
	settled    bool // the rest of a cut body could not have changed it
}

func pass(detail string, args ...any) verdict {
	return verdict{status: finding.Pass, confidence: finding.High, detail: fmt.Sprintf(detail, args...)}
}

func warn(reason finding.Reason, detail string, args ...any) verdict {
	return verdict{status: finding.Warn, reason: reason, confidence: finding.High, detail: fmt.Sprintf(detail, args...)}
}

func fail(reason finding.Reason, detail string, args ...any) verdict {
	return verdict{status: finding.Fail, reason: reason, confidence: finding.High, detail: fmt.Sprintf(detail, args...)}
}

func skip(reason finding.Reason) verdict {
	return verdict{status: finding.Skip, reason: reason, confidence: finding.Low}
}

// byShare passes when all of something is there, warns when some is, and fails when none is.
func byShare(have, of int, detail string, args ...any) verdict {
	switch have {
	case 0:
		return fail(finding.Absent, detail, args...)
	case of:
		return pass(detail, args...)
	}
	return warn("partial", detail, args...)
}

func (v verdict) saying(detail string, args ...any) verdict {
	v.detail = fmt.Sprintf(detail, args...)
	return v
}

func (v verdict) measuring(value float64) verdict {
	v.value = &value
	return v
}

func (v verdict) quoting(text string) verdict {
	v.quote = text
	return v
}

// atMost lowers the confidence: to medium for repaired evidence, to low for hearsay.
func (v verdict) atMost(ceiling finding.Confidence) verdict {
	if v.confidence.AtLeast(ceiling) {
		v.confidence = ceiling
	}
	return v
}

// asRead marks a warn or fail that rests on what was read, not on what was missing from it.
func (v verdict) asRead() verdict {
	v.settled = true
	return v
}

// from names the exchange behind a verdict. Absence from a body that we cut becomes a skip.
func (v verdict) from(seen sight) verdict {
	if last := seen.fetch.Last(); last != nil && v.evidence == "" {
		v.evidence = last.ID
	}
	if !v.status.Seen() || !seen.ok() || !seen.Cut() {
		return v
	}
	if v.status == finding.Pass || v.settled {
		return v.atMost(finding.Medium)
	}
	return skip(finding.TooLarge).saying("not in the part that was read").from(seen)
}
