package main

import (
	"slices"
	"strings"
)

// asStrings converts values of a named string type, such as states or verticals.
func asStrings[T ~string](values []T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = string(value)
	}
	return texts
}

// commaList joins values with commas.
func commaList[T ~string](values []T) string {
	return strings.Join(asStrings(values), ", ")
}

// withoutRepeats keeps the first of each text, in order. It is meant for short lists.
func withoutRepeats(texts []string) []string {
	var distinct []string
	for _, text := range texts {
		if !slices.Contains(distinct, text) {
			distinct = append(distinct, text)
		}
	}
	return distinct
}
