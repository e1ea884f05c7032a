package page

import (
	"bytes"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
)

// slim appends a page to out, less the comments, scripts, styles and attributes that no fact depends on.
// They are most of a page's bytes, and the parser would spend most of its time copying them.
// Package attr says which attributes go.
//
// Where the end of a token could be read in two ways, the rest of the page is copied as it is.
// FuzzSlim checks that the slimmed page gives the same facts as the whole one.
func slim(out, text []byte) []byte {
	const shortestToken = len("<a>")
	s := slimmer{out: out, rest: text}
	for {
		at := bytes.IndexByte(s.rest, '<')
		if at < 0 || at+shortestToken > len(s.rest) {
			break
		}
		s.keep(at)
		if ok := s.token(); !ok {
			break
		}
	}
	return append(s.out, s.rest...)
}

// slimmer moves a page from rest to out, a token at a time.
// Its methods that return ok give false when the rest of the page must be left as it is.
type slimmer struct {
	out, rest []byte
	// The numbers of open svg, math and select elements. Within those, a script or a title may hold markup.
	openSVG, openMath, openSelect int
	droppable                     []droppableAttribute // of the current tag
}

// droppableAttribute is the place in its tag of an attribute that may be dropped.
type droppableAttribute struct {
	start, end int
	rule       attr.Rule
}

// keep copies the next bytes to the output.
func (s *slimmer) keep(length int) {
	s.out = append(s.out, s.rest[:length]...)
	s.drop(length)
}

// drop passes over the next bytes.
func (s *slimmer) drop(length int) { s.rest = s.rest[length:] }

// rawTextIsAmbiguous reports whether the parser might read the content of a script or title as markup here.
func (s *slimmer) rawTextIsAmbiguous() bool { return s.openSVG+s.openMath+s.openSelect > 0 }

// token handles whatever starts at a "<".
func (s *slimmer) token() (ok bool) {
	next := s.rest[1]
	switch {
	case isLetter(next), next == '/' && isLetter(s.rest[2]):
		return s.tag()
	case bytes.HasPrefix(s.rest, []byte("<!--")):
		return s.comment()
	case next == '!', next == '?', next == '/':
		return s.declaration()
	}
	s.keep(len("<"))
	return true
}

// comment replaces a comment by an empty one, so that the text on either side stays apart.
func (s *slimmer) comment() (ok bool) {
	afterBang := s.rest[len("<!"):] // the opening dashes may also close it, as in "<!-->"
	length := bytes.Index(afterBang, []byte("-->"))
	if length < 0 || bytes.Contains(afterBang[:length], []byte("--!>")) {
		return false
	}
	s.out = append(s.out, "<!---->"...)
	s.drop(len("<!") + length + len("-->"))
	return true
}

// declaration copies a doctype, or anything else that the parser ends at the first ">".
func (s *slimmer) declaration() (ok bool) {
	end := bytes.IndexByte(s.rest, '>')
	mayBeCDATA := s.rest[2] == '[' && s.rawTextIsAmbiguous()
	if end < 0 || mayBeCDATA {
		return false
	}
	s.keep(end + 1)
	return true
}

// tag handles a start or end tag and, after the start tag of a script or the like, that element's content.
func (s *slimmer) tag() (ok bool) {
	isEndTag := s.rest[1] == '/'
	nameStart := len("<")
	if isEndTag {
		nameStart = len("</")
	}
	nameEnd := skipUntil(s.rest, nameStart, endsName)
	var buffer [len("plaintext") + 1]byte // a byte more than the longest name below
	name := appendLower(buffer[:0], s.rest[nameStart:nameEnd])

	end := s.scanAttributes(nameEnd)
	if end < 0 {
		return false
	}
	tag := s.rest[:end]
	s.writeTag(name, tag)
	s.drop(end)

	switch string(name) {
	case "svg":
		s.openSVG = openAfter(s.openSVG, isEndTag)
	case "math":
		s.openMath = openAfter(s.openMath, isEndTag)
	case "select":
		s.openSelect = openAfter(s.openSelect, isEndTag)
	case "script", "style", "noscript", "iframe", "noembed", "noframes", "title", "textarea", "xmp":
		if !isEndTag {
			return s.rawText(name, tag)
		}
	case "plaintext", "frameset": // they change how all that follows is parsed
		return false
	}
	return true
}

// openAfter returns how many elements of one name are open after a further tag of that name.
func openAfter(open int, isEndTag bool) int {
	if isEndTag {
		return max(0, open-1)
	}
	return open + 1
}

// writeTag writes a tag with a space in place of each attribute that is dropped.
func (s *slimmer) writeTag(name, tag []byte) {
	written := 0
	for _, a := range s.droppable {
		if a.rule == attr.KeepOnSome && attr.KeepsClass(name) {
			continue
		}
		s.out = append(s.out, tag[written:a.start]...)
		s.out = append(s.out, ' ')
		written = a.end
	}
	s.out = append(s.out, tag[written:]...)
}

// scanAttributes lists in s.droppable the attributes that may go from the tag whose name ends at i.
// It returns the end of the tag, or -1 if that cannot be told.
func (s *slimmer) scanAttributes(i int) (end int) {
	text := s.rest
	s.droppable = s.droppable[:0]
	keepWhole := false
	for {
		i = skipWhile(text, i, space|slash)
		if i == len(text) || text[i] == '=' {
			return -1
		}
		if text[i] == '>' {
			break
		}

		start := i
		nameEnd := skipUntil(text, start, endsName|equals)
		i = skipValue(text, nameEnd)
		if i < 0 {
			return -1
		}

		var buffer [attr.LongestName + 1]byte
		rule := attr.RuleFor(appendLower(buffer[:0], text[start:nameEnd]))
		switch rule {
		case attr.KeepWholeTag:
			keepWhole = true
		case attr.Drop, attr.KeepOnSome:
			s.droppable = append(s.droppable, droppableAttribute{start: start, end: i, rule: rule})
		}
	}

	if keepWhole {
		s.droppable = s.droppable[:0]
	}
	return i + 1
}

// rawText keeps or drops the content of an element that holds no markup, up to its end tag.
func (s *slimmer) rawText(name, startTag []byte) (ok bool) {
	end := indexEndTag(s.rest, name)
	if end < 0 {
		return false
	}
	content := s.rest[:end]

	switch {
	case s.rawTextIsAmbiguous():
		if bytes.IndexByte(content, '<') >= 0 {
			return false
		}
		s.keep(end)
	case string(name) == "script" && mayHideEndTag(content):
		return false
	case string(name) == "script" && !scriptMayHoldFacts(startTag, content), string(name) == "style":
		s.drop(end)
	default:
		s.keep(end)
	}
	return true
}

// mayHideEndTag reports whether a script opens a comment and another script, after which the next end tag may be the inner one's.
func mayHideEndTag(script []byte) bool {
	return bytes.Contains(script, []byte("<!--")) && bytes.Contains(bytes.ToLower(script), []byte("<script"))
}

// scriptMayHoldFacts reports whether a script may be JSON-LD, or may register a WebMCP tool.
func scriptMayHoldFacts(startTag, content []byte) bool {
	// The type "application/ld+json" has a plus sign, or a character reference in its place.
	return bytes.ContainsAny(startTag, "+&") || bytes.Contains(content, []byte(toolsMarker))
}
