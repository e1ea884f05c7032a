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
