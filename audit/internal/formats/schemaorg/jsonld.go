package schemaorg

import (
	"encoding/json"
	"html"
	"io"
	"maps"
	"slices"
	"strings"
)

// Block says how one JSON-LD script could be read.
type Block uint8

// The states of a block.
const (
	Strict   Block = iota // it is JSON as it stands
	Repaired              // a simple repair made it JSON
	Broken                // it is empty or beyond repair
)

// mostValues bounds the JSON-LD of one page.
const mostValues = 200_000

// CheckSize returns [ErrTooLarge] for scripts with more values than [Read] should be given.
func CheckSize(scripts []string) error {
	values := 0
	for _, script := range scripts {
		values += strings.Count(script, `",`) + strings.Count(script, "{") + strings.Count(script, "[") + strings.Count(script, ",")/4
	}
	if values > mostValues {
		return ErrTooLarge
	}
	return nil
}

// jsonReader makes items of decoded JSON.
type jsonReader struct {
	data     *Data
	seen     map[Term]bool
	repaired bool
	foreign  bool              // the current context is not schema.org's
	defined  map[string]string // the current block's own terms and prefixes
}

func (r *jsonReader) block(script string) Block {
	state := Strict
	documents := decodeAll(script)
	if len(documents) == 0 {
		documents, state = decodeAll(repair(script)), Repaired
	}
	if len(documents) == 0 {
		documents = decodeAll(repair(html.UnescapeString(script))) // its quotes may be escaped, all or some
	}
	if len(documents) > 1 {
		state = Repaired
	}
	if len(documents) == 0 {
		return Broken
	}
	r.repaired, r.defined = state == Repaired, map[string]string{}
	r.addRoots(documents)
	return state
}

// decodeAll returns the JSON values that follow each other in text, or nothing if any is broken.
func decodeAll(text string) []any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var documents []any
	for {
		var document any
		switch err := decoder.Decode(&document); err {
		case nil:
			documents = append(documents, document)
		case io.EOF:
			return documents
		default:
			return nil
		}
	}
}

func (r *jsonReader) addRoots(node any) {
	for _, value := range r.values(node, nil) {
		if value.Item != nil {
			r.data.roots = append(r.data.roots, value.Item)
		}
	}
}

// values appends what a JSON value holds, with lists flattened.
func (r *jsonReader) values(node any, values []Value) []Value {
	switch node := node.(type) {
	case string:
		return append(values, Value{Text: node, Repaired: r.repaired})
	case json.Number:
		return append(values, Value{Text: node.String(), Repaired: r.repaired})
	case []any:
		for _, element := range node {
			values = r.values(element, values)
		}
	case map[string]any:
		for _, wrapper := range []string{"@value", "@list", "@set"} {
			if wrapped, ok := node[wrapper]; ok {
				return r.values(wrapped, values)
			}
		}
		if len(node) > 0 {
			return append(values, Value{Item: r.item(node), Repaired: r.repaired})
		}
	}
	return values
}

func (r *jsonReader) item(object map[string]any) *Item {
	it := &Item{Syntax: JSONLD, Repaired: r.repaired}
	r.data.all = append(r.data.all, it)
	if context, ok := object["@context"]; ok {
		defer func(outer bool) { r.foreign = outer }(r.foreign)
		r.foreign = isForeign(context)
		r.define(context)
	}
	for _, key := range slices.Sorted(maps.Keys(object)) {
		switch node := object[key]; key {
		case "@id", "id": // schema.org's context has both spellings
			if id, ok := node.(string); ok && it.id == "" {
				it.id = strings.TrimSpace(id)
			}
		case "@type", "type":
			for _, name := range r.values(node, nil) {
				it.addType(r.term(name.Text, true))
			}
		case "@graph", "@included":
			r.addRoots(node)
		default:
			if strings.HasPrefix(key, "@") {
				continue
			}
			property := r.term(key, false)
			for _, value := range r.values(node, nil) {
				it.add(property, value)
			}
		}
	}
	return it
}

// isForeign reports whether a context is only the addresses of other vocabularies.
func isForeign(context any) bool {
	switch context := context.(type) {
	case string:
		return strings.Contains(context, "://") && !strings.Contains(strings.ToLower(context), "schema.org")
	case []any:
		return len(context) > 0 && !slices.ContainsFunc(context, func(part any) bool { return !isForeign(part) })
	case map[string]any:
		return isForeign(context["@vocab"])
	}
	return false
}

// define notes the terms and prefixes of an inline context.
func (r *jsonReader) define(context any) {
	switch context := context.(type) {
	case []any:
		for _, part := range context {
			r.define(part)
		}
	case map[string]any:
		for term, definition := range context {
			if expanded, ok := definition.(map[string]any); ok {
				definition = expanded["@id"]
			}
			if iri, ok := definition.(string); ok {
				r.defined[term] = iri
			}
		}
	}
}

// term returns a type's or property's name within schema.org, and notes its use.
func (r *jsonReader) term(name string, isType bool) string {
	if iri, ok := r.defined[name]; ok {
		name = iri
	}
	switch prefix, rest, prefixed := strings.Cut(name, ":"); {
	case prefixed && isNamespace(r.defined[prefix]):
		name = rest
	case !prefixed && r.foreign:
		return "other:" + name
	}
	name = localName(name)
	// An action annotates a property by a suffix, as in "query-input".
	term := Term{Name: strings.TrimSuffix(strings.TrimSuffix(name, "-input"), "-output"), IsType: isType}
	if term.Name != "" && !strings.ContainsAny(name, ":@") && !r.seen[term] {
		r.seen[term] = true
		r.data.Terms = append(r.data.Terms, term)
	}
	return name
}
