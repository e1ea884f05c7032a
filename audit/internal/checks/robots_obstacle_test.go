package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

// notConnected is a request for an origin's robots.txt that got no connection.
func notConnected(origin string, failure finding.Reason) *evidence.Fetch {
	request := failed(evidence.ForRobots, origin, "/robots.txt", failure)
	request.NoConnection = true
	return request
}

func TestAnUnreadableRobotsFileGivesTheSiteItsObstacle(t *testing.T) {
	released := notConnected(origin, finding.Network)
	released.Error = "tls: failed to verify certificate: x509: certificate has expired or is not yet valid"
	challenge := served(evidence.ForRobots, origin, "/robots.txt", 503, "", "Cf-Mitigated", "challenge")

	for request, want := range map[*evidence.Fetch]finding.Reason{
		robotsReply(200, "User-agent: *\nDisallow: /"): finding.Robots,
		robotsReply(500, ""):                           finding.ServerError,
		robotsReply(429, ""):                           finding.RateLimited,
		challenge:                                      finding.Challenged,
		notConnected(origin, finding.Timeout):          finding.Timeout,
		notConnected(origin, finding.TLS):              finding.TLS,
		released:                                       finding.TLS,
	} {
		visit := visitOf(finding.Publisher, request,
			failed(evidence.ForHome, "", "/", finding.Robots),
			failed(evidence.ForNotFound, "", "/made-up", finding.Robots))
		visit.Settings.PagesPerSite = 3

		if got := run(t, visit).Site.Reason; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		expect(t, visit, "http.not_found", "skip/robots")
	}
}

func TestAnUnreachableSiteIsNotDescribedByItsFallbacks(t *testing.T) {
	origins := []string{origin, "http://example.test", "https://www.example.test", "http://www.example.test"}
	for want, failures := range map[finding.Reason][]finding.Reason{
		finding.TLS:     {finding.TLS, finding.Network, finding.DNS, finding.DNS},
		finding.Timeout: {finding.DNS, finding.DNS, finding.Timeout, finding.Network},
		finding.DNS:     {finding.DNS, finding.DNS, finding.Policy},
	} {
		visit := visitOf(finding.Publisher)
		visit.Outcome = finding.Unreachable
		for i, failure := range failures {
			visit.Fetches = append(visit.Fetches, notConnected(origins[i], failure))
		}

		if got := run(t, visit).Site.Reason; got != want {
			t.Errorf("%v: got %s, want %s", failures, got, want)
		}
	}
}

func TestSettlingForPlainHTTPIsTransientOnlyAfterATimeout(t *testing.T) {
	for failure, want := range map[finding.Reason]bool{finding.Timeout: true, finding.Network: false} {
		visit := visitOf(finding.Publisher, notConnected(origin, failure))
		visit.Origin = "http://example.test"

		if got := run(t, visit).Transient; got != want {
			t.Errorf("%s: transient is %v", failure, got)
		}
	}
}
