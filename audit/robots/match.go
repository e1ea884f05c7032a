package robots

import (
	"strconv"
	"strings"
)

// Verdict says whether a bot may fetch a path, and why.
type Verdict struct {
	Allowed bool
	Named   bool   // a group names the bot; otherwise the "*" groups decided
	Line    int    // the deciding line's number, from 1; 0 when no rule matched
	Rule    string // the deciding rule, such as "Disallow: /private"
}

// Check gives the verdict for a product token, such as "GPTBot", on a path with its
// query, such as "/search?q=a". The path may be percent-encoded or not.
// A token has only letters, "-" and "_": no group names one with other characters.
func (f *File) Check(token, pathAndQuery string) Verdict {
	token = strings.ToLower(token)
	groups := f.groups[token]
	verdict := Verdict{Allowed: true, Named: groups != nil && token != "*"}
	if groups == nil {
		groups = f.groups["*"]
	}
	if !strings.HasPrefix(pathAndQuery, "/") {
		pathAndQuery = "/" + pathAndQuery
	}
	path := normalise(pathAndQuery, false)
	if path == "/robots.txt" {
		return verdict
	}
	var best *rule
	for _, g := range groups {
		for i := range g.rules {
			if r := &g.rules[i]; r.outranks(best) && r.matches(path) {
				best = r
			}
		}
	}
	if best != nil {
		verdict.Allowed, verdict.Line, verdict.Rule = best.allow, best.line, best.String()
	}
	return verdict
}

type rule struct {
	allow    bool
	anchored bool   // it ended in "$"
	pattern  string // normalised, without the anchor
	written  string
	line     int
}

func newRule(allow bool, written string, line int) rule {
	pattern, anchored := strings.CutSuffix(written, "$")
	return rule{allow: allow, anchored: anchored, pattern: normalise(pattern, true), written: written, line: line}
}

func (r *rule) String() string {
	if r.allow {
		return "Allow: " + r.written
	}
	return "Disallow: " + r.written
}

func (r *rule) length() int {
	if r.anchored {
		return len(r.pattern) + len("$")
	}
	return len(r.pattern)
}

// outranks holds for the longer pattern, and for Allow among equals.
func (r *rule) outranks(other *rule) bool {
	return other == nil || r.length() > other.length() || r.length() == other.length() && r.allow && !other.allow
}

// matches never backtracks: with "*" as the only wildcard, the earliest place for each literal part is the best.
func (r *rule) matches(path string) bool {
	part, rest, wild := strings.Cut(r.pattern, "*")
	path, ok := strings.CutPrefix(path, part)
	if !ok || !wild {
		return ok && (!r.anchored || path == "")
	}
	for wild {
		part, rest, wild = strings.Cut(rest, "*")
		if !wild && r.anchored {
			return strings.HasSuffix(path, part)
		}
		if _, path, ok = strings.Cut(path, part); !ok {
			return false
		}
	}
	return true
}

// normalise gives one spelling to equal paths: unreserved characters are bare, and other escapes are in
// upper case. A literal "*" or "$" is escaped, which is the only way that a pattern can name one.
func normalise(text string, wildcards bool) string {
	const hex = "0123456789ABCDEF"
	if !strings.ContainsFunc(text, func(c rune) bool { return c == '%' || c > '~' || mustEscape(byte(c), wildcards) }) {
		return text
	}
	var out strings.Builder
	for i := 0; i < len(text); i++ {
		c := text[i]
		escape := mustEscape(c, wildcards)
		if c == '%' && i+2 < len(text) {
			if decoded, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(decoded), i+2
				escape = !unreserved(c)
			}
		}
		if escape {
			out.Write([]byte{'%', hex[c>>4], hex[c&15]})
		} else {
			out.WriteByte(c)
		}
	}
	return out.String()
}

func mustEscape(c byte, wildcards bool) bool {
	return c <= ' ' || c > '~' || strings.IndexByte("$\"<>\\^`{|}", c) >= 0 || c == '*' && !wildcards
}

func unreserved(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("-._~", c) >= 0
}
