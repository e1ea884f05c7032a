package checks

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/audit/robots"
)

// In these checks a block or refusal is the thing measured, and so a fail.
var accessChecks = []check{
	{Check: finding.Check{
		ID: "access.no_challenge", Revision: 1, Class: finding.Heuristic, Collector: finding.Core, Scope: finding.OncePerSite,
		Title:       "Pages are served without a challenge",
		PassesWhen:  "no request of ours for a page was challenged or blocked; warns if some were",
		Source:      "AgentSpeed rubric; the bot managers' own challenge and block pages",
		Severity:    finding.SeverityHigh,
		Remediation: "Let clients that obey robots.txt read public pages without a challenge. Keep challenges for sign-in, checkout and forms.",
	}, site: judgeNoChallenge},
	{Check: finding.Check{
		ID: "access.browser", Revision: 1, Class: finding.Heuristic, Collector: finding.Access, Scope: finding.OncePerSite,
		Title:       "A browser's User-Agent is served",
		PassesWhen:  "Chrome's User-Agent string gets neither block nor challenge; otherwise the site is flagged scanner_blocked",
		Source:      "Agent Usability Rating methodology",
		Severity:    finding.SeverityHigh,
		Remediation: "Relax the bot manager's rules for data-centre addresses and clients without JavaScript: agents fetch from such places.",
	}, site: judgeBrowser},
	{Check: finding.Check{
		ID: "access.shopping_agents", Revision: 1, Class: finding.Heuristic, Collector: finding.Access, Scope: finding.OncePerSite,
		Title:       "Shopping agents are served",
		PassesWhen:  "no user-triggered agent's User-Agent string gets a block, a challenge or a shell in place of content; warns if some do",
		Unit:        "share of agents served",
		Source:      "Agent Usability Rating methodology",
		Severity:    finding.SeverityHigh,
		Remediation: "Allow ChatGPT-User, Claude-User, Perplexity-User and meta-externalfetcher in your firewall and bot manager: each fetches a page because a person asked.",
	}, site: judgeProbes(robots.ShoppingProbe)},
	{Check: finding.Check{
		ID: "access.crawlers", Revision: 1, Class: finding.Heuristic, Collector: finding.Access, Scope: finding.OncePerSite,
		Title:       "AI crawlers are served",
		PassesWhen:  "no AI crawler's User-Agent string gets a block, a challenge or a shell in place of content; warns if some do",
		Unit:        "share of crawlers served",
		Source:      "Agent Usability Rating methodology",
		Severity:    finding.SeverityMedium,
		Remediation: "State your policy towards GPTBot, ClaudeBot, OAI-SearchBot and PerplexityBot in robots.txt, and let through the firewall those that you allow there.",
	}, site: judgeProbes(robots.CrawlerProbe)},
}

// turnedAway returns the block or challenge that a request met, or "".
func turnedAway(seen sight) finding.Treatment {
	switch {
	case seen.Reply == nil:
		return ""
	case seen.blind == finding.Challenged && seen.Class() == reply.Challenge:
		return finding.TreatedChallenge
	case seen.blind == finding.Challenged, seen.blind == finding.PaymentRequired, seen.blind == finding.Refused:
		return finding.TreatedBlock
	}
	return ""
}

// pageRequests are our own requests for pages.
func (s *site) pageRequests() []sight {
	pages := []sight{s.look(s.home.fetch)}
	for _, fetch := range s.Fetches {
		switch fetch.Purpose {
		case evidence.ForSample, evidence.ForCandidate:
			pages = append(pages, s.look(fetch))
		case evidence.ForListing, evidence.ForPolicy:
			// Another host's wall is not the site's, and the refusal of an address that we guessed may be only its 404.
			seen := s.look(fetch)
			if seen.Reply != nil && seen.URL.Host == storeOf(s).Origin.Host && (seen.blind != finding.Refused || storeOf(s).Links(fetch.URL)) {
				pages = append(pages, seen)
			}
		}
	}
	return pages
}

func judgeNoChallenge(s *site) verdict {
	var served, stopped []sight
	pages := s.pageRequests()
	for _, seen := range pages {
		if turnedAway(seen) != "" {
			stopped = append(stopped, seen)
		} else if seen.ok() {
			served = append(served, seen)
		}
	}
	const detail = "page requests challenged or blocked: %d of %d"
	answered := len(served) + len(stopped)
	switch {
	case answered == 0:
		return skip(cmp.Or(pages[0].blind, finding.NoPage)).citing(pages[0])
	case len(stopped) == 0:
		return pass(detail, 0, answered).citing(served[0])
	case len(served) == 0:
		return fail(stopped[0].blind, detail, len(stopped), answered).citing(stopped[0])
	}
	return warn(stopped[0].blind, detail, len(stopped), answered).citing(stopped[0])
}

// citing names the exchange behind a verdict that the length of its body does not bear on.
func (v verdict) citing(seen sight) verdict {
	if last := seen.fetch.Last(); last != nil {
		v.evidence = last.ID
	}
	return v
}

// probe is how a site treated one User-Agent string, at the page where it fared worst.
type probe struct {
	treatment finding.Treatment // empty when no request told anything
	admitted  bool              // it got all that there was to get, even if that is a shell
	partial   bool              // some request told nothing
	seen      sight
}

