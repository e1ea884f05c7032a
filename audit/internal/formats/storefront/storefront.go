// Package storefront finds a store's listing and policy pages, and tells them from pages that only stand
// at their addresses. The crawler asks it where to look and when to stop, and the checks what was found.
package storefront

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// Store is what is known of a store before these pages are requested.
type Store struct {
	Origin   *url.URL
	Home     *reply.Reply   // nil unless it was read
	Products []*reply.Reply // the sampled pages that were read
	MadeUp   *reply.Reply   // the reply to a made-up path; nil unless it was a 2xx
}

// Outcome is what a 2xx reply turned out to be.
type Outcome int

// The outcomes.
const (
	Found      Outcome = iota + 1
	StandIn            // the home page, or a page for any unknown address
	Unreadable         // the right page, perhaps, but with nothing on it for an agent without JavaScript
	TooLarge
)

// pages returns the pages whose links may be followed: the home page and one product's.
func (s Store) pages() []*page.Page {
	var pages []*page.Page
	for _, r := range slices.Concat([]*reply.Reply{s.Home}, s.Products[:min(len(s.Products), 1)]) {
		if p := pageOf(r); p != nil {
			pages = append(pages, p)
		}
	}
	return pages
}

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

func (s Store) platform() string {
	if s.Home == nil {
		return ""
	}
	return platform.Of(s.Home.Header, pageOf(s.Home))
}

func (s Store) owns(u *url.URL) bool { return address.SameSite(u.Host, s.Origin.Host) }

// hosts is narrower than owns, which takes in such hosts as returns.example.com.
func (s Store) hosts(u *url.URL) bool {
	return strings.TrimPrefix(u.Host, "www.") == strings.TrimPrefix(s.Origin.Host, "www.")
}

func (s Store) isHome(u *url.URL) bool {
	return s.hosts(u) && address.KindOf(u) == address.Home || s.Home != nil && u.String() == s.Home.URL.String()
}

// standsIn reports whether a page is the home page, or what the store serves for any unknown address.
func (s Store) standsIn(r *reply.Reply, p *page.Page) bool {
	view := genre.Of(&p.Visible)
	return s.isHome(r.URL) || view.SaysNotFound() || slices.ContainsFunc([]*reply.Reply{s.MadeUp, s.Home}, func(other *reply.Reply) bool {
		known := pageOf(other)
		return known != nil && (other.URL.String() == r.URL.String() || known.Title == p.Title && view.Repeats(genre.Of(&known.Visible)))
	})
}

// Links reports whether the store itself led us to an address, which is otherwise a guess of ours.
func (s Store) Links(place string) bool {
	return slices.ContainsFunc(s.pages(), func(p *page.Page) bool {
		return slices.ContainsFunc(p.Anchors, func(anchor page.Control) bool {
			target := p.Resolve(anchor.Href)
			return target != nil && target.String() == place
		})
	})
}

// titles are what a page calls itself.
func titles(p *page.Page) []string {
	found := []string{p.Title}
	if i := slices.IndexFunc(p.Headings, func(h page.Heading) bool { return h.Level == 1 && h.InMain }); i >= 0 {
		found = append(found, p.Headings[i].Text)
	}
	return found
}

// withUsual tops up linked addresses with usual paths, to no more than most in all.
func (s Store) withUsual(places, paths []string, most int) []string {
	for _, path := range paths {
		if place := s.Origin.String() + path; len(places) < most && !slices.Contains(places, place) {
			places = append(places, place)
		}
	}
	return places
}

// ranking orders addresses by their best score, and otherwise as they came.
type ranking struct {
	addresses []string
	scores    map[string]int
}

func (r *ranking) add(u *url.URL, score int) {
	if r.scores == nil {
		r.scores = map[string]int{}
	}
	place := u.String()
	best, known := r.scores[place]
	if !known {
		r.addresses, best = append(r.addresses, place), score
	}
	r.scores[place] = max(best, score)
}

func (r *ranking) best(most int) []string {
	slices.SortStableFunc(r.addresses, func(a, b string) int { return r.scores[b] - r.scores[a] })
	return r.addresses[:min(len(r.addresses), most)]
}
