package fetch

import (
	"net/http"
	"slices"
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
)

func TestWhatRobotsTxtAllows(t *testing.T) {
	for name, test := range map[string]struct {
		robots  http.HandlerFunc
		allowed bool
	}{
		"missing":               {status(404), true},
		"refused":               {status(403), true},
		"a 404 that breaks off": {status(404, "Content-Length", "9"), true},
		"an HTML page":          {text("<!doctype html><h1>Welcome</h1>"), true},
		"a wall":                {status(200, "Cf-Mitigated", "challenge"), true},
		"rules inside HTML":     {text("<!doctype html><pre>User-agent: SitewaveBot\nDisallow: /</pre>"), false},
		"a redirect loop":       {redirect("/robots.txt"), true},
		"others shut out":       {text("User-agent: GPTBot\nDisallow: /"), true},
		"the path shut":         {text("User-agent: *\nDisallow: /*?draft"), false},
		"opted out":             {text("User-agent: sitewavebot\nDisallow: /\nAllow: /page"), false},
		"a server error":        {status(500), false},
		"a rate limit":          {status(429, "Retry-After", "0"), false},
		"a broken transfer":     {hangUp, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			site := serve(t, routes{"/robots.txt": test.robots, "/page": text("hello")})

			fetch := get(open(t, newClient(nil)), site.URL+"/page?draft")

			if slices.Contains(site.paths(), "/page") != test.allowed {
				t.Errorf("requested %q, though allowed is %v", site.paths(), test.allowed)
			}
			want := finding.Robots
			if test.allowed {
				want = ""
			}
			if fetch.Failure != want {
				t.Errorf("the failure is %q, want %q", fetch.Failure, want)
			}
		})
	}
}

func TestARedirectObeysTheRobotsTxtOfItsOwnHost(t *testing.T) {
	closed := serve(t, routes{"/robots.txt": text("User-agent: *\nDisallow: /")})
	site := serve(t, routes{"/away": redirect(closed.URL + "/page")})

	fetch := get(open(t, newClient(nil)), site.URL+"/away")

	if fetch.Failure != finding.Robots || fetch.FailedURL != closed.URL+"/page" || len(fetch.Hops) != 1 {
		t.Errorf("got %+v", fetch)
	}
	if got := closed.paths(); !slices.Equal(got, []string{"/robots.txt"}) {
		t.Errorf("the closed host saw %q", got)
	}
}
