package challenge

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/internal/formats/address"
	"github.com/sitewave-project/sitewave/audit/internal/formats/page"
	"github.com/sitewave-project/sitewave/internal/host"
)

// kindByCues finds the walls that are worded in a way that no list foresees. A wall has only a few things to say,
// so a small page that leads nowhere is one when it touches on several of them. One alone may be said in passing.
func (n *notice) kindByCues() Kind {
	if !n.within(small) || n.leadsIntoSite() || address.KindOf(n.url) == address.Policy || n.isHeadedBySlug() {
		return None
	}

	needed := 2
	if n.linksElsewhere() {
		needed = 3
	}

	switch {
	case n.countCues(unbuiltCues) >= needed, n.countCues(hostingCues) >= needed:
		return Placeholder
	case n.hasField("textarea", "email", "tel", "password"), n.countCues(refusalCues) < needed:
		return None
	case n.mentions(testCues), n.mentions(waitCues):
		return Challenge
	}
	return Block
}

// linksElsewhere reports whether the page gives a mail address, a telephone number or another site, as a site of one page does.
func (n *notice) linksElsewhere() bool {
	return slices.ContainsFunc(n.page.Anchors, func(anchor page.Control) bool {
		target := n.page.Resolve(anchor.Href)
		return target == nil || !host.SameSite(target.Host, n.url.Host)
	})
}

// countCues returns how many of the lists have a phrase on the page.
func (n *notice) countCues(lists []phrases) int {
	count := 0
	for _, list := range lists {
		if n.mentions(list) {
			count++
		}
	}
	return count
}

func (n *notice) mentions(list phrases) bool {
	return slices.ContainsFunc(n.headlines, list.occurIn) || slices.ContainsFunc(n.sentences, list.occurIn)
}
