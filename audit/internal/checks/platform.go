package checks

import (
	"github.com/sitewave-project/sitewave/audit/internal/formats/platform"
)

// platformOf goes by the home page. Even a wall or an error in its place may carry the platform's headers.
var platformOf = once(func(s *site) string {
	if s.home.Reply == nil {
		return ""
	}
	return platform.Of(s.home.Header, s.home.page)
})

func (s *site) platform() string { return platformOf(s) }

// cdn goes by the home page or, if that was never seen, the site's first reply.
func (s *site) cdn() string {
	if s.home.Reply != nil {
		return platform.CDN(s.home.Header)
	}
	for _, fetch := range s.Fetches {
		if len(fetch.Hops) > 0 {
			return platform.CDN(fetch.Hops[0].Header)
		}
	}
	return ""
}
