package page

import (
	"bytes"
	"slices"
)

// Most of a page's bytes are scripts, styles and attributes that no fact depends on, and the
// parser spends most of its time copying them. So they are taken out first. Wherever their end
// could be read in two ways, the rest of the page is left as it is. FuzzSlim holds the facts of
// the slimmed page equal to those of the whole one.

// slimmer copies a page from rest to out, a token at a time.
type slimmer struct {
	out, rest []byte
	// unsure counts the open svg, math and select elements, in which a script or a title may hold markup.
	unsure     [3]int
	attributes []slimAttribute
}

type slimAttribute struct {
	start, end int
	class      bool
}

// slim appends to out what matters of a page.
func slim(out, text []byte) []byte {
	s := slimmer{out: out, rest: text}
	for {
		at := bytes.IndexByte(s.rest, '<')
		if at < 0 || at+2 >= len(s.rest) {
			break
		}
		if s.keep(at); !s.token() {
			break
		}
	}
	return append(s.out, s.rest...)
}

func (s *slimmer) keep(length int) {
	s.out, s.rest = append(s.out, s.rest[:length]...), s.rest[length:]
}

// token deals with what starts at a "<", or reports that it cannot.
func (s *slimmer) token() bool {
	switch next := s.rest[1]; {
	case isLetter(next), next == '/' && isLetter(s.rest[2]):
		return s.tag()
	case bytes.HasPrefix(s.rest, []byte("<!--")):
		end := bytes.Index(s.rest[2:], []byte("-->"))
		if end < 0 || bytes.Contains(s.rest[:end+2], []byte("--!>")) {
			return false
		}
		s.out, s.rest = append(s.out, "<!---->"...), s.rest[end+len("<!-->"):]
	case next == '!', next == '?', next == '/':
		end := bytes.IndexByte(s.rest, '>')
		if end < 0 || s.rest[2] == '[' && s.unsure != [3]int{} { // CDATA
			return false
		}
		s.keep(end + 1)
	default:
		s.keep(1)
	}
	return true
}

func (s *slimmer) tag() bool {
	closes := s.rest[1] == '/'
	start := 1
	if closes {
		start++
	}
	nameEnd := skipUntil(s.rest, start, endsName)
	var buffer [len("plaintext") + 1]byte
	name := lowered(buffer[:0], s.rest[start:nameEnd])
	end, whole := s.readAttributes(nameEnd)
	if end < 0 {
		return false
	}
	tag, kept := s.rest[:end], 0
	if !whole {
		isControl := string(name) == "a" || string(name) == "button" || string(name) == "input"
		for _, a := range s.attributes {
			if !a.class || !isControl {
				s.out, kept = append(append(s.out, tag[kept:a.start]...), ' '), a.end
			}
		}
	}
	s.out, s.rest = append(s.out, tag[kept:]...), s.rest[end:]

	if kind := slices.Index([]string{"svg", "math", "select"}, string(name)); kind >= 0 {
		if closes {
			s.unsure[kind] = max(0, s.unsure[kind]-1)
		} else {
			s.unsure[kind]++
		}
	}
	switch string(name) {
	case "script", "style", "noscript", "iframe", "noembed", "noframes", "title", "textarea", "xmp":
		return closes || s.rawText(name, tag)
	}
	return string(name) != "plaintext" && string(name) != "frameset"
}

// readAttributes notes those that may go, and returns the end of the tag, or -1.
// A tag that bears structured data or acts as a control stays whole.
func (s *slimmer) readAttributes(i int) (end int, whole bool) {
	text := s.rest
	s.attributes = s.attributes[:0]
	for {
		for i < len(text) && byteKinds[text[i]]&(space|slash) != 0 {
			i++
		}
		switch {
		case i == len(text) || text[i] == '=':
			return -1, false
		case text[i] == '>':
			return i + 1, whole
		}
		start := i
		i = skipUntil(text, i, endsName|equals)
		var buffer [len("stroke-linejoin") + 1]byte
		key := lowered(buffer[:0], text[start:i])
		if i = skipValue(text, i); i < 0 {
			return -1, false
		}
		switch string(key) {
		case "itemprop", "property", "role", "onclick":
			whole = true
		case "class", "style", "srcset", "sizes", "width", "height", "loading", "decoding", "target", "tabindex", "aria-hidden",
			"d", "points", "fill", "fill-rule", "clip-rule", "stroke", "stroke-width", "stroke-linecap", "stroke-linejoin", "viewbox", "xmlns":
			s.attributes = append(s.attributes, slimAttribute{start, i, string(key) == "class"})
		default:
			if bytes.HasPrefix(key, []byte("data-")) {
				s.attributes = append(s.attributes, slimAttribute{start: start, end: i})
			}
		}
	}
}

// skipValue returns the end of an attribute whose name ends at i, or -1.
func skipValue(text []byte, i int) int {
	at := skipSpace(text, i)
	if at == len(text) || text[at] != '=' {
		return i
	}
	if at = skipSpace(text, at+1); at == len(text) || text[at] != '"' && text[at] != '\'' {
		return skipUntil(text, at, space|closer)
	}
	length := bytes.IndexByte(text[at+1:], text[at])
	if length < 0 {
		return -1
	}
	return at + length + 2
}

// rawText deals with the content of an element that holds no markup, up to its end tag.
func (s *slimmer) rawText(name, startTag []byte) bool {
	end := endTagIn(s.rest, name)
	if end < 0 {
		return false
	}
	content, unsure := s.rest[:end], s.unsure != [3]int{}
	switch {
	case unsure && bytes.IndexByte(content, '<') >= 0:
		return false
	case string(name) == "script" && bytes.Contains(content, []byte("<!--")) && opensScript(content):
		return false // the end tag may be the inner script's
	case unsure, string(name) != "style" && string(name) != "script",
		string(name) == "script" && (bytes.ContainsAny(startTag, "+&") || bytes.Contains(content, []byte(toolsMark))): // as in ld+json
		s.keep(end)
	default:
		s.rest = s.rest[end:]
	}
	return true
}

func endTagIn(text, name []byte) int {
	for from := 0; ; from++ {
		at := bytes.IndexByte(text[from:], '<')
		if at < 0 {
			return -1
		}
		from += at
		if after := from + len("</") + len(name); after < len(text) && text[from+1] == '/' &&
			byteKinds[text[after]]&endsName != 0 && bytes.EqualFold(text[from+2:after], name) {
			return from
		}
	}
}

func opensScript(content []byte) bool {
	return bytes.Contains(bytes.ToLower(content), []byte("<script"))
}

// The kinds of byte that shape a tag.
const (
	space uint8 = 1 << iota
	slash
	closer
	equals
	endsName = space | slash | closer
)

var byteKinds = [256]uint8{' ': space, '\t': space, '\n': space, '\r': space, '\f': space, '/': slash, '>': closer, '=': equals}

func skipUntil(text []byte, i int, kinds uint8) int {
	for i < len(text) && byteKinds[text[i]]&kinds == 0 {
		i++
	}
	return i
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && byteKinds[text[i]] == space {
		i++
	}
	return i
}

func isLetter(c byte) bool { return c|0x20 >= 'a' && c|0x20 <= 'z' }

// lowered appends as much of a name as fits, in lower case.
func lowered(buffer, name []byte) []byte {
	for _, c := range name[:min(len(name), cap(buffer))] {
		if isLetter(c) {
			c |= 0x20
		}
		buffer = append(buffer, c)
	}
	return buffer
}
