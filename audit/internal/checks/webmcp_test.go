package checks

import (
	"testing"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

func TestWebMCPTools(t *testing.T) {
	const (
		inline   = `<form toolname=a></form><script>document.modelContext.registerTool({})</script>`
		external = `<script src=/app.js></script>`
	)
	listing := func(status, count int) *evidence.Render {
		return &evidence.Render{URL: origin + "/", Status: status, Tools: &evidence.Tools{Count: count}}
	}

	for name, c := range map[string]struct {
		markup     string
		render     *evidence.Render
		want       string
		confidence finding.Confidence
	}{
		"in the HTML":             {inline, nil, "pass=2", finding.High},
		"a code sample":           {`<code>&lt;form toolname=a&gt;</code>`, nil, "fail=0", finding.High},
		"scripts that never ran":  {external, nil, "fail=0", finding.Medium},
		"a browser never asked":   {external, &evidence.Render{URL: origin + "/", Status: 200}, "fail=0", finding.Medium},
		"in the browser":          {external, listing(200, 3), "pass=3", finding.High},
		"none in the browser":     {external, listing(200, 0), "fail=0", finding.High},
		"the browser was refused": {external, listing(403, 0), "fail=0", finding.Medium},
		"only in the HTML":        {inline, listing(200, 0), "pass=2", finding.Medium},
	} {
		t.Run(name, func(t *testing.T) {
			visit := visitOf(finding.Publisher, homePage("<!doctype html>"+c.markup))
			visit.Render = c.render
			expect(t, visit, "webmcp.tools", c.want)
			if got := findingOf(t, visit, "webmcp.tools").Confidence; got != c.confidence {
				t.Errorf("the confidence is %s, want %s", got, c.confidence)
			}
		})
	}
}
