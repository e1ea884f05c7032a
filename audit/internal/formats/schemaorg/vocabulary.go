package schemaorg

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

//go:embed terms.txt
var termsFile string

type vocabulary struct {
	terms    map[string]bool     // types and properties, as spelt
	lineages map[string][]string // a type in lower case → itself and all its ancestors
}

var terms = sync.OnceValue(func() vocabulary {
	v := vocabulary{terms: map[string]bool{}, lineages: map[string][]string{}}
	parents := map[string][]string{}
	for line := range strings.Lines(termsFile) {
		fields := strings.Fields(line)
		if fields[0] == "#" {
			continue
		}
		v.terms[fields[1]] = true
		if fields[0] == "type" {
			parents[fields[1]] = fields[2:]
		}
	}
	for name := range parents {
		lineage := []string{name}
		for i := 0; i < len(lineage); i++ {
			lineage = append(lineage, parents[lineage[i]]...)
		}
		v.lineages[strings.ToLower(name)] = lineage
	}
	return v
})

// isKindOf reports whether a type, in lower case, is ancestor or one of its subtypes.
func isKindOf(name, ancestor string) bool { return slices.Contains(terms().lineages[name], ancestor) }

// Term is the name of a type or property as a page wrote it.
type Term struct {
	Name   string
	IsType bool
}

// Known reports whether schema.org has the term, in this very spelling.
func (t Term) Known() bool {
	return terms().terms[t.Name] && t.IsType == (t.Name[0] < 'a')
}

var namespaces = []string{"https://schema.org/", "http://schema.org/", "https://www.schema.org/", "http://www.schema.org/", "//schema.org/", "schema.org/", "schema:"}

// localName strips schema.org's namespace from a name. That of another vocabulary stays, and so matches nothing.
func localName(name string) string {
	name = strings.TrimSpace(name)
	if !strings.ContainsAny(name, ":/") {
		return name
	}
	for _, namespace := range namespaces {
		if len(name) > len(namespace) && strings.EqualFold(name[:len(namespace)], namespace) {
			return strings.Trim(name[len(namespace):], "/")
		}
	}
	return name
}

func isNamespace(iri string) bool { return localName(strings.TrimSuffix(iri, "/")+"/Thing") == "Thing" }
