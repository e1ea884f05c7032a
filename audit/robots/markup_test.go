package robots_test

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/robots"
)

func TestRulesInsideHTML(t *testing.T) {
	for name, c := range map[string]struct {
		body string
		line int // of the rule that shuts GPTBot out; 0 if none does
	}{
		"on lines of their own": {"<html><body>\nUser-agent: GPTBot\nDisallow: /\n</body>", 3},
		"touching the tags":     {"<!doctype html>\n<pre>User-agent: GPTBot\nDisallow: /</pre>", 3},
		"parted by breaks":      {"<p>User-agent: GPTBot<br>Disallow:&nbsp;/<br/>Thank you</p>", 1},
		"with inline tags":      {"<div><b>User-agent:</b> GPTBot</div><div><b>Disallow:</b> <a href=/>/</a></div>", 1},
		"after a long head":     {"<script>\nlet a\n</script><meta\nname=a><!--\n-->\nUser-agent: *\nDisallow: /", 7},
		"in a comment":          {"<html><!--\nUser-agent: GPTBot\nDisallow: /-->", 3},
		"in a script":           {"<script>\nuser-agent: GPTBot\ndisallow: /\n</script>", 0},
	} {
		verdict := robots.Parse([]byte(c.body)).Check("GPTBot", "/")
		if verdict.Line != c.line || verdict.Allowed != (c.line == 0) {
			t.Errorf("%s: got %+v, want line %d", name, verdict, c.line)
		}
	}
}

func TestAPageWithNoGroupHasNoRecords(t *testing.T) {
	file := robots.Parse([]byte("<h1>Your user-agent is unknown</h1><p>License: MIT</p><p>Sitemap Contact</p>"))
	if file.HasGroups() || len(file.Licenses) > 0 || len(file.Sitemaps) > 0 {
		t.Errorf("got %+v", file)
	}
}
