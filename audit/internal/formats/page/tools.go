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

// toolsMarker is in every script that registers a tool.
const toolsMarker = ".modelContext"

var (
	scriptComment = regexp.MustCompile(`(?ms)(?:^|\s)(?://.*?$|/\*.*?\*/)`)
	registration  = regexp.MustCompile(`\.\s*(?:registerTool|provideContext)\s*(?:\?\.)?\(\s*[\w{$]`)
)

// scan counts a script's registrations. A polyfill defines these methods but does not call them.
func (t *Tools) scan(script string) {
	// Next.js repeats a page's text, code samples included, as strings in its self.__next_f scripts.
	if !strings.Contains(script, toolsMarker) || strings.HasPrefix(script, "self.__next_f.push") {
		return
	}
	code := scriptComment.ReplaceAllString(script, " ")
	t.Registered += len(registration.FindAllStringIndex(code, -1))
}
