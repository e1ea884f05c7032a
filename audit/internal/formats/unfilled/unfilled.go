// Package unfilled recognises what a program prints in place of a value that it lacks.
package unfilled

import (
	"regexp"
	"slices"
	"strings"
)

// nothings are the words of programming languages for a missing value.
var nothings = []string{"undefined", "null", "NULL", "NaN", "nil", "None", "[object Object]", "%s"}

var (
	// variable matches a variable or tag of the common template languages.
	variable = regexp.MustCompile(`\{\{+[^{}]*\}\}+|\{%[^{}]*%\}|[$#]\{[^{}]*\}|<[%?](?:=|php)[^<]*[%?]>|` +
		`%%[a-z_]+%%|%[a-z_]{4,}%|\{\$?[A-Za-z][\w.:-]*\}|\[[a-z-]+(?::[a-z_-]+)+\]|\b__[A-Z][A-Z_]*__\b`)
	// fieldName matches what a site calls a field, unlike the "x" or "mustache" of an article about templates.
	fieldName = regexp.MustCompile(`(?i)\w[._:]\w|title|name|desc|excerpt|brand|price|author`)
	// titleSeparator parts a page's name from its site's.
	titleSeparator = regexp.MustCompile(` [|·•–—-] `)
)

// Is reports whether a text is, or opens with, a missing value, as in "undefined | Example",
// or holds a field that no template filled, as in "Buy {{ product.name }} online".
func Is(text string) bool {
	const longest = 400 // a longer text has content of its own
	if slices.Contains(nothings, text) {
		return true
	}
	if len(text) > longest {
		return false
	}
	if strings.Contains(text, "[object Object]") {
		return true
	}
	if !mayHoldVariable(text) && !strings.HasPrefix(text, "undefined") && !strings.HasPrefix(text, "null") {
		return false
	}

	opening := titleSeparator.Split(text, 2)[0]
	rest := strings.TrimSpace(variable.ReplaceAllString(opening, ""))
	if rest == "" || rest == "null" || strings.TrimSpace(strings.ReplaceAll(rest, "undefined", "")) == "" {
		return true
	}
	return slices.ContainsFunc(variable.FindAllString(text, -1), fieldName.MatchString)
}

func mayHoldVariable(text string) bool {
	return strings.ContainsAny(text, "{%<[") || strings.Contains(text, "__")
}

// escapedBrackets undoes the escapes that a template's marks get in an address.
var escapedBrackets = strings.NewReplacer("%7B", "{", "%7b", "{", "%7D", "}", "%7d", "}", "%5B", "[", "%5D", "]", "%20", " ")

// routeVariable matches a variable that is a whole part of an address, as in "/blog/[slug]" and "%PUBLIC_URL%/".
var routeVariable = regexp.MustCompile(`^(?:\[+[.a-zA-Z_-]+\]+|%[A-Z_]{4,}%)$`)

// InAddress reports whether any part of an address is a missing value or a template's variable.
func InAddress(address string) bool {
	address = escapedBrackets.Replace(address)
	if mayHoldVariable(address) && variable.MatchString(address) {
		return true
	}
	parts := strings.FieldsFunc(address, func(r rune) bool { return r == '/' || r == '?' || r == '#' })
	return slices.ContainsFunc(parts, func(part string) bool {
		isAppended := strings.HasSuffix(part, "undefined") && !strings.ContainsAny(part, "-_=") // as in "example.comundefined"
		return isAppended || slices.Contains(nothings, part) || mayHoldVariable(part) && routeVariable.MatchString(part)
	})
}

// zeroDates are the days on which common date types start. The last day of 1969 is the Unix epoch west of Greenwich.
var zeroDates = []string{
	"0000-00-00", "0000-12-3", "0001-01-01", "-0001-11-30", "-001-11-30", "1601-01-01", "1753-01-01",
	"1899-12-30", "1900-01-01", "1969-12-31", "1970-01-01",
	"01 Jan 0001", "01 Jan 1970", "Jan 01 1970", "January 1, 1970", "Jan 1, 1970", "01/01/1970", "01.01.1970", "01/01/0001", "1/1/0001",
}

// IsDate reports whether a text is what a program prints for no date.
func IsDate(text string) bool {
	if text == "0" || strings.EqualFold(text, "Invalid Date") || Is(text) {
		return true
	}
	return slices.ContainsFunc(zeroDates, func(zero string) bool { return strings.Contains(text, zero) })
}
