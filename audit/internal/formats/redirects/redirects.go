// Package redirects works out where a site lives from the redirects of its home page.
package redirects

import (
	"net/url"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/challenge"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/internal/host"
)

// Origin returns the origin at which the home page's redirects end. If they end at a wall, it returns
// the last origin on the way that is the site's own. The visit must hold a fetch of the home page.
func Origin(visit *evidence.Visit, replies *reply.Cache) string {
	home := visit.Find(evidence.ForHome, "")
	route := routeOf(home)
	if len(route) == 0 {
		return visit.Origin
	}
	start := route[0]
	end := route[len(route)-1]
	robots := visit.Find(evidence.ForRobots, host.Origin(start))
	// A site that still serves its own robots.txt has not moved to a host that only refuses us.
	isTurnedAway := endsInRefusal(home, replies) && servesRobots(start, robots, replies)
	if !isTurnedAway && !endsAtWall(home, end, replies) {
		return host.Origin(end)
	}

	own := start
	for _, step := range route[1:] {
		belongsToWall := host.Equal(step.Host, end.Host) || challenge.SuggestedBy(step)
		if belongsToWall && !hasSameName(step, own) && !servesRobots(step, robots, replies) {
			break
		}
		own = step
	}
	return host.Origin(own)
}

// routeOf lists the addresses that a fetch was led to, with the last even if the request for it failed.
// An address that the host policy refuses, or that is beyond the limit of redirects, does not count.
func routeOf(f *evidence.Fetch) []*url.URL {
	addresses := []string{f.URL}
	for _, hop := range f.Hops {
		addresses = append(addresses, hop.URL)
	}
	if f.Failure != "" && f.Failure != finding.Policy && f.Failure != finding.Redirects {
		addresses = append(addresses, f.FailedURL)
	}

	var route []*url.URL
	for _, address := range slices.Compact(addresses) {
		if u, err := url.Parse(address); err == nil {
			route = append(route, u)
		}
	}
	return route
}

// endsAtWall judges by the last reply or, if that shows no page, by its address.
func endsAtWall(f *evidence.Fetch, end *url.URL, replies *reply.Cache) bool {
	if f.Final() == nil {
		return challenge.SuggestedBy(end)
	}
	final := replies.Read(f.Final())
	return final.IsWall() || (!final.OK() && challenge.SuggestedBy(end))
}

func endsInRefusal(f *evidence.Fetch, replies *reply.Cache) bool {
	return f.Failure == "" && f.Last() != nil && replies.Read(f.Last()).Obstacle() == finding.Refused
}

// hasSameName reports whether two addresses have the same host name, but for "www.".
func hasSameName(u, other *url.URL) bool {
	return host.Equal(host.WithoutWWW(u.Host), host.WithoutWWW(other.Host))
}

// servesRobots reports whether the request for a site's robots.txt ended at the file of a step's host.
// The site then lives on that host, and a wall there is its own.
func servesRobots(step *url.URL, robots *evidence.Fetch, replies *reply.Cache) bool {
	last := robots.Last()
	if last == nil || last.URL != host.Origin(step)+"/robots.txt" {
		return false
	}
	file := replies.Read(last)
	return file.OK() && !file.IsHTML()
}
