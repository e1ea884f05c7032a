package checks

import (
	"slices"
	"strings"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// obstacleCase is one way in which a request can show us nothing.
type obstacleCase struct {
	reason    finding.Reason
	status    int // 0 for no reply at all
	headers   []string
	transient bool
	denial    bool // the site turned us away, which is what the access checks measure
}

var obstacleCases = []obstacleCase{
	{reason: finding.Timeout, transient: true},
	{reason: finding.Network, transient: true},
	{reason: finding.Robots},
	{reason: finding.Budget},
	{reason: finding.RateLimited, status: 430, transient: true},
	{reason: finding.ServerError, status: 503, transient: true},
	{reason: finding.PaymentRequired, status: 402, denial: true},
	{reason: finding.Refused, status: 403, denial: true},
	{reason: finding.Challenged, status: 200, headers: []string{"Cf-Mitigated", "challenge"}, denial: true},
}

// obstruct returns a copy of a visit in which the chosen fetches met the obstacle.
func (o obstacleCase) obstruct(visit *evidence.Visit, chosen fetches) *evidence.Visit {
	obstructed := *visit
	obstructed.Fetches = slices.Clone(visit.Fetches)
	for i, fetch := range visit.Fetches {
		if !slices.Contains(chosen, fetch) {
			continue
		}
		path := strings.TrimPrefix(fetch.URL, origin)
		if o.status == 0 {
			obstructed.Fetches[i] = failed(fetch.Purpose, fetch.Topic, path, o.reason)
		} else {
			obstructed.Fetches[i] = served(fetch.Purpose, fetch.Topic, path, o.status, "no", o.headers...)
		}
	}
	return &obstructed
}

// measuredBy reports whether the obstacle is the very thing that a check looks for, so that it may rightly fail.
func (o obstacleCase) measuredBy(id string) bool { return o.denial && strings.HasPrefix(id, "access.") }

// expectNoPenalty wants no warn or fail among the findings of a visit in which a group of fetches met the obstacle.
func (o obstacleCase) expectNoPenalty(t *testing.T, findings []finding.Finding, group fetches) {
	t.Helper()
	for _, f := range findings {
		penalised := f.Status == finding.Warn || f.Status == finding.Fail
		someAgentsUnknown := strings.HasPrefix(f.Check, "access.") && f.Status == finding.Warn && f.Reason == finding.Partial
		if penalised && !o.measuredBy(f.Check) && !someAgentsUnknown {
			t.Errorf("%s is %s/%s with %d fetches obstructed, from %s", f.Check, f.Status, f.Reason, len(group), group[0].URL)
		}
	}
}

// groupsOf lists the sets of fetches to obstruct: each one alone, those of each purpose, and all together.
func groupsOf(visit *evidence.Visit) []fetches {
	groups := []fetches{visit.Fetches}
	for _, fetch := range visit.Fetches {
		groups = append(groups, fetches{fetch})
		samePurpose := visit.All(fetch.Purpose)
		if len(samePurpose) > 1 && samePurpose[0] == fetch {
			groups = append(groups, samePurpose)
		}
	}
	return groups
}

// The site passes every check, so a warn or fail can only come of the obstacle. Each check must
// also give the obstacle as its reason at least once, which shows that the test reached its evidence.
func TestCouldNotLookIsNeverAFail(t *testing.T) {
	for _, obstacle := range obstacleCases {
		t.Run(string(obstacle.reason), func(t *testing.T) {
			reached := map[string]bool{}
			for _, vertical := range finding.Verticals() {
				visit := passingVisit(vertical)
				for _, group := range groupsOf(visit) {
					findings := run(t, obstacle.obstruct(visit, group)).Findings
					obstacle.expectNoPenalty(t, findings, group)
					for _, f := range findings {
						reached[f.Check] = reached[f.Check] || f.Reason == obstacle.reason
					}
				}
			}

			for _, c := range Builtin().Checks() {
				if !reached[c.ID] {
					t.Errorf("%s never met the obstacle", c.ID)
				}
			}
		})
	}
}

func TestASiteThatShowedNothingHasTheObstacleAsItsReason(t *testing.T) {
	visit := passingVisit(finding.Publisher)
	for _, obstacle := range obstacleCases {
		result := run(t, obstacle.obstruct(visit, visit.Fetches))
		if result.Site.Reason != obstacle.reason || result.Site.Confidence != finding.Low {
			t.Errorf("%s: the site has reason %q at confidence %s", obstacle.reason, result.Site.Reason, result.Site.Confidence)
		}
		if result.Transient != obstacle.transient {
			t.Errorf("%s: transient is %v", obstacle.reason, result.Transient)
		}
	}
}

func TestAFailureAtAnOptionalOriginIsNotTransient(t *testing.T) {
	const withWWW = "https://www.example.test"
	for _, c := range []struct {
		name      string
		fetch     *evidence.Fetch
		transient bool
	}{
		{"no reply with www", failed(evidence.ForRobots, withWWW, "/robots.txt", finding.Network), false},
		{"no reply over plain http", failed(evidence.ForPlainHTTP, "", "/", finding.Timeout), false},
		{"an error with www", served(evidence.ForRobots, withWWW, "/robots.txt", 503, ""), true},
		{"no reply from another host", failed(evidence.ForRobots, "https://cdn.test", "/robots.txt", finding.Network), true},
	} {
		got := run(t, visitOf(finding.Publisher, c.fetch)).Transient
		if got != c.transient {
			t.Errorf("%s: transient is %v", c.name, got)
		}
	}
}
