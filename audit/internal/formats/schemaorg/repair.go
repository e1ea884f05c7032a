package schemaorg

import (
	"bytes"
	"fmt"
	"strings"
)

// wrappers are what old templates put around a script's content.
var wrappers = []string{"<![CDATA[", "]]>", "<!--", "-->", "\ufeff", "\u00a0", ";"}

// repair undoes the simple faults of a JSON-LD script: comments and CDATA wrappers,
// raw line breaks in strings, and trailing commas and semicolons.
func repair(script string) string {
	mended := make([]byte, 0, len(script))
	for script != "" {
		if skipped := noiseLength(script); skipped > 0 {
			script = script[skipped:]
			continue
		}
		switch c := script[0]; c {
		case '"':
			mended, script = mendString(append(mended, c), script[1:])
			continue
		case '}', ']':
			mended = withoutTrailingComma(mended)
		}
		mended, script = append(mended, script[0]), script[1:]
	}
	return string(withoutTrailingComma(mended))
}

func withoutTrailingComma(mended []byte) []byte { return bytes.TrimRight(mended, ", \t\r\n") }

// noiseLength measures the wrapper or comment that s starts with.
func noiseLength(s string) int {
	for _, wrapper := range wrappers {
		if strings.HasPrefix(s, wrapper) {
			return len(wrapper)
		}
	}
	var end string
	switch {
	case strings.HasPrefix(s, "//<![CDATA["), strings.HasPrefix(s, "// <![CDATA["): // a minifier may have taken the line break after it
		return len("//")
	case strings.HasPrefix(s, "//"):
		end = "\n"
	case strings.HasPrefix(s, "/*"):
		end = "*/"
	default:
		return 0
	}
	_, rest, _ := strings.Cut(s[2:], end)
	return len(s) - len(rest)
}

// mendString copies a string up to its closing quote, escaping control characters.
func mendString(mended []byte, s string) (_ []byte, rest string) {
	for i := 0; i < len(s); i++ {
		switch c := s[i]; {
		case c == '"':
			return append(mended, c), s[i+1:]
		case c == '\\' && i+1 < len(s):
			mended = append(mended, c, s[i+1])
			i++
		case c < ' ':
			mended = fmt.Appendf(mended, `\u%04x`, c)
		default:
			mended = append(mended, c)
		}
	}
	return mended, ""
}
