package page

import "bytes"

// The cost of parsing is counted in bytes allocated.
const (
	maxCost       = 96 << 20
	tagCost       = 320 // an element and the text after it
	copyCost      = 128 // an element alone
	attributeCost = 48
	// A repeated html or body tag costs time instead: its attributes are merged with all before.
	rootCost          = 64 << 10
	rootAttributeCost = 4 << 10

	longestTag = 64 << 10
	mostTwins  = 3 // the parser reopens no more elements that are just alike
)

// formatting lists the elements that the parser reopens in every later block until they are closed.
var formatting = [...]string{"b", "i", "s", "u", "em", "tt", "big", "code", "font", "small", "strike", "strong"}

// unclosedTag is a formatting element, and what it adds to each later tag.
type unclosedTag struct {
	source string
	cost   int
}

// tooCostly estimates what parsing would take, since the parser cannot be stopped by size.
// Length is no guide: a few hundred unclosed formatting elements multiply every later tag.
func tooCostly(text []byte) bool {
	var (
		unclosed        [len(formatting)][]unclosedTag
		twins           = map[string]int{} // how many of each are unclosed
		total, reopened int
	)
	for total <= maxCost {
		at := bytes.IndexByte(text, '<')
		if at < 0 {
			return false
		}
		var closes bool
		text, closes = bytes.CutPrefix(bytes.TrimPrefix(text[at+1:], []byte(`\`)), []byte("/")) // as scripts write "<\/b>"
		total += tagCost
		switch kind := formattingKind(text); {
		case kind < 0 && !closes:
			total += reopened
			if isRoot(text) {
				total += rootCost + rootAttributeCost*attributesIn(tagAt(text))
			}
		case kind < 0:
		case !closes:
			source := tagAt(text)
			tag := unclosedTag{source: string(source)}
			if twins[tag.source]++; twins[tag.source] <= mostTwins {
				tag.cost = copyCost + attributeCost*attributesIn(source)
			}
			unclosed[kind] = append(unclosed[kind], tag)
			reopened += tag.cost
			total += len(tag.source)
		case len(unclosed[kind]) > 0:
			last := len(unclosed[kind]) - 1
			reopened -= unclosed[kind][last].cost
			twins[unclosed[kind][last].source]--
			unclosed[kind] = unclosed[kind][:last]
		}
	}
	return true
}

func isRoot(text []byte) bool {
	const length = len("html")
	return len(text) > length && text[length] <= ' ' && (bytes.EqualFold(text[:length], []byte("html")) || bytes.EqualFold(text[:length], []byte("body")))
}

func tagAt(text []byte) []byte {
	tag, _, _ := bytes.Cut(text[:min(len(text), longestTag)], []byte(">"))
	return tag
}

func attributesIn(tag []byte) (n int) {
	for i := 1; i < len(tag); i++ {
		if tag[i-1] <= ' ' && tag[i] > ' ' {
			n++
		}
	}
	return n
}

// formattingKind returns the index in formatting of the tag name that text starts with, or -1.
func formattingKind(text []byte) int {
	var name [len("strong")]byte
	for i, c := range text {
		if c == '>' || c == '/' || c <= ' ' {
			for kind, known := range formatting {
				if known == string(name[:i]) {
					return kind
				}
			}
			break
		}
		if i == len(name) {
			break
		}
		name[i] = c | 0x20
	}
	return -1
}
