package derive

import (
	"errors"
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/store"
)

// offer is what one parent holds of a site.
type offer struct {
	site   store.Site
	parent Parent
}

// cursor is a place in a parent's sites.
type cursor struct {
	parent Parent
	next   func() (store.Site, error, bool)
}

var errShortParent = errors.New("a run or dataset has fewer sites than its list")

// nextOffers returns every parent's offer for the next listed site.
func nextOffers(cursors []cursor) ([]offer, error) {
	offers := make([]offer, len(cursors))
	for i, cursor := range cursors {
		site, err, more := cursor.next()
		if err != nil {
			return nil, err
		}
		if !more {
			return nil, errShortParent
		}
		offers[i] = offer{site: site, parent: cursor.parent}
	}
	return offers, nil
}

// choice is the offer that a new run takes for a site.
type choice struct {
	offer
	overlaps bool // another parent made an attempt of its own
}

// choose takes the best attempt, and withholds the site if any parent does.
func choose(offers []offer) choice {
	best := slices.MaxFunc(offers, func(a, b offer) int { return store.CompareAttempts(&a.site.Attempt, &b.site.Attempt) })
	chosen := choice{offer: best}
	for _, other := range offers {
		if other.site.Withheld {
			chosen.site.Withheld = true
		}
		tried := other.site.Site.Attempt > 0
		if tried && other.site.Site.ScanID != best.site.Site.ScanID {
			chosen.overlaps = true
		}
	}
	return chosen
}
