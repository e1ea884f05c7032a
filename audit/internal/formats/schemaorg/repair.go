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
	repaired := make([]byte, 0, len(script))
	for script != "" {
		if skipped := ignorableLength(script); skipped > 0 {
			script = script[skipped:]
			continue
		}

		c := script[0]
		script = script[1:]
		if c == '}' || c == ']' {
			repaired = withoutTrailingComma(repaired)
		}
		repaired = append(repaired, c)
		if c == '"' {
			repaired, script = appendString(repaired, script)
		}
	}
	return string(withoutTrailingComma(repaired))
}

func withoutTrailingComma(repaired []byte) []byte { return bytes.TrimRight(repaired, ", \t\r\n") }

// ignorableLength measures the wrapper or comment that s starts with, or returns 0.
func ignorableLength(s string) int {
	for _, wrapper := range wrappers {
		if strings.HasPrefix(s, wrapper) {
			return len(wrapper)
		}
	}
	var end string
	switch {
	case strings.HasPrefix(s, "//<![CDATA["), strings.HasPrefix(s, "// <![CDATA["):
		// A minifier may have removed the line break that ends this comment, so only the slashes are skipped.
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

// appendString copies the rest of a JSON string, with its closing quote, and escapes control characters.
// It also returns what follows the string.
func appendString(repaired []byte, s string) (_ []byte, rest string) {
	for i := 0; i < len(s); i++ {
		c := s[i]
		switch {
		case c == '"':
			return append(repaired, c), s[i+1:]
		case c == '\\' && i+1 < len(s):
			repaired = append(repaired, c, s[i+1])
			i++
		case c < ' ':
			repaired = fmt.Appendf(repaired, `\u%04x`, c)
		default:
			repaired = append(repaired, c)
		}
	}
	return repaired, ""
}
