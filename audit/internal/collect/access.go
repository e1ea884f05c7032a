package collect

import (
	"slices"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/robots"
)

const chromeUserAgent = "Mozilla/5.0 (Windows NT 10.0; Win64; x64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/150.0.0.0 Safari/537.36"

// accessReserve is the part of a site's budget that is kept for the
// 18 access requests, with a few to spare for the redirects of the page before them.
const accessReserve = 22

// collectAccess asks for the same pages as Chrome and then as each agent. Nothing but the
// User-Agent string differs, so that nothing else can explain a difference in the replies.
func (v *visitor) collectAccess() {
	pages := []string{v.homeURL()}
	if inner := v.innerPage(); inner != "" {
		pages = append(pages, inner)
	}

	v.requestAs(evidence.Browser, chromeUserAgent, pages)

	// Shopping agents weigh most, so they go before the budget runs out or the site limits our rate.
	for _, kind := range []robots.Probe{robots.ShoppingProbe, robots.CrawlerProbe} {
		for _, bot := range robots.Bots() {
			if bot.Probe == kind {
				v.requestAs(bot.Token, bot.UserAgent, pages)
			}
		}
	}
}

// requestAs sends an access request for each page, under an agent's User-Agent string.
func (v *visitor) requestAs(agent, userAgent string, pages []string) {
	for _, location := range pages {
		request := pageRequest(evidence.ForAccess, agent, location)
		request.Header.Set("User-Agent", userAgent)
		v.fetcher.Do(request)
	}
}

// innerPage returns the first sampled page that we read or, with none, the first at which we were
// turned away: a site that guards all but its home page must not look open. With neither, it returns "".
func (v *visitor) innerPage() string {
	sample := v.All(evidence.ForSample)
	for _, f := range sample {
		if r := v.okReply(f); r != nil {
			return r.URL.String()
		}
	}

	for _, f := range slices.Concat(sample, v.All(evidence.ForCandidate)) {
		switch v.obstacleOf(f) {
		case finding.Challenged, finding.Refused, finding.PaymentRequired:
			return f.URL
		}
	}
	return ""
}
