package yamlfile

import (
	"fmt"
	"iter"

	"go.yaml.in/yaml/v3"

	"github.com/sitewave-project/sitewave/internal/badinput"
)

// Value is a place in a file. A place that the file does not have stands at the
// line of the nearest one around it, so an error about a missing field has a line too.
type Value struct {
	file  string
	field string // the key that it stands under, for messages
	node  *yaml.Node
	line  int
}

// Exists reports whether the file gives the value, and not as null.
func (v Value) Exists() bool { return v.node != nil && !isNull(v.node) }

// IsMapping reports whether the value is a set of fields.
func (v Value) IsMapping() bool { return v.node != nil && v.node.Kind == yaml.MappingNode }

// IsList reports whether the value is a list.
func (v Value) IsList() bool { return v.node != nil && v.node.Kind == yaml.SequenceNode }

// Line returns the number of the value's line.
func (v Value) Line() int { return v.line }

// Errorf returns a bad-input error that begins with the value's file and line.
func (v Value) Errorf(format string, args ...any) error {
	return badinput.Errorf("%s:%d: %w", v.file, v.line, fmt.Errorf(format, args...))
}

// Field returns a mapping's value for a key.
func (v Value) Field(key string) Value {
	for name, value := range v.Fields() {
		if name == key {
			return value
		}
	}
	return Value{file: v.file, field: key, line: v.line}
}

// Index returns a list's item, counting from 0.
func (v Value) Index(i int) Value {
	if !v.IsList() || i >= len(v.node.Content) {
		return Value{file: v.file, field: v.field, line: v.line}
	}
	return v.child(v.field, v.node.Content[i], v.node.Content[i].Line)
}

// Items yields a list's items.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for i := 0; v.IsList() && i < len(v.node.Content); i++ {
			if !yield(v.Index(i)) {
				return
			}
		}
	}
}

// Fields yields a mapping's keys and values in the file's order, then those that it merges in with "<<".
func (v Value) Fields() iter.Seq2[string, Value] {
	return func(yield func(string, Value) bool) {
		if !v.IsMapping() {
			return
		}
		var merged Value
		for i := 0; i < len(v.node.Content); i += 2 {
			key := v.node.Content[i]
			value := v.child(key.Value, v.node.Content[i+1], key.Line)
			if key.Tag == "!!merge" && value.IsMapping() {
				merged = value
			} else if !yield(key.Value, value) {
				return
			}
		}
		for key, value := range merged.Fields() {
			if !v.sets(key) && !yield(key, value) {
				return
			}
		}
	}
}

func (v Value) sets(key string) bool {
	for i := 0; i < len(v.node.Content); i += 2 {
		if v.node.Content[i].Value == key {
			return true
		}
	}
	return false
}

func (v Value) child(field string, node *yaml.Node, line int) Value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Value{file: v.file, field: field, node: node, line: line}
}

func isNull(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Tag == "!!null" }
