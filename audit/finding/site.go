package finding

import (
	"encoding/json"
	"time"
)

// State says what became of a listed site. Only an audited site gets a score.
type State string

// The states.
const (
	Audited     State = "audited"     // it answered over HTTP, if only with errors or challenges
	Unreachable State = "unreachable" // no HTTP reply at all
	OptedOut    State = "opted_out"   // its robots.txt shuts SitewaveBot out by name
	Rejected    State = "rejected"    // the host policy forbids it
	Duplicate   State = "duplicate"   // it ends at the same host as another listed site
	Withheld    State = "withheld"    // removed on request
	Pending     State = "pending"     // not crawled yet
)

// States lists every state, in the order in which reports give them.
func States() []State {
	return []State{Audited, Unreachable, OptedOut, Rejected, Duplicate, Withheld, Pending}
}

// Site is a listed site and the outcome of the latest attempt at it.
type Site struct {
	Key            string // lower-case ASCII host without "www."; empty for a withheld site in a dataset
	Cohort         string
	Labels         map[string]string
	State          State
	Reason         Reason     // why no page was read
	Origin         string     // after redirects
	DuplicateOf    string     // the key of the entry that counts instead
	Pages          int        // sampled pages read
	Confidence     Confidence // high with three pages or more, medium with one or two, else low
	ScannerBlocked bool       // even an ordinary browser was turned away from our address
	Platform       string
	CDN            string
	Attempt        int // from 1; 0 while pending
	ScanID         string
	ScannedAt      time.Time
}

// MarshalJSON writes the site's documented fields, with null for what is undefined.
func (s Site) MarshalJSON() ([]byte, error) {
	if s.Labels == nil {
		s.Labels = map[string]string{}
	}
	return json.Marshal(struct {
		Key            *string           `json:"site"`
		Cohort         *string           `json:"cohort"`
		Labels         map[string]string `json:"labels"`
		State          State             `json:"state"`
		Reason         *Reason           `json:"reason"`
		Origin         *string           `json:"origin"`
		DuplicateOf    *string           `json:"duplicate_of"`
		Pages          int               `json:"pages"`
		Confidence     *Confidence       `json:"confidence"`
		ScannerBlocked bool              `json:"scanner_blocked"`
		Platform       *string           `json:"platform"`
		CDN            *string           `json:"cdn"`
		Attempt        *int              `json:"attempt"`
		ScanID         *string           `json:"scan_id"`
		ScannedAt      *time.Time        `json:"scanned_at"`
	}{
		orNull(s.Key), orNull(s.Cohort), s.Labels, s.State, orNull(s.Reason), orNull(s.Origin),
		orNull(s.DuplicateOf), s.Pages, orNull(s.Confidence), s.ScannerBlocked, orNull(s.Platform),
		orNull(s.CDN), orNull(s.Attempt), orNull(s.ScanID), orNull(s.ScannedAt.UTC()),
	})
}

// Treatment is what a site served to a request under a bot's User-Agent string.
type Treatment string

// The treatments.
const (
	TreatedContent   Treatment = "content"
	TreatedBlock     Treatment = "block"
	TreatedChallenge Treatment = "challenge"
	TreatedShell     Treatment = "shell" // an empty JavaScript page
)

// BotPolicy is a site's stated and enforced policy towards one bot.
type BotPolicy struct {
	Bot      string    // its robots.txt token
	Class    string    // such as "training" or "citation"
	Named    *bool     // a group names it; nil when robots.txt could not be seen
	Allowed  *bool     // it may fetch "/"; nil when robots.txt could not be seen
	Line     int       // the deciding line's number; 0 when no rule matched
	Rule     string    // the deciding rule, such as "Disallow: /"
	Enforced Treatment // empty when the bot was not probed or the probe told nothing
}
