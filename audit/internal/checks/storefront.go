package checks

import (
	"net/url"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/storefront"
)

var storefrontChecks = []check{
	{Check: finding.Check{
		ID: "listing.reachable", Revision: 1, Class: finding.Heuristic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       "Products can be browsed",
		PassesWhen:  "a listing or search page gives product links, outside its menus, without JavaScript",
		Source:      "Agent Usability Rating methodology",
		Severity:    finding.SeverityHigh,
		Remediation: "Link to a category from the home page, and render its product grid on the server, as ordinary links.",
	}, site: judgeListing},
	policyCheck(storefront.Returns, "Returns policy", finding.SeverityHigh),
	policyCheck(storefront.Shipping, "Shipping policy", finding.SeverityMedium),
	policyCheck(storefront.Privacy, "Privacy policy", finding.SeverityLow),
	policyCheck(storefront.Terms, "Terms of sale or service", finding.SeverityLow),
}

func policyCheck(policy storefront.Policy, title string, severity finding.Severity) check {
	return check{Check: finding.Check{
		ID: "policy." + string(policy), Revision: 1, Class: finding.Heuristic, Collector: finding.Commerce, Scope: finding.OncePerSite,
		Title:       title,
		PassesWhen:  "the page is linked or at a platform's usual path, and has readable text",
		Source:      "Agent Usability Rating methodology",
		Severity:    severity,
		Remediation: "Publish your " + strings.ToLower(title) + " as an HTML page that needs no JavaScript, link to it by name from the footer, and allow it in robots.txt.",
	}, site: func(s *site) verdict { return s.judgePolicy(policy) }}
}

var storeOf = once(func(s *site) storefront.Store {
	store := storefront.Store{Origin: &url.URL{}}
	if origin, err := url.Parse(s.Origin); err == nil {
		store.Origin = origin
	}
	if s.home.ok() {
		store.Home = s.home.Reply
	}
	if madeUp := s.look(s.Find(evidence.ForNotFound, "")); madeUp.ok() {
		store.MadeUp = madeUp.Reply
	}
	for _, sampled := range s.sample {
		if sampled.ok() {
			store.Products = append(store.Products, sampled.Reply)
		}
	}
	return store
})

func judgeListing(s *site) verdict {
	return s.judgePlaces(s.All(evidence.ForListing), func(seen sight) verdict {
		outcome, products := storeOf(s).ReadListing(seen.Reply)
		if outcome == storefront.Unreadable {
			return fail("no_links", "the page has no product links without JavaScript")
		}
		return ifFound(outcome, pass("product links: %d", products))
	})
}

func (s *site) judgePolicy(policy storefront.Policy) verdict {
	places := slices.DeleteFunc(s.All(evidence.ForPolicy), func(f *evidence.Fetch) bool {
		return !slices.Contains(strings.Fields(f.Topic), string(policy))
	})
	return s.judgePlaces(places, func(seen sight) verdict {
		outcome, characters := storeOf(s).ReadPolicy(policy, seen.fetch.URL, seen.Reply)
		if outcome == storefront.Unreadable {
			return fail("unreadable", "the page has next to no text without JavaScript, or is a file such as a PDF")
		}
		return ifFound(outcome, pass("%d characters of text", characters))
	})
}

func ifFound(outcome storefront.Outcome, found verdict) verdict {
	switch outcome {
	case storefront.Found:
		return found
	case storefront.TooLarge:
		return skip(finding.TooLarge)
	}
	return fail(finding.Soft404, "the home page or a page for unknown addresses stands in its place").asRead()
}

// judgePlaces passes on the first page that does. Otherwise the first place, which was the likeliest, decides;
// but a page is missing only if we saw all of the home page, and each place that it linked to.
func (s *site) judgePlaces(places []*evidence.Fetch, judge func(sight) verdict) verdict {
	best := skip(finding.NotCollected)
	for i, fetch := range places {
		seen := s.look(fetch)
		v := seen.skipped()
		if seen.ok() {
			v = judge(seen).quoting(fetch.URL).from(seen)
		} else if seen.blind == "" {
			v = fail(finding.Absent, "neither linked nor at a usual path (HTTP %d)", seen.Status).quoting(fetch.URL).from(seen)
		}
		if v.status == finding.Pass {
			return v
		}
		if i == 0 || best.missing() && !v.missing() && (v.status == finding.Fail || storeOf(s).Links(fetch.URL)) {
			best = v
		}
	}
	switch {
	case !best.missing():
	case s.home.blind != "":
		return s.home.skipped()
	case s.home.Cut():
		return skip(finding.TooLarge).saying("not linked in the part of the home page that was read").from(s.home)
	}
	return best
}
