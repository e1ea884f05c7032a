package collect

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// Why a candidate was left out, besides the skip reasons.
const (
	leftAbsent     = "absent"
	leftSoft404    = "soft_404"
	leftForHome    = "redirected_home"
	leftOffSite    = "off_site"
	leftRepeated   = "repeated"
	leftNotHTML    = "not_html"
	leftTooLarge   = "too_large"
	leftListing    = "listing"
	leftOtherGenre = "other_kind"
)

// examine says why a fetched candidate is left out, or "" when it joins the sample.
func (s *sampler) examine(c candidate, f *evidence.Fetch) (view *genre.View, why string) {
	if why := s.obstacleOf(f); why != "" {
		return nil, string(why)
	}
	r := s.final(f)
	if r.Absent() {
		return nil, leftAbsent
	}
	if c, why = s.afterRedirects(c, r.URL); why != "" {
		return nil, why
	}
	if !r.IsHTML() {
		return nil, leftNotHTML
	}
	p, err := r.Page()
	if err != nil {
		return nil, leftTooLarge
	}
	view = genre.Of(&p.Visible)
	switch {
	case view.SaysNotFound(), slices.ContainsFunc(s.decoys(), func(d decoy) bool { return d.standsIn(r.URL, p, view) }):
		return nil, leftSoft404
	case !p.IsShell() && slices.ContainsFunc(s.kept, view.Repeats):
		return nil, leftRepeated
	case !s.isStore():
		return view, whyNoArticle(c, view)
	}
	if why = whyNoProduct(c, view); why == leftListing || c.fit == address.Unfit {
		s.listed.queue = append(s.listed.queue, withFit(s.fromLinks(p), address.Likely, address.Certain)...)
	}
	return view, why
}

// afterRedirects judges the candidate again by where it ended.
func (s *sampler) afterRedirects(c candidate, end *url.URL) (_ candidate, why string) {
	if address.SamePage(c.url, end) {
		return c, ""
	}
	kind, fit := s.fitOf(end)
	switch {
	case !address.SameSite(end.Host, s.origin.Host):
		return c, leftOffSite
	case kind == address.Home, s.home != nil && address.SamePage(end, s.home.URL):
		return c, leftForHome
	case s.tried[address.Identity(end)]:
		return c, leftRepeated
	case fit == address.Unfit && c.fit != address.Unfit:
		return c, leftOtherGenre
	case c.fit == address.Unfit:
		return c, ""
	case !address.IsTerse(end) || keepsName(c.url, end):
		fit = max(fit, min(c.fit, address.Likely))
	}
	c.url, c.kind, c.fit = end, kind, fit
	return c, ""
}

// keepsName tells a page that has moved, or ?p=7 ending at its slug, from a dead one that sends its readers to a section.
func keepsName(from, to *url.URL) bool {
	name := func(u *url.URL) string { return strings.TrimSuffix(path.Base(u.Path), path.Ext(u.Path)) }
	return from.RawQuery != "" || name(from) == name(to) || strings.Trim(name(from), "0123456789") == ""
}

// whyNoArticle asks more of the content the less the address says. A shell shows nothing either way.
func whyNoArticle(c candidate, view *genre.View) string {
	switch {
	case c.kind.AsArticle() != address.Certain && view.IsSection(),
		c.fit != address.Certain && address.IsTerse(c.url) && view.IsRunOfHeadlines():
		return leftListing
	case c.fit == address.Possible && !view.IsArticle(),
		c.kind != address.Article && (c.fit != address.Certain || c.kind == address.Item) && view.IsForSale():
		return leftOtherGenre
	}
	return ""
}

// whyNoProduct does the same for a store. A page at a product's address need show no price: that is for a check to find.
func whyNoProduct(c candidate, view *genre.View) string {
	if c.fit == address.Unfit {
		return leftListing
	}
	if c.fit == address.Certain && !address.IsTerse(c.url) {
		return ""
	}
	switch wares := view.Wares(); {
	case wares == genre.OneProduct:
		return ""
	case wares == genre.Listing, wares == genre.OtherProducts && c.fit == address.Possible:
		return leftListing
	case c.fit == address.Possible, c.fit == address.Likely && wares == genre.NoneSeen && view.IsArticle():
		return leftOtherGenre
	}
	return ""
}

// decoy is a page that a site may serve in place of a missing one.
type decoy struct {
	url  *url.URL
	view *genre.View
}

// findDecoys returns the home page, and what the made-up path got if that claimed success.
func (s *sampler) findDecoys() (decoys []decoy) {
	for _, r := range []*reply.Reply{s.home, s.content(s.Find(evidence.ForNotFound, ""))} {
		if r == nil || !r.IsHTML() {
			continue
		}
		if p, err := r.Page(); err == nil {
			decoys = append(decoys, decoy{r.URL, genre.Of(&p.Visible)})
		}
	}
	return decoys
}

// standsIn spares an app's shell, which is the same at every address and is what an agent gets.
func (d decoy) standsIn(at *url.URL, p *page.Page, view *genre.View) bool {
	isApp := p.IsShell() && (len(p.Scripts) > 0 || len(p.Headings) == 0)
	return address.SamePage(at, d.url) || !isApp && view.Repeats(d.view)
}