// severity orders outcomes. A shell that everyone gets is no worse treatment than content, only less to read.
func (p probe) severity() int {
	rank := slices.Index([]finding.Treatment{"", finding.TreatedContent, finding.TreatedShell, finding.TreatedChallenge, finding.TreatedBlock}, p.treatment)
	if p.treatment != "" && !p.admitted {
		rank += 10
	}
	return rank
}

var probesOf = once(func(s *site) map[string]probe {
	probes := map[string]probe{}
	for _, fetch := range s.All(evidence.ForAccess) {
		next := s.treatment(fetch)
		worst, known := probes[fetch.Topic]
		partial := worst.partial || next.treatment == ""
		if !known || next.severity() > worst.severity() {
			worst = next
		}
		worst.partial = partial
		probes[fetch.Topic] = worst
	}
	return probes
})

// treatment classes the reply to one probe. A timeout, a rate limit, a server error or robots.txt tells nothing.
func (s *site) treatment(fetch *evidence.Fetch) probe {
	p := probe{seen: s.look(fetch)}
	baseline := s.baseline(fetch.URL)
	switch p.treatment = turnedAway(p.seen); {
	case p.seen.blind == finding.PaymentRequired && baseline == nil:
		p.treatment = "" // a paywall for everyone says nothing of agents, or of our address
	case p.treatment != "", p.seen.blind != "":
	case !p.seen.ok():
		if baseline != nil {
			p.treatment = finding.TreatedBlock // a 404 for this agent alone
		}
	case baseline != nil && s.isHome(p.seen.URL) && !s.isHome(baseline.URL):
		p.treatment = finding.TreatedBlock // sent back to the home page
	case isHollow(p.seen.Reply):
		p.treatment, p.admitted = finding.TreatedShell, baseline == nil || isHollow(baseline)
	default:
		p.treatment, p.admitted = finding.TreatedContent, true
	}
	return p
}

// isHollow holds for a shell, and for a 2xx that is no HTML and says as little. Markdown in a page's place is content.
func isHollow(r *reply.Reply) bool {
	const fewestBytes = 200
	return r.Class() == reply.Shell || !r.IsHTML() && len(bytes.TrimSpace(r.Body())) < fewestBytes
}

// baseline returns a page as Chrome got it or, if Chrome did not, as we did. It is nil if neither did.
func (s *site) baseline(address string) *reply.Reply {
	asChrome := slices.DeleteFunc(s.All(evidence.ForAccess), func(f *evidence.Fetch) bool { return f.Topic != evidence.Browser })
	for _, fetch := range slices.Concat(asChrome, s.All(evidence.ForHome), s.All(evidence.ForSample)) {
		if seen := s.look(fetch); seen.ok() && (fetch.URL == address || seen.URL.String() == address) {
			return seen.Reply
		}
	}
	return nil
}

// untold is the verdict on a probe that told nothing.
func (p probe) untold() verdict {
	switch {
	case p.seen.fetch == nil:
		return skip(finding.NotCollected)
	case p.seen.blind == "":
		return skip(finding.NoPage).citing(p.seen)
	}
	return p.seen.skipped()
}

// reason says why a probe was not admitted.
func (p probe) reason() finding.Reason {
	if p.treatment == finding.TreatedShell {
		return "shell"
	}
	return cmp.Or(p.seen.blind, finding.Refused)
}

func (s *site) treatmentOf(token string) finding.Treatment { return probesOf(s)[token].treatment }

// scannerBlocked reports whether even a browser's User-Agent string was turned away from our address.
func (s *site) scannerBlocked() bool {
	treatment := s.treatmentOf(evidence.Browser)
	return treatment == finding.TreatedBlock || treatment == finding.TreatedChallenge
}

func judgeBrowser(s *site) verdict {
	chrome := probesOf(s)[evidence.Browser]
	switch {
	case chrome.treatment == "":
		return chrome.untold()
	case s.scannerBlocked():
		return fail(chrome.reason(), "Chrome's User-Agent string got a %s from our address", chrome.treatment).citing(chrome.seen)
	case chrome.partial:
		return pass("Chrome's User-Agent string was served one page; the other request told nothing").atMost(finding.Medium).citing(chrome.seen)
	}
	return pass("Chrome's User-Agent string was served").citing(chrome.seen)
}

// judgeProbes gives the share of agents that were admitted, among those of which we learnt anything.
func judgeProbes(kind robots.Probe) func(*site) verdict {
	return func(s *site) verdict {
		var admitted, stopped, untold []probe
		var notes []string
		confidence := finding.High
		for _, bot := range robots.Bots() {
			switch p := probesOf(s)[bot.Token]; {
			case bot.Probe != kind:
			case p.treatment == "":
				untold, notes, confidence = append(untold, p), append(notes, bot.Token+": unknown"), finding.Medium
			case !p.admitted:
				stopped, notes = append(stopped, p), append(notes, bot.Token+": "+string(p.treatment))
			default:
				if admitted = append(admitted, p); p.partial {
					confidence = finding.Medium
				}
			}
		}
		told := slices.Concat(stopped, admitted)
		if len(told) == 0 {
			return untold[0].untold()
		}
		if s.scannerBlocked() {
			notes = append(notes, "Chrome's was turned away too")
		}
		v := byShare(len(admitted), len(told), "User-Agent strings served from our address: %d of %d%s",
			len(admitted), len(told), strings.Join(slices.Insert(notes, 0, ""), "; "))
		if len(stopped) > 0 {
			v.reason = stopped[0].reason()
		}
		return v.measuring(float64(len(admitted)) / float64(len(told))).atMost(confidence).citing(told[0].seen)
	}
}
