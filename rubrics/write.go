package rubrics

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// marshal writes YAML as the built-in files have it, with a line for each check, gate and band.
func marshal(value any) (string, error) {
	var root yaml.Node
	if err := root.Encode(value); err != nil {
		return "", err
	}
	flatten(&root)
	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(&root), encoder.Close()); err != nil {
		return "", err
	}
	return text.String(), nil
}

func flatten(node *yaml.Node) {
	for i, child := range node.Content {
		if node.Kind == yaml.MappingNode && i%2 == 1 && slices.Contains([]string{"checks", "gates", "levels"}, node.Content[i-1].Value) {
			for _, item := range child.Content {
				item.Style = yaml.FlowStyle
			}
		}
		flatten(child)
	}
}

// inline writes a setting of numbers and words on one line, or nothing for nil.
func inline[T any](setting *T) string {
	var node yaml.Node
	if setting == nil || node.Encode(setting) != nil {
		return ""
	}
	node.Style = yaml.FlowStyle
	text, _ := yaml.Marshal(&node) // it has just been encoded
	return strings.TrimSpace(string(text))
}

func plain(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }
