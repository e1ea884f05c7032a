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
	contentSignal = vocabulary{record: "Content-Signal", knows: isContentSignal}
	contentUsage  = vocabulary{record: "Content-Usage", knows: isContentUsage}
)

func isContentSignal(key, value string) bool {
	switch key {
	case "use":
		return value == "immediate" || value == "reference" || value == "full"
	case "search", "ai-input", "ai-train":
		return value == "yes" || value == "no"
	}
	return false
}

// isContentUsage accepts the keys of every draft so far, since sites do not follow the drafts' renamings.
func isContentUsage(key, value string) bool {
	switch key {
	case "train-ai", "search", "ai-use", "tdm", "ai", "genai", "inference", "all", "bots", "train-genai", "ai-output":
		return value == "y" || value == "n"
	}
	return false
}

// read returns the preferences in a record's value, which is an optional path and then a list of key=value.
// Where a key is repeated, only its last value counts.
func (v vocabulary) read(value string, line int) []Preference {
	var path string
	pathEnd := strings.IndexAny(value, " \t")
	if pathEnd > 0 && value[0] == '/' {
		path, value = value[:pathEnd], value[pathEnd:]
	}

	var stated []Preference
	for member := range strings.SplitSeq(strings.ToLower(value), ",") {
		member, _, _ = strings.Cut(member, ";") // no parameter has a meaning that we know
		key, choice, _ := strings.Cut(member, "=")
		key = strings.TrimSpace(key)
		choice = strings.TrimSpace(choice)

		stated = slices.DeleteFunc(stated, func(earlier Preference) bool { return earlier.Key == key })
		if v.knows(key, choice) {
			stated = append(stated, Preference{Record: v.record, Path: path, Key: key, Value: choice, Line: line})
		}
	}
	return stated
}
