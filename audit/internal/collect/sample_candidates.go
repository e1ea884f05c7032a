package collect

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/feed"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/sitemap"
)

const (
	plenty    = 100 // candidates; more than the budget could ever try
	mostFeeds = 2
)

// candidate is a page that may join the sample.
type candidate struct {
	url   *url.URL
	kind  address.Kind
	fit   address.Fit // Unfit only for a store's listing, which is opened for its links
	order uint64
}

// orderOf is an address's place in the draw: the first eight bytes of the SHA-256 of "SEED ADDRESS".
func (s *sampler) orderOf(text string) uint64 {
	var buffer [256]byte
	sum := sha256.Sum256(append(append(strconv.AppendInt(buffer[:0], s.Settings.Seed, 10), ' '), text...))
	return binary.BigEndian.Uint64(sum[:])
}

// locate resolves a reference. The origin's own host is asked under the origin's scheme, whichever the site wrote.
func (s *sampler) locate(base *url.URL, reference string) *url.URL {
	u := address.Resolve(base, reference)
	if u != nil && strings.EqualFold(u.Host, s.origin.Host) {
		u.Scheme, u.Host = s.origin.Scheme, s.origin.Host
	}
	return u
}

// fitOf judges an address alone.
func (s *sampler) fitOf(u *url.URL) (address.Kind, address.Fit) {
	if u.Host != s.origin.Host && (!address.SameSite(u.Host, s.origin.Host) || address.IsAnnex(u.Host)) {
		return "", address.Unfit
	}
	kind := address.KindOf(u)
	if s.isStore() {
		return kind, kind.AsProduct()
	}
	return kind, kind.AsArticle()
}

// consider judges an address together with what its source says that it is. It refuses one that can be of no use.
func (s *sampler) consider(u *url.URL, subject sitemap.Subject) (c candidate, ok bool) {
	if u == nil {
		return c, false
	}
	c.url = address.Untracked(u)
	c.kind, c.fit = s.fitOf(c.url)
	c.order = s.orderOf(c.url.String())
	switch {
	case c.fit == address.Unfit:
		ok = s.isStore() && c.kind == address.Listing
	case subject == s.wanted:
		c.fit = address.Certain
	case c.kind == address.Article, c.kind == address.Product: // some sites file their pages by section
	case subject == s.unwanted:
		c.fit = address.Unfit
	case subject == sitemap.Sections:
		c.fit, ok = address.Unfit, s.isStore()
	case subject == sitemap.Pages && c.fit == address.Likely:
		c.fit = address.Possible
	}
	if c.fit == address.Unfit && !ok {
		return c, false
	}
	if fetch.Origin(c.url) == s.Origin && !s.robots.Allows(c.url) {
		s.refusals++
		// A publisher's /private/ is no sign that articles were kept from us, but a store may have only bare slugs.
		if c.fit > s.forbidden.fit && (c.fit > address.Possible || s.isStore()) {
			s.forbidden = c
		}
		return c, false
	}
	return c, true
}

// shortlist takes from a sitemap's pages those that come first in the draw. Hashing an address is
// far cheaper than judging it, so a large sitemap is judged only as far as is needed.
func (s *sampler) shortlist(base *url.URL, entries []sitemap.Entry, subject sitemap.Subject) []candidate {
	type ticket struct {
		order uint64
		index int
	}
	tickets := make([]ticket, len(entries))
	for i, entry := range entries {
		tickets[i] = ticket{s.orderOf(entry.Loc), i}
	}
	slices.SortFunc(tickets, func(a, b ticket) int { return cmp.Compare(a.order, b.order) })

	var found []candidate
	certain, refusals := 0, s.refusals
	for _, t := range tickets {
		entry, said := entries[t.index], subject
		if entry.News {
			said = sitemap.Articles
		}
		if c, ok := s.consider(s.locate(base, entry.Loc), said); ok {
			c.order = t.order
			if found = append(found, c); c.fit == address.Certain {
				certain++
			}
		}
		if certain >= plenty || len(found) >= 10*plenty || s.refusals-refusals >= 20*plenty {
			break
		}
	}
	return found
}

// demoteParents doubts a page that has several others beneath it, as /products/kitchen/ has.
func demoteParents(candidates []candidate) []candidate {
	children, counted := map[string]int{}, map[string]bool{}
	for _, c := range candidates {
		if child := strings.TrimSuffix(c.url.Path, "/"); !counted[child] {
			counted[child] = true
			children[path.Dir(child)]++
		}
	}
	for i, c := range candidates {
		if c.url.RawQuery == "" && children[strings.TrimSuffix(strings.TrimSuffix(c.url.Path, "/"), ".html")] >= 2 {
			candidates[i].fit = min(c.fit, address.Possible)
		}
	}
	return candidates
}

// fromFeeds reads the feeds that the home page announces, until one lists enough.
func (s *sampler) fromFeeds() (found []candidate) {
	if s.homePage == nil {
		return nil
	}
	// A publisher's feed vouches for its items; a store's is more often its blog's.
	subject := sitemap.Articles
	if s.isStore() {
		subject = sitemap.Unnamed
	}
	var feeds []string
	for _, announced := range s.homePage.Feeds() {
		if u := s.locate(nil, announced.String()); u != nil && !strings.Contains(u.RequestURI(), "comments") {
			feeds = append(feeds, u.String())
		}
	}
	for _, location := range feeds[:min(len(feeds), mostFeeds)] {
		if len(found) >= s.Settings.PagesPerSite || !s.mayRequest() {
			break
		}
		content := s.content(s.session.Do(fetch.Request{Purpose: evidence.ForFeed, URL: location, Limit: sitemap.MaxSize}))
		if content == nil {
			continue
		}
		for _, item := range feed.Parse(content.Body(), content.Cut()) {
			for _, link := range item.Links {
				if c, ok := s.consider(s.locate(content.URL, link), subject); ok && c.fit >= address.Likely {
					found = append(found, c)
					break
				}
			}
		}
	}
	return found
}

// fromLinks takes candidates from a page's links. A price beside a link, or a headline in it, speaks for its address.
func (s *sampler) fromLinks(p *page.Page) (found []candidate) {
	if p == nil {
		return nil
	}
	const headlineLength, mostLinks = 40, 2000
	var tiles []string
	if s.isStore() {
		tiles = genre.Of(&p.Visible).Tiles()
	}
	for _, anchor := range p.Anchors[:min(len(p.Anchors), mostLinks)] {
		u := p.Resolve(anchor.Href)
		if u == nil {
			continue
		}
		if c, ok := s.consider(s.locate(nil, u.String()), sitemap.Unnamed); ok {
			_, priced := slices.BinarySearch(tiles, anchor.Href)
			switch {
			case (anchor.Region == page.Navigation || anchor.Region == page.Footer) && c.kind != address.Product:
				c.fit = min(c.fit, address.Possible) // menus lead to sections and standing pages
			case c.fit == address.Possible && (priced || !s.isStore() && len(anchor.Text) >= headlineLength):
				c.fit = address.Likely
			}
			found = append(found, c)
		}
	}
	return demoteParents(found)
}

// withFit returns the candidates within a range of fits, the best first, and in the order of the draw among equals.
func withFit(candidates []candidate, least, most address.Fit) []candidate {
	chosen := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.fit < least || c.fit > most })
	slices.SortFunc(chosen, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.fit, a.fit), cmp.Compare(a.order, b.order)) })
	return chosen
}
