package fetch

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestMetaRefreshPassesTheRulesOfARedirect(t *testing.T) {
	refreshTo := func(path string) string {
		return `<!doctype html><meta http-equiv=refresh content="0; url=` + path + `">`
	}
	site := serve(t, routes{
		"/robots.txt": text("User-agent: *\nDisallow: /private"),
		"/moved":      text(refreshTo("/page")),
		"/page":       text("<!doctype html><p>Tides"),
		"/forbidden":  text(refreshTo("/private")),
		"/ping":       text(refreshTo("/pong")),
		"/pong":       text(refreshTo("/ping")),
	})
	session := open(t, newClient(nil))

	for _, c := range []struct {
		purpose evidence.Purpose
		path    string
		end     string
		failure finding.Reason
	}{
		{evidence.ForSample, "/moved", "/page", ""},
		{evidence.ForDocument, "/moved", "/moved", ""},
		{evidence.ForSample, "/forbidden", "", finding.Robots},
		{evidence.ForSample, "/ping", "", finding.Redirects},
	} {
		fetch := session.Do(Request{Purpose: c.purpose, URL: site.URL + c.path})
		if fetch.Failure != c.failure || (c.failure == "" && fetch.Last().URL != site.URL+c.end) {
			t.Errorf("%s for %s ends at %s with failure %q", c.path, c.purpose, fetch.Last().URL, fetch.Failure)
		}
	}
}
