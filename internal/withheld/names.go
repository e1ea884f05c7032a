// Package withheld keeps the names of sites that asked to be removed out of what is published.
// Reports and datasets both read a wave through it.
package withheld

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/sitewave-project/sitewave/internal/host"
)

// Placeholder stands where other sites' rows or the authors' words named a withheld site. It keeps a URL a URL.
const Placeholder = "withheld.invalid"

// The patterns find what may be a host and port. They take percent escapes first, or one would pass for the start of a name.
var (
	anyHost = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[\pL\d][\pL\pM\d-]*(?:\.[\pL\d][\pL\pM\d-]*)*(?::\d+)?|\[[0-9A-Fa-f:.]+\](?::\d+)?`)
	// Chinese and Japanese put no space between a name and the next word.
	latinHost = regexp.MustCompile(`%[0-9A-Fa-f]{2}|[\p{Latin}\d][\p{Latin}\d-]*(?:\.[\p{Latin}\d][\p{Latin}\d-]*)+(?::\d+)?`)
)

// Names takes withheld sites' names, and their subdomains, out of text. The zero value changes nothing.
type Names struct {
	// withheld is true for the key of a withheld site. It is false for a listed site whose name contains a withheld one.
	withheld map[string]bool
	// spellings are the withheld names in ASCII and in their own letters. Text that contains none needs no closer look.
	spellings []string
}

func (n *Names) withhold(key string) {
	if n.withheld == nil {
		n.withheld = map[string]bool{}
	}
	n.withheld[key] = true
	n.spellings = append(n.spellings, key)
	if spelt := host.Unicode(key); spelt != key {
		n.spellings = append(n.spellings, spelt)
	}
}

// spare keeps the name of a site that is listed in its own right.
func (n *Names) spare(key string) {
	if n.Text(key) != key {
		n.withheld[strings.Clone(key)] = false
	}
}

// nearest looks a host up, and then each of its parent domains, with and without the port. The first that is known decides.
func (n *Names) nearest(key string) (withheld, known bool) {
	for {
		withoutPort, _, _ := strings.Cut(key, ":")
		for _, name := range []string{key, withoutPort} {
			if withheld, known := n.withheld[name]; known {
				return withheld, true
			}
		}
		_, parent, hasParent := strings.Cut(key, ".")
		if !hasParent {
			return false, false
		}
		key = parent
	}
}

// Text returns s with [Placeholder] for each withheld name. Where percent escapes hid one, they are decoded.
func (n *Names) Text(s string) string {
	if n.spellings == nil {
		return s
	}
	s = n.replace(s)
	if plain, err := url.PathUnescape(s); err == nil && plain != s {
		if clean := n.Text(plain); clean != plain {
			return clean
		}
	}
	return s
}

func (n *Names) replace(s string) string {
	lower := strings.ToLower(s)
	if !slices.ContainsFunc(n.spellings, func(name string) bool { return strings.Contains(lower, name) }) {
		return s
	}
	s = anyHost.ReplaceAllStringFunc(s, n.replaceHost)
	return latinHost.ReplaceAllStringFunc(s, n.replaceHost)
}

// replaceHost replaces a withheld name that is the whole word or its start, as in "example.com.html" and "example.com-2026".
func (n *Names) replaceHost(word string) string {
	for end := len(word); end > 0; end = strings.LastIndexAny(word[:end], ".-") {
		withheld, known := n.nearest(keyOf(word[:end]))
		if withheld {
			return Placeholder + word[end:]
		}
		if known {
			break
		}
	}
	return word
}

// keyOf spells a host, with any port, as a site's key does.
func keyOf(word string) string {
	word = strings.ToLower(word)
	name, _, _ := strings.Cut(word, ":")
	return host.ASCII(name) + word[len(name):]
}

// Labels applies [Names.Text] to the names and values of labels.
func (n *Names) Labels(labels map[string]string) map[string]string {
	if n.spellings == nil || labels == nil {
		return labels
	}
	clean := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		clean[n.Text(name)] = n.Text(labels[name])
	}
	return clean
}
