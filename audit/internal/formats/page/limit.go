package page

import "bytes"

const (
	maxTreeBytes   = 96 << 20
	tagBytes       = 320 // an element and the text after it
	copyBytes      = 128 // an element alone
	attributeBytes = 48
	longestTag     = 1 << 16
)

// formatting lists the elements that the parser reopens in every later block until they are closed.
var formatting = [...]string{"b", "i", "s", "u", "em", "tt", "big", "code", "font", "small", "strike", "strong"}

// treeBytes estimates from above what parsing would allocate, since the parser cannot be stopped
// by size. Length is no guide: a few hundred unclosed formatting elements multiply every later tag.
func treeBytes(text []byte) int {
	var (
		total    int
		unclosed [len(formatting)][]int // the size of each, by name
		reopened int                    // their sum
	)
	for total <= maxTreeBytes {
		at := bytes.IndexByte(text, '<')
		if at < 0 {
			break
		}
		var closes bool
		text, closes = bytes.CutPrefix(text[at+1:], []byte("/"))
		total += tagBytes
		kind := formattingKind(text)
		switch {
		case kind < 0 && !closes:
			total += reopened
		case kind < 0:
		case !closes:
			tag, _, _ := bytes.Cut(text[:min(len(text), longestTag)], []byte(">"))
			size := copyBytes + attributeBytes*bytes.Count(tag, []byte(" "))
			unclosed[kind] = append(unclosed[kind], size)
			reopened += size
		case len(unclosed[kind]) > 0:
			last := len(unclosed[kind]) - 1
			reopened -= unclosed[kind][last]
			unclosed[kind] = unclosed[kind][:last]
		}
	}
	return total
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
