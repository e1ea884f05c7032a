package withheld

import (
	"encoding/hex"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

const escapeLength = len("%2F")

var (
	percentEscape = regexp.MustCompile(`%[0-9A-Fa-f]{2}`)
	// A report's paths have ~ where a URL has %.
	pathEscape = regexp.MustCompile(`~[0-9a-f]{2}`)
	// These are the escapes of JSON, YAML and Markdown that may stand in or beside a name.
	backslashEscape = regexp.MustCompile(`\\(?:u[0-9A-Fa-f]{4}|[^\pL\d]|[nrt])`)
)

func startsWithEscape(s string) bool {
	return s[0] == '%' && percentEscape.MatchString(s[:escapeLength])
}

// decodePercents decodes each percent escape. Unlike url.PathUnescape, it is not stopped by a stray "%".
func decodePercents(s string) string {
	if !strings.Contains(s, "%") {
		return s
	}
	return percentEscape.ReplaceAllStringFunc(s, decodeByte)
}

// decodeByte decodes a mark and two hexadecimal digits.
func decodeByte(escape string) string {
	decoded, _ := hex.DecodeString(escape[1:]) // a pattern has matched the digits
	return string(decoded)
}

func decodeBackslash(escape string) string {
	if decoded, err := strconv.Unquote(`"` + escape + `"`); err == nil {
		return decoded
	}
	return escape[1:]
}

// plainSpelling undoes all that may hide a name from a search: escapes, wide letters and dots, and accents that stand apart.
// Rows are redacted and files are scanned in this one spelling, since a user cannot take a name out of a row that the scan refuses.
func plainSpelling(text string) string {
	mayHide := func(r rune) bool { return r == '%' || r == '\\' || r == '~' || r >= utf8.RuneSelf }
	if !strings.ContainsFunc(text, mayHide) {
		return text
	}
	text = strings.ToValidUTF8(unescape(text), "\ufffd")
	text = norm.NFC.String(width.Fold.String(text))
	return strings.ReplaceAll(text, "。", ".")
}

// unescape undoes the escapes that a line of a published file may have.
func unescape(line string) string {
	line = backslashEscape.ReplaceAllStringFunc(line, decodeBackslash)
	line = pathEscape.ReplaceAllStringFunc(line, decodeByte)
	for {
		decoded := decodePercents(line)
		if decoded == line {
			return line
		}
		line = decoded
	}
}
