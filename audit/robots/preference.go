package robots

import (
	"slices"
	"strings"
)

// Preference is one statement on a Content-Signal or Content-Usage line, such as "ai-train=no".
// It says how content may be used and has no bearing on access. Unknown keys and values are left out.
type Preference struct {
	Record string // "Content-Signal" or "Content-Usage"
	Path   string // empty for the whole site
	Key    string
	Value  string
	Line   int
}

// vocabulary is what one kind of record may say.
type vocabulary struct {
	record string
	knows  func(key, value string) bool
}

var (
	contentSignal = vocabulary{"Content-Signal", func(key, value string) bool {
		if key == "use" {
			return slices.Contains([]string{"immediate", "reference", "full"}, value)
		}
		return (value == "yes" || value == "no") && slices.Contains([]string{"search", "ai-input", "ai-train"}, key)
	}}
	// The keys of every draft so far: sites do not follow the drafts' renamings.
	contentUsage = vocabulary{"Content-Usage", func(key, value string) bool {
		return (value == "y" || value == "n") && slices.Contains(
			[]string{"train-ai", "search", "ai-use", "tdm", "ai", "genai", "inference", "all", "bots", "train-genai", "ai-output"}, key)
	}}
)

func (v vocabulary) read(value string, line int) []Preference {
	var path string
	if end := strings.IndexAny(value, " \t"); end > 0 && value[0] == '/' {
		path, value = value[:end], value[end:]
	}
	var stated []Preference
	for member := range strings.SplitSeq(strings.ToLower(value), ",") {
		member, _, _ = strings.Cut(member, ";") // parameters say nothing that we know
		key, choice, _ := strings.Cut(member, "=")
		key, choice = strings.TrimSpace(key), strings.TrimSpace(choice)
		stated = slices.DeleteFunc(stated, func(p Preference) bool { return p.Key == key }) // the last counts
		if v.knows(key, choice) {
			stated = append(stated, Preference{Record: v.record, Path: path, Key: key, Value: choice, Line: line})
		}
	}
	return stated
}
