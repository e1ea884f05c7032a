// Package ourbot says what our crawler is called in robots.txt, and how a site opts out of it.
// The crawler and the checks both ask, so that a recheck honours an opt-out that an earlier release misread.
package ourbot

import "github.com/sitewave-project/sitewave/audit/robots"

// Token is our name in robots.txt.
const Token = "SitewaveBot"

// IsShutOutBy reports whether a file opts out: a group that names us disallows "/".
func IsShutOutBy(file *robots.File) bool {
	verdict := file.Check(Token, "/")
	return verdict.Named && !verdict.Allowed
}
