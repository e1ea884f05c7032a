package schemaorg

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
)

// termsFile lists schema.org's vocabulary. A line gives a kind of term, its name and, for a type, its parents.
//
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
		name := fields[1]
		v.terms[name] = true
		if fields[0] == "type" {
			parents[name] = fields[2:]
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
	if !terms().terms[t.Name] {
		return false
	}
	speltAsType := t.Name[0] < 'a' // a property starts with a small letter, and a type with a capital or a digit
	return t.IsType == speltAsType
}

// namespaces are the ways in which pages write schema.org's namespace.
var namespaces = []string{
	"https://schema.org/", "http://schema.org/", "https://www.schema.org/", "http://www.schema.org/",
	"//schema.org/", "schema.org/", "schema:",
}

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

// isNamespace reports whether an IRI is schema.org's namespace, with or without its final slash.
func isNamespace(iri string) bool { return localName(strings.TrimSuffix(iri, "/")+"/Thing") == "Thing" }
