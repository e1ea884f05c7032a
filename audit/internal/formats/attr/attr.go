// Package attr declares which HTML attributes are dropped before a page is parsed, and is the only way
// to read the others. An attribute that was dropped would read as absent, and give a wrong fact with no error.
//
// To read a further attribute, add a [Name] to names.go. If [RuleFor] drops it, every test panics until it is listed there.
package attr

import (
	"fmt"
	"iter"
	"strings"

	"golang.org/x/net/html"
)

// Rule says what becomes of an attribute when a page is slimmed.
type Rule uint8

// The rules.
const (
	Keep         Rule = iota
	KeepWholeTag      // the attribute is kept, and so is every other on its tag
	KeepOnSome        // it is dropped except where [KeepsClass] holds, or the tag is kept whole
	Drop              // it is dropped except where the tag is kept whole
)

// LongestName is the length of the longest name that [RuleFor] lists. Of a longer name, one more byte is enough.
const LongestName = len("shadowrootmode")

// RuleFor returns the rule for an attribute's lower-case name.
func RuleFor(name []byte) Rule {
	switch string(name) {
	case "itemprop", "property", "role", "onclick": // the element holds structured data, or may act as a button
		return KeepWholeTag
	case "class":
		return KeepOnSome
	case "alt", "aria-expanded", "aria-haspopup", "aria-label", "aria-modal", "content", "datetime", "name", "hidden", "href",
		"http-equiv", "id", "value", "lang", "rel", "shadowrootmode", "src", "title", "type", "xml:lang", "toolname",
		"itemid", "itemref", "itemscope", "itemtype", "about", "prefix", "resource", "typeof", "vocab":
		return Keep
	case "color", "face", "size", "encoding": // the parser itself reads these, within svg and math
		return Keep
	}
	return Drop
}

// KeepsClass reports whether a lower-case tag name is that of a control or a block, whose class says what it is.
func KeepsClass(name []byte) bool {
	return string(name) == "a" || string(name) == "button" || string(name) == "input" || IsBlockTag(name)
}

// IsBlockTag reports whether a lower-case tag name is one of those of which menus, banners and dialogs are made.
func IsBlockTag(name []byte) bool {
	switch string(name) {
	case "div", "section", "ul", "ol", "form":
		return true
	}
	return false
}

// Name is an attribute that is kept on every element. Only this package can make one.
type Name struct{ key string }

// kept makes the Name of an attribute, and panics if slimming may drop it.
func kept(key string) Name {
	if rule := RuleFor([]byte(key)); rule == Drop || rule == KeepOnSome {
		panic(fmt.Sprintf("attr: %s cannot be read, because RuleFor drops it", key))
	}
	return Name{key: key}
}

// Value returns an attribute's value without surrounding white space, or "".
func Value(n *html.Node, name Name) string {
	value, _ := find(n, name.key)
	return strings.TrimSpace(value)
}

// Has reports whether an element has an attribute, with or without a value.
func Has(n *html.Node, name Name) bool {
	_, found := find(n, name.key)
	return found
}

// All yields an element's attributes in order, with their values as written. It suits a caller that wants
// several at once, which picks them out by comparing each name with those that this package declares.
func All(n *html.Node) iter.Seq2[Name, string] {
	return func(yield func(Name, string) bool) {
		for _, a := range n.Attr {
			if !yield(Name{key: a.Key}, a.Val) {
				return
			}
		}
	}
}

// Count returns how many attributes an element has after slimming. It measures work, and is no fact about the page.
func Count(n *html.Node) int { return len(n.Attr) }

// Class returns the class, as written, of a block or of an element that acts as a control. It panics for an element that loses its class.
func Class(n *html.Node) string { return valueWhereKept(n, "class") }

// LazySource returns the data-src, or else the srcset, of an element that gives a value to a microdata or RDFa property.
// It panics for an element that loses those attributes.
func LazySource(n *html.Node) string {
	if source := strings.TrimSpace(valueWhereKept(n, "data-src")); source != "" {
		return source
	}
	return strings.TrimSpace(valueWhereKept(n, "srcset"))
}

// valueWhereKept reads an attribute that only some elements keep. It panics for any other element, whether
// or not the page had the attribute there, so that the first test of such a read shows the mistake.
func valueWhereKept(n *html.Node, key string) string {
	keptByTag := RuleFor([]byte(key)) == KeepOnSome && KeepsClass([]byte(n.Data))
	if !keptByTag && !isKeptWhole(n) {
		panic(fmt.Sprintf("attr: %s cannot be read on this <%s>, because RuleFor drops it", key, n.Data))
	}
	value, _ := find(n, key)
	return value
}

func isKeptWhole(n *html.Node) bool {
	for _, a := range n.Attr {
		if RuleFor([]byte(a.Key)) == KeepWholeTag {
			return true
		}
	}
	return false
}

func find(n *html.Node, key string) (value string, found bool) {
	for _, a := range n.Attr {
		if a.Key == key {
			return a.Val, true
		}
	}
	return "", false
}
