package yamlfile

import (
	"bytes"
	"regexp"
)

// CountItems counts the items of the list under a top-level key, without the parser and its memory.
// It knows a list of "- " lines and one in brackets, as in JSON, and gives 0 for one that is written in any other way.
func CountItems(data []byte, key string) int {
	if count := countDashedItems(data, key); count > 0 {
		return count
	}
	opening := regexp.MustCompile(`(?m)(?:^` + regexp.QuoteMeta(key) + `|"` + regexp.QuoteMeta(key) + `"):\s*\[`).FindIndex(data)
	if opening == nil {
		return 0
	}
	return countBracketedItems(data[opening[1]:])
}

func countDashedItems(data []byte, key string) int {
	count := 0
	inList := false
	itemIndent := -1
	for line := range bytes.Lines(data) {
		text := bytes.TrimLeft(line, " ")
		indent := len(line) - len(text)
		text = bytes.TrimSpace(text)
		isItem := bytes.HasPrefix(text, []byte("- ")) || string(text) == "-"
		switch {
		case len(text) == 0 || text[0] == '#':
			continue
		case indent == 0 && !isItem:
			inList = bytes.HasPrefix(text, []byte(key+":"))
		case inList && isItem && (count == 0 || indent == itemIndent):
			itemIndent = indent
			count++
		}
	}
	return count
}

// countBracketedItems is given what follows a list's opening bracket.
func countBracketedItems(text []byte) int {
	count := 0
	depth := 0            // of the lists and mappings within the list
	previous := byte(',') // the last character that is not a space or in a comment
	for i := 0; i < len(text) && depth >= 0; i++ {
		c := text[i]
		switch {
		case isSpace(c):
			continue
		case c == '#' && i > 0 && isSpace(text[i-1]):
			line, _, _ := bytes.Cut(text[i:], []byte("\n"))
			i += len(line)
			continue
		case depth == 0 && previous == ',' && c != ']':
			count++
		}

		beginsValue := previous == ',' || previous == ':' || previous == '[' || previous == '{'
		switch {
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case beginsValue && (c == '"' || c == '\''):
			i += closingQuote(text[i:])
		}
		previous = c
	}
	return count
}

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// closingQuote returns the index of the quote that closes the one with which a text begins, or the text's length.
func closingQuote(text []byte) int {
	quote := text[0]
	for i := 1; i < len(text); i++ {
		beginsEscape := (quote == '"' && text[i] == '\\') || (quote == '\'' && bytes.HasPrefix(text[i:], []byte("''")))
		if beginsEscape {
			i++
		} else if text[i] == quote {
			return i
		}
	}
	return len(text)
}
