package checks

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
	"github.com/sitewave-project/sitewave/rubrics"
)

func TestTheListIsWhole(t *testing.T) {
	seen := map[string]bool{}
	for _, c := range all {
		described := []string{c.ID, string(c.Class), string(c.Collector), c.Title, c.PassesWhen, c.Source, string(c.Severity), c.Remediation}
		if seen[c.ID] || c.Revision < 1 || slices.Contains(described, "") || (c.site != nil) != (c.Scope == finding.OncePerSite) || (c.page != nil) == (c.site != nil) {
			t.Errorf("%s is repeated, lacks part of its description, or has the wrong function for its scope", c.ID)
		}
		seen[c.ID] = true
	}
	for _, rubric := range rubrics.Builtin() {
		if _, err := rubric.Validate(Catalogue()); err != nil {
			t.Error(err)
		}
	}
}

// everyFetch is a visit in which each kind of request got what answer makes of it.
func everyFetch(vertical finding.Vertical, answer func(evidence.Purpose, string, string) *evidence.Fetch) *evidence.Visit {
	visit := visitOf(vertical, answer(evidence.ForRobots, origin, "/robots.txt"), answer(evidence.ForHome, "", "/"),
		answer(evidence.ForNotFound, "", "/made-up"), answer(evidence.ForSample, "", "/page"), answer(evidence.ForMarkdown, "", "/"))
	for _, d := range Documents(visit.Settings) {
		visit.Fetches = append(visit.Fetches, answer(evidence.ForDocument, d.Path, d.Path))
	}
	return visit
}

func TestCouldNotLookIsNeverAFail(t *testing.T) {
	for status, reason := range map[int]finding.Reason{0: finding.Timeout, 402: finding.PaymentRequired, 403: finding.Refused, 430: finding.RateLimited, 503: finding.ServerError} {
		for _, vertical := range []finding.Vertical{finding.Publisher, finding.Ecommerce} {
			result := Run(everyFetch(vertical, func(purpose evidence.Purpose, topic, path string) *evidence.Fetch {
				if status == 0 {
					return failed(purpose, topic, path, finding.Timeout)
				}
				return served(purpose, topic, path, status, "no")
			}), &reply.Cache{})
			for _, f := range result.Findings {
				if f.Status != finding.Skip && f.Check != "access.no_challenge" || f.Reason == finding.CheckError {
					t.Errorf("HTTP %d: %s is %s/%s", status, f.Check, f.Status, f.Reason)
				}
			}
			if site := result.Site; site.Reason != reason || site.Confidence != finding.Low || result.Transient != slices.Contains(transientReasons, reason) {
				t.Errorf("HTTP %d: reason %s, confidence %s, transient %v", status, site.Reason, site.Confidence, result.Transient)
			}
		}
	}
}

func TestNoReplyMakesACheckPanic(t *testing.T) {
	draw := rand.New(rand.NewPCG(1, 2))
	bodies := []string{"", "null", "[]", "{}", `{"ucp":{"services":7},"entries":[null],"linkset":[0]}`, "\xff\xfe<\x00", "# Title", "\x1f\x8b\x08", `<html><script type="application/ld+json">[[{"@type":[null]}]]</script>`}
	for range 300 {
		visit := everyFetch(finding.Ecommerce, func(purpose evidence.Purpose, topic, path string) *evidence.Fetch {
			fetch := served(purpose, topic, path, []int{200, 200, 204, 301, 404}[draw.IntN(5)], bodies[draw.IntN(len(bodies))])
			if draw.IntN(4) == 0 {
				return cut(fetch)
			}
			return fetch
		})
		for _, f := range Run(visit, &reply.Cache{}).Findings {
			if f.Reason == finding.CheckError || f.Confidence == "" || f.Status != finding.Pass && f.Reason == "" {
				t.Fatalf("%+v", f)
			}
		}
	}
}

func TestAPanicCostsOneFinding(t *testing.T) {
	broken := check{Check: finding.Check{Collector: finding.Core, Scope: finding.OncePerSite}, site: func(*site) verdict { panic("broken") }}
	if got := broken.run(newSite(visitOf(finding.Publisher), &reply.Cache{})); got[0].Status != finding.Skip || got[0].Reason != finding.CheckError {
		t.Errorf("got %+v", got)
	}
}

func TestAnOptedOutSiteIsBlockedThroughout(t *testing.T) {
	visit := visitOf(finding.Publisher)
	visit.Outcome = finding.OptedOut
	result := Run(visit, &reply.Cache{})
	if len(result.Findings) == 0 || result.Bots != nil || slices.ContainsFunc(result.Findings, func(f finding.Finding) bool { return f.Status != finding.Blocked }) {
		t.Errorf("got %+v", result)
	}
}

func TestOnlySilenceAtAnotherDoorIsNoReasonToRetry(t *testing.T) {
	const twin = "https://www.example.test"
	for fetch, want := range map[*evidence.Fetch]bool{
		failed(evidence.ForRobots, twin, "/robots.txt", finding.Network):               false,
		served(evidence.ForRobots, twin, "/robots.txt", 503, ""):                       true,
		failed(evidence.ForRobots, "https://cdn.test", "/robots.txt", finding.Network): true,
	} {
		if got := Run(visitOf(finding.Publisher, fetch), &reply.Cache{}).Transient; got != want {
			t.Errorf("%s with failure %q: transient is %v", fetch.Topic, fetch.Failure, got)
		}
	}
}
