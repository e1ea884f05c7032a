package page

import "strings"

// HeaderLinks reads the values of Link headers (RFC 8288).
func HeaderLinks(values []string) []Link {
	var links []Link
	for _, rest := range values {
		for {
			_, entry, found := strings.Cut(rest, "<")
			if !found {
				break
			}
			href, afterHref, _ := strings.Cut(entry, ">")
			parameters, nextEntries := cutUnquoted(afterHref, ',')
			links = append(links, Link{
				Rel:  strings.ToLower(parameter(parameters, "rel")),
				Type: mediaType(parameter(parameters, "type")),
				Href: strings.TrimSpace(href),
			})
			rest = nextEntries
		}
	}
	return links
}

// parameter returns the unquoted value of the first parameter of this name, or "".
func parameter(parameters, name string) string {
	for parameters != "" {
		var pair string
		pair, parameters = cutUnquoted(parameters, ';')
		key, value, _ := strings.Cut(pair, "=")
		if strings.EqualFold(strings.TrimSpace(key), name) {
			return strings.Trim(value, "\"' \t")
		}
	}
	return ""
}

// cutUnquoted cuts s at the first separator that is outside a quoted string.
func cutUnquoted(s string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(s); i++ {
		switch {
		case s[i] == '\\' && quoted:
			i++ // the next character is escaped
		case s[i] == '"':
			quoted = !quoted
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
