// Package schemaorg reads a page's structured data, in JSON-LD, microdata or RDFa, into one
// graph of items, and finds the article or product that the page is about. It reads as a tolerant
// agent would: names ignore case, any value may be a list, and references are followed.
package schemaorg

import (
	"errors"
	"net/url"
	"slices"
	"strings"
)

// ErrTooLarge is the error for markup that would cost too much to read.
var ErrTooLarge = errors.New("too much structured data")

// Bounds on the values of one property, which keep references from multiplying the work.
const (
	mostOwn    = 4096 // twice the variants that the largest shops allow a product
	mostShared = 256  // of those that the items with one id lend each other
)

// Data is all the structured data of a page.
type Data struct {
	Blocks []Block // the JSON-LD scripts
	Terms  []Term  // the distinct types and properties in them, less those of other vocabularies

	base  *url.URL
	roots []*Item
	all   []*Item
}

// Syntax is a way of writing structured data.
type Syntax string

// The syntaxes.
const (
	JSONLD    Syntax = "JSON-LD"
	Microdata Syntax = "microdata"
	RDFa      Syntax = "RDFa"
)

// Item is a thing that the page describes.
type Item struct {
	Syntax   Syntax
	Repaired bool // it is from a JSON-LD block that needed repair

	id         string
	types      []string           // in lower case
	properties map[string][]Value // by lower-case name
	shared     *Item              // all that is said under the same id, anywhere on the page
	inner      bool               // its markup stands within another product's or article's
	aside      bool               // it is listed or mentioned, so the page is not about it
}

// Value is a property's value: text, an item, or text that is an item's id.
type Value struct {
	Text     string
	Item     *Item
	Repaired bool
}

// Read joins a page's JSON-LD scripts and the items of its [Markup] into one graph.
func Read(scripts []string, markup Markup, base *url.URL) *Data {
	d := &Data{base: base}
	reader := jsonReader{data: d, seen: map[Term]bool{}}
	for _, script := range scripts {
		d.Blocks = append(d.Blocks, reader.block(script))
	}
	d.roots, d.all = append(d.roots, markup.roots...), append(d.all, markup.all...)
	d.link()
	return d
}

// Is reports whether the item has one of these types, or a subtype.
func (it *Item) Is(types ...string) bool {
	own := it.types
	if len(own) == 0 && it.shared != nil {
		own = it.shared.types
	}
	return slices.ContainsFunc(own, func(name string) bool {
		return slices.ContainsFunc(types, func(ancestor string) bool { return isKindOf(name, ancestor) })
	})
}

// Values returns a property's values: the item's own or, if it has none, those given elsewhere under its id.
func (it *Item) Values(property string) []Value {
	property = strings.ToLower(property)
	if own := it.properties[property]; len(own) > 0 || it.shared == nil {
		return own
	}
	return it.shared.properties[property]
}

// Text returns the first text of any of the properties, or "".
func (it *Item) Text(properties ...string) string {
	for _, property := range properties {
		for _, value := range it.Values(property) {
			if value.Text != "" {
				return value.Text
			}
		}
	}
	return ""
}

// Items returns the items among a property's values.
func (it *Item) Items(property string) []*Item {
	var items []*Item
	for _, value := range it.Values(property) {
		if value.Item != nil {
			items = append(items, value.Item)
		}
	}
	return items
}

// Name returns the name of the person, organization or brand that the value is. An address is no name.
func (v Value) Name() string {
	name := v.Text
	if v.Item != nil {
		name = v.Item.Text("name", "legalName", "familyName", "givenName")
	}
	if name == "" && v.Item != nil && !isAddress(v.Text) && v.Text != v.Item.id {
		name = v.Text
	}
	if isAddress(name) {
		return ""
	}
	return name
}

// Address returns the text of a value that should be a URL, or the id of the item in its place.
func (v Value) Address() string {
	if v.Text != "" || v.Item == nil {
		return v.Text
	}
	// An id with a fragment, like a blank one, names a node of the graph and nothing to fetch.
	if address := v.Item.Text("url", "contentUrl"); address != "" || strings.Contains(v.Item.id, "#") || strings.HasPrefix(v.Item.id, "_:") {
		return address
	}
	return v.Item.id
}

func isAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://") ||
		strings.IndexAny(text, "/#") == 0 && !strings.Contains(text, " ") || strings.HasPrefix(text, "_:")
}

// Find returns the items of these types, however deep they stand.
func (d *Data) Find(types ...string) Subject {
	var found Subject
	for _, it := range d.all {
		if it.Is(types...) {
			found = append(found, it)
		}
	}
	return found
}

func (it *Item) add(property string, value Value) {
	if value.Text = strings.TrimSpace(value.Text); value.Item == nil && isBlank(value.Text) {
		return
	}
	if it.properties == nil {
		it.properties = map[string][]Value{}
	}
	property = strings.ToLower(property)
	if len(it.properties[property]) < mostOwn {
		it.properties[property] = append(it.properties[property], value)
	}
}

// isBlank also knows what templates print for a missing value.
func isBlank(text string) bool {
	switch text {
	case "", "null", "NULL", "undefined", "None", "N/A", "n/a", "Does not apply", "Does Not Apply", "-", "&nbsp;":
		return true
	}
	return false
}

// mostTypes is far more than any real item has.
const mostTypes = 16

func (it *Item) addType(name string) {
	if name = strings.ToLower(name); name != "" && len(it.types) < mostTypes && !slices.Contains(it.types, name) {
		it.types = append(it.types, name)
	}
}
