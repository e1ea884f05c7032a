package checks

import (
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
	"github.com/sitewave-project/sitewave/audit/internal/evidence"
)

var webMCPChecks = []check{
	{
		Check: finding.Check{
			ID:         "webmcp.tools",
			Revision:   2,
			Class:      finding.Deterministic,
			Collector:  finding.Core,
			Scope:      finding.OncePerSite,
			Title:      "WebMCP tools",
			PassesWhen: "the home page declares tools on its forms, or registers them in an inline script or, with render, in any script",
			Unit:       "tools",
			Source:     "WebMCP (W3C Web Machine Learning Community Group draft)",
			Severity:   finding.SeverityLow,
			Remediation: "Add toolname and tooldescription to the forms that agents may use, " +
				"or call document.modelContext.registerTool.",
		},
		judgeSite: onHome(judgeWebMCP),
	},
}

// judgeWebMCP prefers the browser's word, and otherwise reads the HTML.
func judgeWebMCP(view *visitView, home fetchView) verdict {
	inBrowser := view.toolsInBrowser()
	if inBrowser != nil && inBrowser.Count > 0 {
		v := pass("%d registered with the browser", inBrowser.Count)
		v.evidence = view.Render.ID
		return v.withValue(float64(inBrowser.Count)).withQuote(strings.Join(inBrowser.Names, ", "))
	}

	// The HTML may have tools that the browser lacks: those of an earlier draft of the API, or those that wait for a click.
	tools := home.page.Tools
	if count := len(tools.Declared) + tools.Registered; count > 0 {
		v := pass("%d declared on forms, %d registered by scripts", len(tools.Declared), tools.Registered)
		if inBrowser != nil {
			v = v.withDetail("%s, though the browser lists none", v.detail).capConfidence(finding.Medium)
		}
		return v.withValue(float64(count)).withQuote(strings.Join(tools.Declared, ", "))
	}

	if inBrowser != nil {
		v := fail(finding.Absent, "the browser lists no tools").withValue(0)
		v.evidence = view.Render.ID
		if view.Render.Cut || view.Render.RefusedHosts > 0 || view.Render.SilentHosts > 0 {
			return v.capConfidence(finding.Medium)
		}
		return v
	}
	if len(home.page.Scripts) > 0 {
		v := fail(finding.Absent, "no tools in forms or inline scripts; external scripts were not run")
		return v.withValue(0).capConfidence(finding.Medium)
	}
	return fail(finding.Absent, "no tools in forms or inline scripts").withValue(0)
}

// toolsInBrowser returns the tools that the browser listed, or nil if it could not say or was not given the page.
func (view *visitView) toolsInBrowser() *evidence.Tools {
	if view.Render == nil || view.Render.Tools == nil || !view.replies.Read(view.Render).OK() {
		return nil
	}
	return view.Render.Tools
}
