// Package storefront finds a store's listing and policy pages, and tells them from soft 404s.
// The crawler asks it where to look and when to stop. The checks ask it what was found.
package storefront

import (
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/host"
)

// Store is what is known of a store before its listing and policies are requested. [StoreOf] builds it.
type Store struct {
	Origin *url.URL
	Home   *reply.Reply   // nil unless it was read
	Sample []*reply.Reply // the sampled pages that were read
	MadeUp *reply.Reply   // the reply to a made-up path; nil unless it was a 2xx
	// SampledProducts is false in a wave of publishers, whose sample is of articles.
	SampledProducts bool
}

// Outcome is what a 2xx reply turned out to be.
type Outcome int

// The outcomes.
const (
	Found      Outcome = iota + 1
	Soft404            // a soft 404: the home page, or a page for any unknown address
	Unreadable         // the right page, perhaps, but with nothing on it for an agent without JavaScript
	OtherPage          // a path that we guessed led to some other page
	TooLarge           // beyond the parser's limits
)

// linkSources returns the pages whose links may be followed: the home page and the first of the sample.
func (s Store) linkSources() []*page.Page {
	var pages []*page.Page
	if home := pageOf(s.Home); home != nil {
		pages = append(pages, home)
	}
	if len(s.Sample) > 0 {
		if sampled := pageOf(s.Sample[0]); sampled != nil {
			pages = append(pages, sampled)
		}
	}
	return pages
}

// products returns the sampled pages if they are products.
func (s Store) products() []*reply.Reply {
	if !s.SampledProducts {
		return nil
	}
	return s.Sample
}

// pageOf returns a reply's page, or nil if there is no reply or it is too large to parse.
func pageOf(r *reply.Reply) *page.Page {
	if r == nil {
		return nil
	}
	p, err := r.Page()
	if err != nil {
		return nil
	}
	return p
}

// platform names the store's software, or returns "".
func (s Store) platform() string {
	if s.Home == nil {
		return ""
	}
	return platform.Of(s.Home.Header, pageOf(s.Home))
}

// isSameSite reports whether an address is under the store's registrable domain, as returns.example.com is.
func (s Store) isSameSite(u *url.URL) bool { return host.SameSite(u.Host, s.Origin.Host) }

// isSameHost reports whether an address is on the store's own host, with or without "www.".
func (s Store) isSameHost(u *url.URL) bool {
	return host.Equal(host.WithoutWWW(host.ASCII(u.Host)), host.WithoutWWW(host.ASCII(s.Origin.Host)))
}

// isHome reports whether an address looks like the home page's, or is the one to which the home page redirected.
func (s Store) isHome(u *url.URL) bool {
	// A query may name any page, as WordPress's "?page_id=3" does.
	if s.isSameHost(u) && address.KindOf(u) == address.Home && address.Untracked(u).RawQuery == "" {
		return true
	}
	return s.Home != nil && u.String() == s.Home.URL.String()
}

// isSoft404 reports whether a reply, whose page is p, is the home page or what the store serves for any unknown address.
func (s Store) isSoft404(r *reply.Reply, p *page.Page) bool {
	view := genre.Of(&p.Visible)
	if s.isHome(r.URL) || view.SaysNotFound() {
		return true
	}

	for _, known := range []*reply.Reply{s.MadeUp, s.Home} {
		knownPage := pageOf(known)
		if knownPage == nil {
			continue
		}
		if known.URL.String() == r.URL.String() {
			return true
		}
		// The titles are compared first, since that spares most pages a second view.
		if knownPage.Title == p.Title && view.Repeats(genre.Of(&knownPage.Visible)) {
			return true
		}
	}
	return false
}

// LinksTo reports whether the store links to an address. One that it does not link to was our own guess.
func (s Store) LinksTo(place string) bool {
	for _, p := range s.linkSources() {
		for _, anchor := range p.Anchors {
			if target := p.Resolve(anchor.Href); target != nil && target.String() == place {
				return true
			}
		}
	}
	return false
}

// appendUsualPaths adds the store's addresses for these paths to places, until there are limit in all.
func (s Store) appendUsualPaths(places, paths []string, limit int) []string {
	for _, path := range paths {
		place := s.Origin.String() + path
		if len(places) < limit && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// ranking orders addresses by the best score that each was given, and ties as they were added. Its zero value is ready.
type ranking struct {
	addresses []string
	scores    map[string]int
}

// add gives an address a score, which must be above zero.
func (r *ranking) add(u *url.URL, score int) {
	if r.scores == nil {
		r.scores = map[string]int{}
	}
	place := u.String()
	best, known := r.scores[place]
	if !known {
		r.addresses = append(r.addresses, place)
	}
	r.scores[place] = max(best, score)
}

// best returns up to limit addresses, the highest score first.
func (r *ranking) best(limit int) []string {
	slices.SortStableFunc(r.addresses, func(a, b string) int { return r.scores[b] - r.scores[a] })
	return r.addresses[:min(len(r.addresses), limit)]
}
