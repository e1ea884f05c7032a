package collect

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
)

// findOrigin knocks at the site's doors until one answers, and follows the home page to the site's origin.
func (v *visitor) findOrigin() finding.State {
	door, outcome := v.findDoor()
	if outcome != finding.Audited {
		return outcome
	}
	v.Origin = door
	if v.session.Robots(door).OptsOut() {
		return finding.OptedOut
	}
	home := v.getPage(evidence.ForHome, "", door+"/")
	if end, err := url.Parse(endOf(home)); err == nil {
		v.Origin = fetch.Origin(end)
	}
	v.origin, _ = url.Parse(v.Origin) // made from a URL that parsed
	v.robots, v.home = v.session.Robots(v.Origin), v.content(home)
	if v.robots.OptsOut() {
		return finding.OptedOut
	}
	return finding.Audited
}

// endOf returns the furthest address that a fetch was led to and that we may deal with.
func endOf(f *evidence.Fetch) string {
	if f.Failure != "" && f.Failure != finding.Policy && f.Failure != finding.Redirects {
		return f.FailedURL
	}
	if last := f.Last(); last != nil {
		return last.URL
	}
	return f.URL
}

// findDoor returns the first origin whose robots.txt gets a final reply or, failing that, any reply.
func (v *visitor) findDoor() (string, finding.State) {
	var answered string
	for i, schemes := range doors(v.Entry.Domain) {
		for _, origin := range schemes {
			knock := v.session.Robots(origin).Fetch
			switch {
			case knock.Failure == finding.Policy && knock.Last() == nil && i == 0:
				return "", finding.Rejected
			case knock.Failure == "", knock.Failure == finding.Redirects:
				return origin, finding.Audited
			case knock.Last() != nil:
				answered = cmp.Or(answered, origin)
			}
			if !knock.NoConnection || knock.Last() != nil {
				break // plain http is only for a host to which https cannot connect
			}
		}
	}
	if answered == "" {
		return "", finding.Unreachable
	}
	return answered, finding.Audited
}

// doors lists the origins to try: for each name of the site, https and then http.
// An entry that gives its scheme has only the one.
func doors(domain string) [][]string {
	if given, err := url.Parse(domain); err == nil && strings.Contains(domain, "://") {
		return [][]string{{fetch.Origin(given)}}
	}
	names := []string{domain}
	host := (&url.URL{Host: domain}).Hostname()
	if bare, listedWithWWW := strings.CutPrefix(domain, "www."); listedWithWWW {
		names = append(names, bare)
	} else if _, err := netip.ParseAddr(host); err != nil && strings.Contains(host, ".") {
		names = append(names, "www."+domain)
	}
	var origins [][]string
	for _, name := range names {
		origins = append(origins, []string{
			fetch.Origin(&url.URL{Scheme: "https", Host: name}), fetch.Origin(&url.URL{Scheme: "http", Host: name}),
		})
	}
	return origins
}
