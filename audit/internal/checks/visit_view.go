package checks

import (
	"net/url"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

// visitView is a visit with its pages parsed, as the checks read it.
type visitView struct {
	*evidence.Visit
	replies  *reply.Cache
	home     fetchView
	sample   []fetchView // the sampled pages, those pinned but unread included
	readings map[any]any // the results of the functions that [perVisit] made
}

// newVisitView returns a view whose pages are still to be read.
func newVisitView(visit *evidence.Visit, replies *reply.Cache) *visitView {
	return &visitView{Visit: visit, replies: replies, readings: map[any]any{}}
}

// readPages parses the home page and the sample.
func (view *visitView) readPages() {
	view.home = view.readPage(view.Find(evidence.ForHome, ""))
	if view.home.Reply != nil {
		view.replies.NoteHomePage(view.home.fetch.Last())
	}
	for _, fetch := range view.All(evidence.ForSample) {
		view.sample = append(view.sample, view.readSampledPage(fetch))
	}
}

// perVisit returns a function that calls compute once for each visit, so that several checks can share the result.
// If compute panics, nothing is kept, and each check that needs the result is skipped.
func perVisit[T any](compute func(*visitView) T) func(*visitView) T {
	key := &compute // functions cannot be map keys, but their variables' addresses can
	return func(view *visitView) T {
		if result, ok := view.readings[key]; ok {
			return result.(T)
		}
		result := compute(view)
		view.readings[key] = result
		return result
	}
}

// read returns the view of a fetch, which may be nil. Unless it has an obstacle, its reply is a 2xx, a 404 or a 410.
func (view *visitView) read(fetch *evidence.Fetch) fetchView {
	if fetch == nil {
		return fetchView{obstacle: finding.NotCollected}
	}

	last := fetch.Final()
	if fetch.AsMadeUp {
		last = view.Find(evidence.ForNotFound, "").Final()
	}
	if last == nil {
		return fetchView{fetch: fetch, obstacle: fetch.Failure}
	}

	final := view.replies.Read(last)
	fetched := fetchView{Reply: final, fetch: fetch, obstacle: final.Obstacle()}
	switch {
	case fetch.Purpose.IsPage() && final.Refresh() != nil:
		fetched.obstacle = finding.Redirects // it was not followed, so the page itself was not seen
	case (!fetch.Purpose.IsPage() || fetch.Purpose == evidence.ForNotFound) && view.standsForMissingPage(fetched):
		fetched.obstacle = ""
	}
	return fetched
}

// readSampledPage reads a page of the sample. One that was pinned may be a file, to which no page check applies.
func (view *visitView) readSampledPage(fetch *evidence.Fetch) fetchView {
	fetched := view.read(fetch)
	if fetched.ok() && !fetched.IsHTML() {
		fetched.obstacle = finding.NoPage
		return fetched
	}
	return view.readPage(fetch)
}

// readPage reads a fetch as an HTML page. Unless it has an obstacle, the page is parsed.
func (view *visitView) readPage(fetch *evidence.Fetch) fetchView {
	fetched := view.read(fetch)
	if fetched.obstacle == "" {
		fetched.page, fetched.obstacle = parsePage(fetched.Reply)
	}
	return fetched
}

// parsePage returns the page in a reply, or the reason why there is none.
func parsePage(r *reply.Reply) (*page.Page, finding.Reason) {
	if obstacle := r.Obstacle(); obstacle != "" {
		return nil, obstacle
	}
	if !r.OK() {
		return nil, finding.NoPage
	}
	parsed, err := r.Page()
	if err != nil {
		return nil, finding.TooLarge
	}
	return parsed, ""
}

// readMadeUpPath returns what the site served at a path that cannot exist.
func (view *visitView) readMadeUpPath() fetchView {
	return view.read(view.Find(evidence.ForNotFound, ""))
}

// pagesRead counts the sampled pages that were read and parsed.
func (view *visitView) pagesRead() int {
	read := 0
	for _, sampled := range view.sample {
		if sampled.obstacle == "" {
			read++
		}
	}
	return read
}

// sampledAddresses lists the addresses of the sample, read or not.
func (view *visitView) sampledAddresses() []string {
	var addresses []string
	for _, fetch := range view.All(evidence.ForSample) {
		addresses = append(addresses, fetch.URL)
	}
	return addresses
}

// isHomeFetch reports whether a page was requested as the home page.
func (view *visitView) isHomeFetch(fetched fetchView) bool { return fetched.fetch == view.home.fetch }

// isHomeAddress reports whether an address is a site's root, or the one at which the home page was served.
func (view *visitView) isHomeAddress(u *url.URL) bool {
	if len(u.Path) <= 1 && address.Untracked(u).RawQuery == "" {
		return true
	}
	return view.home.Reply != nil && address.SamePage(u, view.home.URL)
}
