package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/robots"
)

const (
	robotsRedirects   = 5 // RFC 9309 asks for at least these
	longestCrawlDelay = 10 * time.Second
)

// Robots is what an origin's robots.txt allows us.
type Robots struct {
	Fetch *evidence.Fetch
	// File is empty when there is none, and nil when it could not be had, which allows nothing.
	File *robots.File
}

// Robots returns an origin's rules, fetching them the first time.
func (s *Session) Robots(origin string) Robots {
	rules, known := s.robots[origin]
	if !known {
		rules.Fetch = s.Do(Request{Purpose: evidence.ForRobots, Topic: origin, URL: origin + "/robots.txt"})
		rules.File = s.readRobots(rules.Fetch)
		s.robots[origin] = rules
	}
	return rules
}

// readRobots follows RFC 9309, section 2.3.1, and treats a rate limit as a server error.
func (s *Session) readRobots(fetch *evidence.Fetch) *robots.File {
	last := fetch.Last()
	switch {
	case fetch.Failure == finding.Redirects:
		return robots.Parse(nil)
	case fetch.Failure == "":
	case last == nil || last.URL != fetch.FailedURL || last.Status/100 != 4: // a 4xx needs no body
		return nil
	}
	r := s.replies.Read(last)
	switch {
	case r.Status >= http.StatusInternalServerError, isRateLimit(r.Status):
		return nil
	case r.Status/100 != 2, r.IsHTML():
		return robots.Parse(nil)
	case !r.OK(): // rules that we could not unpack may forbid anything
		return nil
	}
	return robots.Parse(r.Body())
}

// OptsOut reports whether a group that names us disallows "/".
func (r Robots) OptsOut() bool {
	if r.File == nil {
		return false
	}
	verdict := r.File.Check(Token, "/")
	return verdict.Named && !verdict.Allowed
}

// Allows reports whether we may request a URL of the origin.
func (r Robots) Allows(target *url.URL) bool { return r.permit(target) == nil }

func (r Robots) permit(target *url.URL) error {
	switch {
	case r.Fetch.Failure == finding.Policy && len(r.Fetch.Hops) == 0, r.Fetch.Failure == finding.Budget, r.Fetch.Failure == finding.RateLimited:
		// We never asked for the file, and would not ask for this for the same reason.
		return refusedHop{r.Fetch.Failure, errors.New(r.Fetch.Error)}
	case r.File == nil:
		return refusedHop{finding.Robots, fmt.Errorf("%s could not be read, which allows nothing", r.Fetch.URL)}
	case r.OptsOut():
		return refusedHop{finding.Robots, fmt.Errorf("%s opts out", r.Fetch.URL)}
	}
	if verdict := r.File.Check(Token, target.RequestURI()); !verdict.Allowed {
		return refusedHop{finding.Robots, fmt.Errorf("%s, line %d: %s", r.Fetch.URL, verdict.Line, verdict.Rule)}
	}
	return nil
}

func (r Robots) crawlDelay() time.Duration {
	return min(r.File.CrawlDelay(Token), longestCrawlDelay)
}
