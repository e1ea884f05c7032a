package collect

import (
	"math"
	"slices"
	"sync"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

const (
	reservedRequests = 45 // of the site's budget, for the collectors that follow
	missesInTurn     = 6  // in a row from one source, before the next has its turn
	patience         = 12 // for a host's walls in a row; see troubleOf
)

// sampler draws one site's sample. docs/sampling.md gives the method.
type sampler struct {
	*visitor
	wanted, unwanted sitemap.Subject
	homePage         *page.Page // nil unless it was read

	tried     map[string]bool // by address.Identity
	kept      []*genre.View
	trouble   map[string]int // by host
	forbidden candidate      // the best that robots.txt kept from us
	refusals  int            // how many it kept from us; each costs a pass over its rules
	listed    *source        // the product links of the listings that were opened
	decoys    func() []decoy
}

// source is a queue of candidates, filled when it is first needed.
type source struct {
	fill     func() []candidate
	queue    []candidate
	doubtful bool // it gets no second turn unless it has given a page
	misses   int
}

// collectSample reads the sitemaps and draws the sample.
func (v *visitor) collectSample() {
	s := &sampler{visitor: v, wanted: sitemap.Articles, unwanted: sitemap.Products,
		tried: map[string]bool{}, trouble: map[string]int{}, listed: &source{}}
	if v.Settings.Vertical == finding.Ecommerce {
		s.wanted, s.unwanted = s.unwanted, s.wanted
	}
	inSitemaps := s.readSitemaps()
	if v.Entry.Pinned {
		for _, pinned := range v.Entry.Pages {
			v.getPage(evidence.ForSample, "", pinned)
		}
		return
	}
	if v.home != nil && v.home.IsHTML() {
		s.homePage, _ = v.home.Page() // one beyond our limits offers no links
	}
	if home := v.Find(evidence.ForHome, ""); s.troubleOf(home) > 0 {
		s.trouble[v.origin.Host] = patience / 2
	}
	s.decoys = sync.OnceValue(s.findDecoys)
	s.draw(s.sources(demoteParents(inSitemaps)))
	if len(s.kept) == 0 && s.forbidden.url != nil {
		// It costs no request, and the evidence then shows what kept the pages from us.
		v.getPage(evidence.ForCandidate, string(finding.Robots), s.forbidden.url.String())
	}
}

func (s *sampler) isStore() bool { return s.wanted == sitemap.Products }

// mayRequest leaves room for a request's redirects, so that the reserve holds.
func (s *sampler) mayRequest() bool {
	const redirects = 5
	return s.session.Err() == nil && s.session.RequestsLeft() > reservedRequests+min(s.Settings.MaxRedirects, redirects)
}

// sources lists where to look, in order.
func (s *sampler) sources(inSitemaps []candidate) []*source {
	feeds, links := sync.OnceValue(s.fromFeeds), sync.OnceValue(func() []candidate { return s.fromLinks(s.homePage) })
	sitemaps := func() []candidate { return inSitemaps }
	from := func(all func() []candidate, least, most address.Fit) *source {
		return &source{fill: func() []candidate { return withFit(all(), least, most) }, doubtful: most < address.Likely}
	}
	const unfit, possible, likely, certain = address.Unfit, address.Possible, address.Likely, address.Certain
	if !s.isStore() {
		// Prose is weak proof of an article, so addresses that say nothing come last of all.
		return []*source{
			from(sitemaps, certain, certain), from(sitemaps, likely, likely), from(feeds, likely, certain), from(links, likely, certain),
			from(sitemaps, possible, possible), from(links, possible, possible),
		}
	}
	bareSlugs := from(sitemaps, possible, possible)
	bareSlugs.doubtful = false // they are all that many stores have
	return []*source{
		from(sitemaps, certain, certain), from(sitemaps, likely, likely), bareSlugs, from(feeds, likely, certain), from(links, likely, certain),
		s.listed, from(links, unfit, unfit), from(sitemaps, unfit, unfit), from(links, possible, possible),
	}
}

// draw tries candidates until the sample is whole. A source that keeps missing waits until the others have had their turn.
func (s *sampler) draw(sources []*source) {
	for len(s.kept) < s.Settings.PagesPerSite && s.mayRequest() {
		i := slices.IndexFunc(sources, func(from *source) bool { return from.offers(missesInTurn) })
		if i < 0 {
			i = slices.IndexFunc(sources, func(from *source) bool { return !from.doubtful && from.offers(math.MaxInt) })
		}
		if i < 0 {
			return
		}
		from := sources[i]
		c := from.queue[0]
		from.queue = from.queue[1:]
		if s.tried[address.Identity(c.url)] || s.trouble[c.url.Host] >= patience {
			continue
		}
		if from.misses++; s.try(c) {
			from.misses, from.doubtful = 0, false
		}
	}
}

func (from *source) offers(mostMisses int) bool {
	if from.fill != nil {
		from.queue, from.fill = from.fill(), nil
	}
	return len(from.queue) > 0 && from.misses < mostMisses
}

// try fetches a candidate and reports whether it joined the sample.
func (s *sampler) try(c candidate) bool {
	if !s.mayRequest() { // a feed may have been read since
		return false
	}
	f := s.getPage(evidence.ForSample, "", c.url.String())
	if trouble := s.troubleOf(f); trouble > 0 {
		s.trouble[c.url.Host] += trouble
	} else {
		s.trouble[c.url.Host] = 0
	}
	view, why := s.examine(c, f)
	s.tried[address.Identity(c.url)] = true
	if why != "" {
		f.Purpose, f.Topic = evidence.ForCandidate, why
		return false
	}
	s.tried[address.Identity(s.final(f).URL)] = true
	s.kept = append(s.kept, view)
	return true
}

// troubleOf weighs a page that we could not see against our patience with its host. What takes
// long, or asks us to slow down, weighs more than a wall.
func (s *sampler) troubleOf(f *evidence.Fetch) int {
	switch s.obstacleOf(f) {
	case "", finding.Robots, finding.Policy:
		return 0
	case finding.Budget:
		return patience
	case finding.Timeout, finding.RateLimited:
		return patience / 3
	}
	return 1
}

// obstacleOf returns the skip reason that a fetch met, or "".
func (s *sampler) obstacleOf(f *evidence.Fetch) finding.Reason {
	if r := s.final(f); r != nil {
		return r.Obstacle()
	}
	return f.Failure
}
