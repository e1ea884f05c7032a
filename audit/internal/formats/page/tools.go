package page

import (
	"regexp"
	"strings"
)

// Tools are the WebMCP tools that a page offers, as far as its HTML shows.
type Tools struct {
	Declared   []string // the toolname of each form that has one
	Registered int      // calls in inline scripts that register tools
}

// toolsMark is in every script that registers a tool.
const toolsMark = ".modelContext"

var (
	scriptComment = regexp.MustCompile(`(?ms)(?:^|\s)(?://.*?$|/\*.*?\*/)`)
	registration  = regexp.MustCompile(`\.\s*(?:registerTool|provideContext)\s*(?:\?\.)?\(\s*[\w{$]`)
)

// scan counts a script's registrations. A polyfill defines these methods but does not call them.
func (t *Tools) scan(script string) {
	// Frameworks repeat a page's text, code samples included, as strings in these scripts.
	if !strings.Contains(script, toolsMark) || strings.HasPrefix(script, "self.__next_f.push") {
		return
	}
	t.Registered += len(registration.FindAllStringIndex(scriptComment.ReplaceAllString(script, " "), -1))
}
