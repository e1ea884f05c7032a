package checks

import (
	"bytes"
	"encoding/json"
	"regexp"

	"github.com/sitewave-project/sitewave/audit/finding"
)

const (
	binarySniffLength   = 1 << 10 // how far into a file a NUL byte is looked for
	longestErrorMessage = 1 << 10
)

// judgeTextDocument passes text of any form that is not an error message.
func judgeTextDocument(view *visitView, fetched fetchView) verdict {
	text := fetched.Text()
	start := text[:min(len(text), binarySniffLength)]
	switch {
	case len(bytes.TrimSpace(text)) == 0:
		return fail(finding.Empty, "the file is empty")
	case bytes.IndexByte(start, 0) >= 0:
		return fail(finding.Malformed, "the file is not text").conclusive()
	case isErrorMessage(text):
		return fail(finding.Soft404, "an error message stands in its place")
	}

	v := pass("served as text").withValue(float64(len(fetched.Body())))
	return view.creditPlatformForFile(v, fetched)
}

// errorLine matches a line such as "404 page not found" or "Cannot GET /llms.txt".
var errorLine = regexp.MustCompile(`(?i)^((error|http)\W*)?(404\W*)?((page|file|resource) )?` +
	`(404|not found|no such file|cannot get /|no input file)[^\n]{0,60}$`)

// isErrorMessage reports whether a body is what a server sends with status 200 when it has no such file:
// a little JSON or XML, or a line of text.
func isErrorMessage(body []byte) bool {
	body = bytes.TrimSpace(body)
	if len(body) == 0 || len(body) > longestErrorMessage {
		return false
	}
	return json.Valid(body) || bytes.HasPrefix(body, []byte("<?xml")) || errorLine.Match(body)
}
