package checks

import (
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
	"github.com/sitewave-project/sitewave/audit/internal/formats/reply"
)

func TestNoReplyMakesACheckPanic(t *testing.T) {
	statuses := []int{200, 200, 204, 301, 404, 503}
	bodies := []string{
		"", "null", "[]", "{}", "# Title", "\xff\xfe<\x00", "\x1f\x8b\x08",
		`{"ucp":{"services":7},"entries":[null],"linkset":[0]}`,
		`<html><script type="application/ld+json">[[{"@type":[null]}]]</script>`,
	}
	draw := rand.New(rand.NewPCG(1, 2))
	for _, vertical := range finding.Verticals() {
		for range 150 {
			// Some replies stay whole, so that the checks which depend on them are reached.
			visit := passingVisit(vertical)
			for _, fetch := range visit.Fetches {
				if draw.IntN(3) > 0 {
					fetch.Last().Status = statuses[draw.IntN(len(statuses))]
					fetch.Last().Body = []byte(bodies[draw.IntN(len(bodies))])
				}
				if draw.IntN(4) == 0 {
					cut(fetch)
				}
			}
			run(t, visit) // fails the test on a panic
		}
	}
}

// runLogged runs some checks, and returns the log with the result.
func runLogged(visit *evidence.Visit, checks ...check) (Result, string) {
	var logged strings.Builder
	result := newSet(checks).Run(visit, &reply.Cache{}, slog.New(slog.NewTextHandler(&logged, nil)))
	return result, logged.String()
}

func panickingJudge(*visitView) verdict { panic("broken") }

func TestAPanicInACheckCostsOneFindingAndIsLogged(t *testing.T) {
	result, logged := runLogged(passingVisit(finding.Publisher), siteCheck("a", panickingJudge), siteCheck("b", alwaysPass))

	got := summaries(result.Findings)
	if !slices.Equal(got, []string{"a:skip/check_error", "b:pass/"}) {
		t.Fatalf("the findings are %v", got)
	}
	if result.Findings[0].Quote != "broken" || result.Site.Reason != "" {
		t.Errorf("the quote is %q, and the site's reason %q", result.Findings[0].Quote, result.Site.Reason)
	}
	for _, want := range []string{"level=ERROR", "site=example.test", "panic=broken", "checks.panickingJudge"} {
		if !strings.Contains(logged, want) {
			t.Errorf("the log lacks %q:\n%s", want, logged)
		}
	}
}

func TestAPanicOnOnePageSparesTheOthers(t *testing.T) {
	failsAtHome := check{
		Check: finding.Check{ID: "a", Collector: finding.Core, Scope: finding.EveryPage},
		judgePage: func(view *visitView, fetched fetchView) verdict {
			if view.isHomeFetch(fetched) {
				panic("broken")
			}
			return pass("")
		},
	}
	result, _ := runLogged(passingVisit(finding.Publisher), failsAtHome)

	got := summaries(result.Findings)
	if !slices.Equal(got, []string{"a:skip/check_error", "a:pass/", "a:pass/"}) {
		t.Errorf("the findings are %v", got)
	}
}

func TestAPanicInASharedReadingSkipsEveryCheckThatNeedsIt(t *testing.T) {
	shared := perVisit(panickingJudge)
	result, _ := runLogged(passingVisit(finding.Publisher), siteCheck("a", shared), siteCheck("b", shared), siteCheck("c", alwaysPass))

	got := summaries(result.Findings)
	if !slices.Equal(got, []string{"a:skip/check_error", "b:skip/check_error", "c:pass/"}) {
		t.Errorf("the findings are %v", got)
	}
}

// No real evidence is known to set off such a panic, so the test breaks a reading that the site's row needs.
func TestAPanicOutsideTheChecksGivesNoResult(t *testing.T) {
	original := accessResultsOf
	t.Cleanup(func() { accessResultsOf = original })
	accessResultsOf = func(*visitView) map[string]accessResult { panic("broken") }

	defer func() {
		if cause := recover(); cause != "broken" {
			t.Errorf("the caller got the panic %v", cause)
		}
	}()
	runLogged(passingVisit(finding.Publisher), siteCheck("a", alwaysPass))
}

func TestAnOptOutThatTheCrawlerMissedIsHonoured(t *testing.T) {
	visit := passingVisit(finding.Publisher)
	visit.Fetches = append(visit.Fetches, robotsReply(200, "<html><body><pre>\nUser-agent: SitewaveBot\nDisallow: /\n</pre></body></html>"))
	result := run(t, visit)

	if site := result.Site; site.State != finding.OptedOut || site.Pages != 0 || result.Bots != nil || result.Sampled != nil {
		t.Errorf("the site is %+v, with %d bots and the sample %v", site, len(result.Bots), result.Sampled)
	}
	if status := result.Findings[0].Status; status != finding.Blocked {
		t.Errorf("its first finding is %s", status)
	}
}

func TestAnOptedOutSiteIsBlockedThroughout(t *testing.T) {
	visit := passingVisit(finding.Publisher)
	visit.Outcome = finding.OptedOut
	result := run(t, visit)

	if len(result.Findings) == 0 || result.Bots != nil {
		t.Errorf("got %d findings and %d bots", len(result.Findings), len(result.Bots))
	}
	for _, f := range result.Findings {
		if f.Status != finding.Blocked {
			t.Errorf("%s is %s", f.Check, f.Status)
		}
	}
}
