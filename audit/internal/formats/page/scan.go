package page

import "bytes"

// byteClass is a set of the kinds of byte that shape a tag.
type byteClass uint8

const (
	space byteClass = 1 << iota
	slash
	closer
	equals
	endsName = space | slash | closer
)

var classOf = [256]byteClass{' ': space, '\t': space, '\n': space, '\r': space, '\f': space, '/': slash, '>': closer, '=': equals}

// skipUntil returns the index of the first byte from i that is in a class, or the text's length.
func skipUntil(text []byte, i int, class byteClass) int {
	for i < len(text) && classOf[text[i]]&class == 0 {
		i++
	}
	return i
}

// skipWhile returns the index of the first byte from i that is not in a class, or the text's length.
func skipWhile(text []byte, i int, class byteClass) int {
	for i < len(text) && classOf[text[i]]&class != 0 {
		i++
	}
	return i
}

// skipValue returns the end of an attribute whose name ends at nameEnd, or -1 if its quote is never closed.
func skipValue(text []byte, nameEnd int) int {
	sign := skipWhile(text, nameEnd, space)
	if sign == len(text) || text[sign] != '=' {
		return nameEnd
	}

	start := skipWhile(text, sign+1, space)
	if start == len(text) || !isQuote(text[start]) {
		return skipUntil(text, start, space|closer)
	}

	length := bytes.IndexByte(text[start+1:], text[start])
	if length < 0 {
		return -1
	}
	return start + length + len(`""`)
}

// indexEndTag returns where the first end tag of this name starts, or -1.
func indexEndTag(text, name []byte) int {
	for from := 0; ; {
		offset := bytes.IndexByte(text[from:], '<')
		if offset < 0 {
			return -1
		}
		at := from + offset
		if startsWithEndTag(text[at:], name) {
			return at
		}
		from = at + 1
	}
}

func startsWithEndTag(text, name []byte) bool {
	nameEnd := len("</") + len(name)
	if nameEnd >= len(text) || text[1] != '/' {
		return false
	}
	return classOf[text[nameEnd]]&endsName != 0 && bytes.EqualFold(text[len("</"):nameEnd], name)
}

// lowerCaseBit is the bit in which an ASCII letter's two cases differ.
const lowerCaseBit = 0x20

func isLetter(c byte) bool { return c|lowerCaseBit >= 'a' && c|lowerCaseBit <= 'z' }

func isQuote(c byte) bool { return c == '"' || c == '\'' }

// appendLower fills an empty buffer with as much of a name as fits, in lower case. It never allocates.
func appendLower(buffer, name []byte) []byte {
	for _, c := range name[:min(len(name), cap(buffer))] {
		if isLetter(c) {
			c |= lowerCaseBit
		}
		buffer = append(buffer, c)
	}
	return buffer
}
