package checks

import (
	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/redirects"
)

// isPlaceholder reports whether the home page is a placeholder, and no page was found behind it.
func (view *visitView) isPlaceholder() bool {
	return view.home.obstacle == finding.Placeholder && view.pagesRead() == 0
}

// sawOnlyWall reports whether none of the evidence is of the site: it is a placeholder,
// or the crawler that made the visit took a wall's host for the site's origin.
func (view *visitView) sawOnlyWall() bool {
	if view.Outcome != finding.Audited {
		return false
	}
	if view.isPlaceholder() {
		return true
	}
	isWall := view.home.Reply != nil && view.home.IsWall()
	return isWall && len(view.home.fetch.Hops) > 1 && redirects.Origin(view.Visit, view.replies) != view.Origin
}

// standsForMissingPage reports whether a gate or a placeholder is only what an open site serves at paths that it does not have.
func (view *visitView) standsForMissingPage(fetched fetchView) bool {
	if view.home.page == nil || fetched.Reply == nil || fetched.Status/100 != 2 {
		return false
	}
	if fetched.obstacle == finding.Placeholder {
		return true
	}
	if fetched.obstacle != finding.Gated {
		return false
	}
	madeUp := view.Find(evidence.ForNotFound, "").Last()
	return madeUp != nil && view.replies.Read(madeUp).Obstacle() == finding.Gated
}
