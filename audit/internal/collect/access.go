package collect

import (
	"net/http"
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/fetch"
	"github.com/sitewave-project/sitewave/audit/robots"
)

const chromeUserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Safari/537.36"

// accessReserve is the requests that the probes need, and a few for the redirects of the page before them.
const accessReserve = 22

// collectAccess asks for the same pages as Chrome and then as each agent. Nothing but the
// User-Agent string differs, so that nothing else can explain a difference in the replies.
func (v *visitor) collectAccess() {
	pages := []string{v.homeURL()}
	if inner := v.innerPage(); inner != "" {
		pages = append(pages, inner)
	}
	ask := func(agent, userAgent string) {
		for _, page := range pages {
			v.session.Do(fetch.Request{
				Purpose: evidence.ForAccess, Topic: agent, URL: page,
				Header: http.Header{"User-Agent": {userAgent}, "Accept": {acceptHTML}},
			})
		}
	}
	ask(evidence.Browser, chromeUserAgent)
	// Shopping agents weigh most, and so go before the budget or the site's patience runs out.
	for _, kind := range []robots.Probe{robots.ShoppingProbe, robots.CrawlerProbe} {
		for _, bot := range robots.Bots() {
			if bot.Probe == kind {
				ask(bot.Token, bot.UserAgent)
			}
		}
	}
}

// innerPage returns the first sampled page that we read or, with none, the first at which we were
// turned away: a site that guards all but its home page must not look open.
func (v *visitor) innerPage() string {
	sample := v.All(evidence.ForSample)
	for _, f := range sample {
		if r := v.content(f); r != nil {
			return r.URL.String()
		}
	}
	for _, f := range slices.Concat(sample, v.All(evidence.ForCandidate)) {
		if r := v.final(f); r != nil && slices.Contains([]finding.Reason{finding.Challenged, finding.Refused, finding.PaymentRequired}, r.Obstacle()) {
			return f.URL
		}
	}
	return ""
}
