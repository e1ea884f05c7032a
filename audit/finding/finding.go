// Package finding is the vocabulary that the rest of Sitewave shares: a site, a
// finding, a check's description, and the [Source] that streams them.
package finding

import "encoding/json"

// Status is a check's verdict. The zero value is no verdict and earns nothing.
type Status string

// The statuses. Fail means that we looked and it is not there; Skip means that we could not look.
const (
	Pass    Status = "pass"
	Warn    Status = "warn"
	Fail    Status = "fail"
	Skip    Status = "skip"
	Blocked Status = "blocked" // the site opted out
)

// Seen reports whether the check was able to look.
func (s Status) Seen() bool { return s == Pass || s == Warn || s == Fail }

// Reason says why a finding is not a pass, or why a site has no pages or no score.
// Checks add reasons of their own to those named here.
type Reason string

// Why we could not look.
const (
	Challenged      Reason = "challenged"       // a bot manager's challenge or block page
	Refused         Reason = "refused"          // any other 401, 403 or 451
	PaymentRequired Reason = "payment_required" // 402
	RateLimited     Reason = "rate_limited"     // 429 or 430
	ServerError     Reason = "server_error"
	Timeout         Reason = "timeout"
	Network         Reason = "network"
	Redirects       Reason = "redirects" // too many
	Robots          Reason = "robots"    // robots.txt forbids the request
	Policy          Reason = "policy"    // the host policy forbids the request
	TooLarge        Reason = "too_large"
	Budget          Reason = "budget" // the site's requests, bytes or time ran out
	NoPage          Reason = "no_page"
	NotCollected    Reason = "not_collected"
	NotApplicable   Reason = "not_applicable"
	ModelError      Reason = "model_error"
	CheckError      Reason = "check_error" // a contained panic
)

// Why a check failed.
const (
	Absent    Reason = "absent"
	Soft404   Reason = "soft_404" // a 2xx reply that is some other page
	Malformed Reason = "malformed"
)

// NoCandidates is the reason of a site on which no page of the wave's vertical was found.
const NoCandidates Reason = "no_candidates"

// Role says what a finding is about.
type Role string

// The roles.
const (
	RoleSite   Role = "site"
	RoleHome   Role = "home"
	RoleSample Role = "sample"
)

// Confidence grades the evidence behind a finding or a site. It is no probability.
type Confidence string

// The confidence levels.
const (
	High   Confidence = "high"
	Medium Confidence = "medium"
	Low    Confidence = "low"
)

// AtLeast reports whether c is as good as floor.
func (c Confidence) AtLeast(floor Confidence) bool {
	return c == High || c == floor || (floor != High && floor != Medium)
}

// Finding is one check's verdict on a site or on one of its pages.
type Finding struct {
	Site       string
	Check      string
	Revision   int
	Role       Role
	Page       string // a URL; empty for a finding about the whole site
	Status     Status
	Value      *float64 // what was measured, in the check's unit
	Reason     Reason
	Confidence Confidence
	Detail     string // in our own words, so that a dataset may hold it
	Quote      string // the site's own words, which no dataset holds
	Evidence   string // the WARC-Record-ID of the exchange that was judged
}

// MarshalJSON writes the finding's documented fields, with null for what is undefined.
func (f Finding) MarshalJSON() ([]byte, error) {
	return json.Marshal(struct {
		Site       string      `json:"site"`
		Check      string      `json:"check"`
		Revision   int         `json:"revision"`
		Role       Role        `json:"role"`
		Page       *string     `json:"page"`
		Status     Status      `json:"status"`
		Value      *float64    `json:"value"`
		Reason     *Reason     `json:"reason"`
		Confidence *Confidence `json:"confidence"`
		Detail     *string     `json:"detail"`
		Quote      *string     `json:"quote"`
		Evidence   *string     `json:"evidence"`
	}{
		f.Site, f.Check, f.Revision, f.Role, orNull(f.Page), f.Status, f.Value,
		orNull(f.Reason), orNull(f.Confidence), orNull(f.Detail), orNull(f.Quote), orNull(f.Evidence),
	})
}

func orNull[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}
