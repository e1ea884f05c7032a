package collect

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/genre"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/host"
)

// examine returns why a fetched candidate is left out, or "" and what it shows if it joins the sample.
// The product links of a store's listing become candidates in their turn.
func (s *sampler) examine(c candidate, f *evidence.Fetch) (view *genre.View, leftOut finding.Reason) {
	if obstacle := s.obstacleOf(f); obstacle != "" {
		return nil, obstacle
	}
	r := s.finalReply(f)
	if r.Absent() {
		return nil, finding.Absent
	}

	c, leftOut = s.afterRedirects(c, r.URL)
	if leftOut != "" {
		return nil, leftOut
	}

	if !r.IsHTML() {
		return nil, finding.NotHTML
	}
	p, err := r.Page()
	if err != nil {
		return nil, finding.TooLarge
	}

	view = genre.Of(&p.Visible)
	if s.isSoft404(r.URL, p, view) {
		return nil, finding.Soft404
	}
	if !p.IsShell() && slices.ContainsFunc(s.kept, view.Repeats) {
		return nil, finding.Repeated
	}
	if !s.isStore() {
		return view, whyNoArticle(c, view)
	}

	leftOut = whyNoProduct(c, view)
	if leftOut == finding.Listing {
		products := withFit(s.fromLinks(p), address.Likely, address.Certain)
		s.fromListings.queue = append(s.fromListings.queue, products...)
	}
	return view, leftOut
}

// afterRedirects classifies a candidate again by the address at which it ended, or returns why it is left out.
func (s *sampler) afterRedirects(c candidate, end *url.URL) (candidate, finding.Reason) {
	if address.SamePage(c.url, end) {
		return c, ""
	}

	kind, fit := s.classify(end)
	endsAtHome := kind == address.Home || (s.home != nil && address.SamePage(end, s.home.URL))
	switch {
	case !host.SameSite(end.Host, s.origin.Host):
		return c, finding.OffSite
	case endsAtHome:
		return c, finding.RedirectedHome
	case s.tried[address.Identity(end)]:
		return c, finding.Repeated
	case c.fit == address.Unfit:
		return c, "" // a listing is opened for its links, wherever it ends
	case fit == address.Unfit:
		return c, finding.OtherKind
	}

	// A page that has only moved keeps some of the fit of its first address.
	if !address.HasShortName(end) || keepsName(c.url, end) {
		fit = max(fit, min(c.fit, address.Likely))
	}
	return candidate{url: end, kind: kind, fit: fit, order: c.order}, ""
}

// keepsName reports whether a redirect looks like that of a page which has moved, or of an id such as ?p=7
// to its slug. A dead page that sends its readers to a section has a name, and loses it.
func keepsName(from, to *url.URL) bool {
	name := baseName(from)
	isID := from.RawQuery != "" || strings.Trim(name, "0123456789") == ""
	return isID || name == baseName(to)
}

// baseName returns the last segment of a URL's path, without its extension.
func baseName(u *url.URL) string {
	return strings.TrimSuffix(path.Base(u.Path), path.Ext(u.Path))
}

// whyNoArticle returns why a page is no article, or "". The less its address says, the more its content must show.
func whyNoArticle(c candidate, view *genre.View) finding.Reason {
	if c.kind.AsArticle() != address.Certain && view.IsSection() {
		return finding.Listing
	}
	if c.fit != address.Certain && address.HasShortName(c.url) && view.IsHeadlineList() {
		return finding.Listing
	}
	if c.fit == address.Possible && !view.IsArticle() {
		return finding.OtherKind
	}

	mayBeProduct := c.kind != address.Article && (c.fit != address.Certain || c.kind == address.Item)
	if mayBeProduct && view.IsForSale() {
		return finding.OtherKind
	}
	return ""
}

// whyNoProduct returns why a page is no product's, or "".
// A page at a product's address need show no price: that is for a check to find.
func whyNoProduct(c candidate, view *genre.View) finding.Reason {
	if c.fit == address.Unfit {
		return finding.Listing
	}
	if c.fit == address.Certain && !address.HasShortName(c.url) {
		return ""
	}

	offering := view.Offering()
	switch {
	case offering == genre.OneProduct:
		return ""
	case offering == genre.Listing:
		return finding.Listing
	case c.fit == address.Possible && offering == genre.OtherProducts:
		return finding.Listing
	case c.fit == address.Possible:
		return finding.OtherKind
	case c.fit == address.Likely && offering == genre.NoneSeen && view.IsArticle():
		return finding.OtherKind
	}
	return ""
}

// fallbackPage is a page that a site may serve, with a 2xx, in place of a missing one.
type fallbackPage struct {
	url  *url.URL
	view *genre.View
}

// findFallbackPages returns the home page, and the reply to the made-up path if that claimed success.
func (s *sampler) findFallbackPages() []fallbackPage {
	madeUp := s.okReply(s.Find(evidence.ForNotFound, ""))

	var pages []fallbackPage
	for _, r := range []*reply.Reply{s.home, madeUp} {
		if r == nil || !r.IsHTML() {
			continue
		}
		if p, err := r.Page(); err == nil {
			pages = append(pages, fallbackPage{url: r.URL, view: genre.Of(&p.Visible)})
		}
	}
	return pages
}

// isSoft404 reports whether a page says that it is missing, or is one of the site's fallback pages.
func (s *sampler) isSoft404(location *url.URL, p *page.Page, view *genre.View) bool {
	if view.SaysNotFound() {
		return true
	}

	// An app's shell is the same at every address, and is what an agent gets, so repeating another page is not held against it.
	isAppShell := p.IsShell() && (len(p.Scripts) > 0 || len(p.Headings) == 0)
	for _, fallback := range s.fallbackPages() {
		if address.SamePage(location, fallback.url) {
			return true
		}
		if !isAppShell && view.Repeats(fallback.view) {
			return true
		}
	}
	return false
}
