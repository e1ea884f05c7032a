package reply

import (
	"net/http"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestObstacleOfAWallKnownByItsWording(t *testing.T) {
	for _, c := range []struct {
		status          int
		mediaType, body string
		want            finding.Reason
	}{
		{200, "text/html", "<h1>Access denied</h1>", finding.Challenged},
		{200, "text/html", "<title>Log in</title><input type=password>", finding.Gated},
		{200, "text/html", "<h1>Coming soon</h1>", finding.Placeholder},
		{429, "text/html", "<h1>Are you a robot?</h1>", finding.RateLimited},
		{404, "text/html", "<h1>Coming soon</h1>", ""},
		{200, "text/plain", "Your IP has been blocked.", finding.Challenged},
		{200, "text/plain", "Coming soon", ""},
		{200, "text/plain", "# This site is blocked for bots", ""},
		{200, "application/json", `"Access denied"`, ""},
	} {
		r := read(c.status, c.body)
		r.Header = http.Header{"Content-Type": {c.mediaType}}
		if got := r.Obstacle(); got != c.want {
			t.Errorf("%d %q meets %q, want %q", c.status, c.body, got, c.want)
		}
	}
}
