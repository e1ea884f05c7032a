package collect

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

const (
	mostSitemaps = 6
	mostStalls   = 2 // sitemaps that time out or are rate-limited: the site's time is needed for its pages
)

// lead is a sitemap that may be worth reading.
type lead struct {
	url     *url.URL
	key     string // its address.Identity
	topic   string
	subject sitemap.Subject
	depth   int
	order   uint64
}

// sitemapReader reads the sitemaps that best fit the vertical. What it asks for does not depend
// on the sample, so a crawl with pinned pages sees the same sitemaps.
type sitemapReader struct {
	*sampler
	leads  []lead
	asked  map[string]bool // by address.Identity
	left   int
	stalls int
	served bool // some reply was a sitemap
	found  []candidate
}

// readSitemaps returns the candidates that the site's sitemaps list.
func (s *sampler) readSitemaps() []candidate {
	r := &sitemapReader{sampler: s, asked: map[string]bool{}, left: mostSitemaps}
	if s.robots.File != nil {
		for _, declared := range s.robots.File.Sitemaps {
			r.add(s.origin, declared, lead{topic: sitemap.Declared})
		}
	}
	r.follow()
	if r.served && len(r.found) == 0 { // what was declared may be the blog's, or a news sitemap on a quiet day
		r.add(s.origin, sitemap.ConventionalPaths[0], lead{topic: sitemap.Conventional})
		r.follow()
	}
	for _, path := range sitemap.ConventionalPaths {
		if r.served {
			break
		}
		// A guess that misses was no sitemap, and dead declarations must not hide a live file.
		r.leads, r.left = nil, mostSitemaps
		r.add(s.origin, path, lead{topic: sitemap.Conventional})
		r.follow()
	}
	return r.found
}

// add notes a sitemap. One whose name says nothing keeps the subject that it is given, its index's.
func (r *sitemapReader) add(base *url.URL, reference string, l lead) {
	if l.url = r.locate(base, reference); l.url == nil {
		return
	}
	if l.key = address.Identity(l.url); r.asked[l.key] {
		return
	}
	l.subject, l.order = cmp.Or(sitemap.SubjectOf(l.url), l.subject), r.orderOf(reference)
	r.leads = append(r.leads, l)
}

// follow reads leads, the best first, until they or the allowance run out, or there is plenty to draw from.
func (r *sitemapReader) follow() {
	for len(r.leads) > 0 && r.left > 0 && r.stalls < mostStalls && r.mayRequest() {
		// Among equals the deepest goes first, so that many indexes cannot use up the allowance before any page is seen.
		next := slices.MinFunc(r.leads, func(a, b lead) int {
			return cmp.Or(cmp.Compare(r.rank(a.subject), r.rank(b.subject)), cmp.Compare(b.depth, a.depth), cmp.Compare(a.order, b.order))
		})
		if r.hasPlenty(next) {
			return
		}
		r.read(next)
		r.leads = slices.DeleteFunc(r.leads, func(l lead) bool { return r.asked[l.key] })
	}
}

func (r *sitemapReader) rank(subject sitemap.Subject) int {
	return slices.Index([]sitemap.Subject{r.wanted, sitemap.Unnamed, sitemap.Pages, sitemap.Media, r.unwanted, sitemap.Sections}, subject)
}

func (r *sitemapReader) hasPlenty(next lead) bool {
	least := address.Likely
	if r.rank(next.subject) > r.rank(sitemap.Unnamed) {
		least = address.Possible
	}
	return len(withFit(r.found, least, address.Certain)) >= plenty
}

func (r *sitemapReader) read(l lead) {
	r.asked[l.key] = true
	f := r.session.Do(fetch.Request{Purpose: evidence.ForSitemap, Topic: l.topic, URL: l.url.String(), Limit: sitemap.MaxSize})
	r.left--
	if r.troubleOf(f) > 1 {
		r.stalls++
	}
	content := r.content(f)
	if content == nil {
		return
	}
	r.asked[address.Identity(content.URL)] = true
	file := sitemap.Read(content)
	r.served = r.served || len(file.Entries) > 0 || file.Form != "" && file.Fault == ""
	for _, child := range file.Children() {
		r.add(content.URL, child.Loc, lead{topic: f.URL, subject: l.subject, depth: l.depth + 1})
	}
	r.found = append(r.found, r.shortlist(content.URL, file.Pages(), l.subject)...)
}
