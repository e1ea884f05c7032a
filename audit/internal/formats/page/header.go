package page

import "strings"

// HeaderLinks reads the values of Link headers (RFC 8288).
func HeaderLinks(values []string) []Link {
	var links []Link
	for _, rest := range values {
		for {
			var found bool
			if _, rest, found = strings.Cut(rest, "<"); !found {
				break
			}
			var href, parameters string
			href, rest, _ = strings.Cut(rest, ">")
			parameters, rest = cutUnquoted(rest, ',')
			links = append(links, Link{
				Rel: strings.ToLower(parameter(parameters, "rel")), Type: mediaType(parameter(parameters, "type")), Href: strings.TrimSpace(href),
			})
		}
	}
	return links
}

func parameter(parameters, name string) string {
	for parameters != "" {
		var pair string
		pair, parameters = cutUnquoted(parameters, ';')
		if key, value, _ := strings.Cut(pair, "="); strings.EqualFold(strings.TrimSpace(key), name) {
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
			i++
		case s[i] == '"':
			quoted = !quoted
		case s[i] == separator && !quoted:
			return s[:i], s[i+1:]
		}
	}
	return s, ""
}
