package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// site is a visit as checks see it.
type site struct {
	*evidence.Visit
	replies *reply.Cache
	home    sight
	sample  []sight // the sampled pages, those pinned but unread included
	shared  map[any]any
}

func newSite(visit *evidence.Visit, replies *reply.Cache) *site {
	s := &site{Visit: visit, replies: replies, shared: map[any]any{}}
	s.home = s.lookAtPage(visit.Find(evidence.ForHome, ""))
	for _, fetch := range visit.All(evidence.ForSample) {
		s.sample = append(s.sample, s.lookAtPage(fetch))
	}
	return s
}

// once returns a function that computes its result once per site, for a reading that a family of checks shares.
func once[T any](compute func(*site) T) func(*site) T {
	return func(s *site) T {
		key := &compute
		if result, ok := s.shared[key]; ok {
			return result.(T)
		}
		result := compute(s)
		s.shared[key] = result
		return result
	}
}

// sight is what a fetch let us see.
type sight struct {
	*reply.Reply                 // the final reply; nil when there was none
	fetch        *evidence.Fetch // nil when the request was never made
	blind        finding.Reason  // why we could not look; empty when we could
	page         *page.Page      // set by lookAtPage, unless blind
}

// ok reports whether we saw a 2xx reply.
func (s sight) ok() bool { return s.blind == "" && s.Status/100 == 2 }

// skipped is the verdict on something that we could not see.
func (s sight) skipped() verdict {
	v := skip(s.blind)
	if s.fetch != nil {
		v = v.quoting(s.fetch.Error)
	}
	if s.Reply != nil {
		v = v.saying("HTTP %d", s.Status)
	}
	return v.from(s)
}

// look reads a fetch. Unless it is blind, the reply is a 2xx, a 404 or a 410.
func (s *site) look(fetch *evidence.Fetch) sight {
	if fetch == nil {
		return sight{blind: finding.NotCollected}
	}
	seen := sight{fetch: fetch, blind: fetch.Failure}
	last := fetch.Last()
	if fetch.AsMadeUp {
		last = s.Find(evidence.ForNotFound, "").Last()
	}
	// An error status says all that it has to say, even if its body then broke off.
	if last != nil && (fetch.Failure == "" || last.URL == fetch.FailedURL && last.Truncated != "" && last.Status >= 400) {
		seen.Reply = s.replies.Read(last)
		seen.blind = seen.Obstacle()
	}
	return seen
}

// lookAtPage reads a fetch as an HTML page. Unless it is blind, the page is parsed.
func (s *site) lookAtPage(fetch *evidence.Fetch) sight {
	seen := s.look(fetch)
	switch {
	case seen.blind != "":
	case !seen.ok():
		seen.blind = finding.NoPage
	default:
		var err error
		if seen.page, err = seen.Page(); err != nil {
			seen.blind = finding.TooLarge
		}
	}
	return seen
}

// onHome makes a site's check of a function that reads the home page.
func onHome(judge func(*site, sight) verdict) func(*site) verdict {
	return func(s *site) verdict {
		if s.home.blind != "" {
			return s.home.skipped()
		}
		return judge(s, s.home).from(s.home)
	}
}
