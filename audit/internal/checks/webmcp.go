package checks

import (
	"strings"

	"github.com/sitewave-project/sitewave/audit/finding"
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
			PassesWhen: "the home page declares tools on its forms, or registers them in an inline script",
			Unit:       "tools",
			Source:     "WebMCP (W3C Web Machine Learning Community Group draft)",
			Severity:   finding.SeverityLow,
			Remediation: "Add toolname and tooldescription to the forms that agents may use, " +
				"or call document.modelContext.registerTool.",
		},
		judgeSite: onHome(judgeWebMCP),
	},
}

func judgeWebMCP(_ *visitView, home fetchView) verdict {
	tools := home.page.Tools
	count := len(tools.Declared) + tools.Registered
	if count == 0 {
		return fail(finding.Absent, "no tools in forms or inline scripts; external scripts are not read").withValue(0)
	}
	v := pass("%d declared on forms, %d registered by scripts", len(tools.Declared), tools.Registered)
	return v.withValue(float64(count)).withQuote(strings.Join(tools.Declared, ", "))
}
