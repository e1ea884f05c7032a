package xmlscan

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const space = " \t\r\n"

// step reads one run of text or one piece of markup.
func (s *Scanner) step() {
	rest := s.rest
	switch {
	case rest[0] != '<':
		s.characters()
	case strings.HasPrefix(rest, "</"):
		s.endTag()
	case len(rest) > 1 && startsName(rest[1]):
		s.startTag()
	case strings.HasPrefix(rest, "<![CDATA["):
		s.rest = rest[len("<![CDATA["):]
		s.addText(s.skipPast("]]>"))
	case strings.HasPrefix(rest, "<!--"):
		s.rest = rest[len("<!--"):]
		s.skipPast("-->")
	case strings.HasPrefix(rest, "<?"):
		if isDeclaration(rest) {
			s.fault("an XML declaration that is not at its very start")
		}
		s.skipPast("?>")
	case strings.HasPrefix(rest, "<!") && s.Root == "":
		s.doctype()
	default:
		s.fault("a bare <")
		s.addText("<")
		s.rest = rest[1:]
	}
}

// skipPast consumes the text up to and including an end mark, and returns what came before the mark.
func (s *Scanner) skipPast(mark string) string {
	before, after, found := strings.Cut(s.rest, mark)
	s.rest = after
	if !found {
		s.endedEarly()
	}
	return before
}

// doctype passes over a document type declaration, whose internal subset in brackets may hold further ">".
func (s *Scanner) doctype() {
	start := s.skipPast(">")
	if inSubset := strings.Contains(start, "[") && !strings.Contains(start, "]"); inSubset {
		s.skipPast("]")
		s.skipPast(">")
	}
}

// characters reads the text up to the next "<".
func (s *Scanner) characters() {
	rest := s.rest
	blank := true
	hasAmpersand := false
	end := 0
	for ; end < len(rest) && rest[end] != '<'; end++ {
		c := rest[end]
		switch {
		case c > ' ':
			blank = false
			hasAmpersand = hasAmpersand || c == '&'
		case c != ' ' && c != '\n' && c != '\t' && c != '\r':
			s.fault("a control character")
		}
	}
	text := rest[:end]
	s.rest = rest[end:]

	if !blank && len(s.open) == 0 {
		s.fault("text outside its root element")
	}
	if hasAmpersand {
		var ok bool
		text, ok = unescape(text)
		if !ok {
			s.fault("an unescaped &")
		}
	}
	s.addText(text)
}

// startTag opens an element.
func (s *Scanner) startTag() {
	s.rest = s.rest[len("<"):]
	element := Element{Name: s.name()}
	element.attributes = s.attributes()

	leftover, selfClosing := strings.CutSuffix(s.restOfTag(), "/")
	endsAtCut := s.cut && s.rest == ""
	if leftover != "" && !endsAtCut {
		s.fault("a broken attribute")
	}

	switch {
	case len(s.open) == maxDepth:
		s.fault("elements nested too deeply")
		return
	case len(s.open) > 0:
		element.Parent = s.open[len(s.open)-1].Name
	case s.Root == "":
		s.Root = Local(element.Name)
	default:
		s.fault("a second root element")
	}

	s.clearText()
	s.open = append(s.open, element)
	if selfClosing {
		s.ended = 1
	}
}

// attributes consumes a tag's well-formed attributes, and returns them as written.
func (s *Scanner) attributes() string {
	start := s.rest
	for {
		_, value, after, ok := cutAttribute(s.rest)
		if !ok {
			return start[:len(start)-len(s.rest)]
		}
		if _, ok := unescape(value); !ok {
			s.fault("an unescaped &")
		}
		s.rest = after
	}
}

// endTag ends the nearest open element of that name, and with it any that were left open inside it.
func (s *Scanner) endTag() {
	s.rest = s.rest[len("</"):]
	name := s.name()
	leftover := s.restOfTag()
	closesInnermost := len(s.open) > 0 && s.open[len(s.open)-1].Name == name
	if leftover != "" || !closesInnermost {
		s.fault("tags that do not match")
	}

	for i := len(s.open) - 1; i >= 0; i-- {
		if s.open[i].Name == name {
			s.ended = len(s.open) - i
			return
		}
	}
}

// name consumes an XML name.
func (s *Scanner) name() string {
	name := s.rest[:nameLength(s.rest)]
	s.rest = s.rest[len(name):]
	return name
}

// restOfTag consumes a tag's end, and returns what stood before it, but for leading white space.
func (s *Scanner) restOfTag() string {
	if rest, found := strings.CutPrefix(s.rest, ">"); found {
		s.rest = rest
		return ""
	}
	return strings.TrimLeft(s.skipPast(">"), space)
}

// isDeclaration reports whether text starts with an XML declaration, and not with an instruction such as <?xml-stylesheet.
func isDeclaration(text string) bool {
	rest, found := strings.CutPrefix(text, "<?xml")
	return found && rest != "" && strings.IndexByte(space, rest[0]) >= 0
}

// nameLength measures the XML name that text starts with. It allows any character beyond ASCII.
func nameLength(text string) int {
	if text == "" || !startsName(text[0]) {
		return 0
	}
	length := 1
	for length < len(text) && continuesName(text[length]) {
		length++
	}
	return length
}

func startsName(c byte) bool {
	isLetter := ('a' <= c && c <= 'z') || ('A' <= c && c <= 'Z')
	return isLetter || c == '_' || c == ':' || c >= utf8.RuneSelf
}

func continuesName(c byte) bool {
	return startsName(c) || ('0' <= c && c <= '9') || c == '-' || c == '.'
}

// cutAttribute takes ` key="value"` from the start of text.
func cutAttribute(text string) (key, value, rest string, ok bool) {
	if text == "" || text[0] > ' ' {
		return "", "", "", false
	}
	rest = strings.TrimLeft(text, space)
	key = rest[:nameLength(rest)]

	rest = strings.TrimLeft(rest[len(key):], space)
	rest, ok = strings.CutPrefix(rest, "=")
	if !ok || key == "" {
		return "", "", "", false
	}

	value, rest, ok = cutQuoted(strings.TrimLeft(rest, space))
	return key, value, rest, ok
}

// cutQuoted takes a value in single or double quotes from the start of text. The value may not hold a "<".
func cutQuoted(text string) (value, rest string, ok bool) {
	if text == "" || (text[0] != '"' && text[0] != '\'') {
		return "", "", false
	}
	quote := text[:1]
	inner := text[1:]
	end := strings.IndexAny(inner, quote+"<")
	if end < 0 || inner[end] == '<' {
		return "", "", false
	}
	return inner[:end], inner[end+1:], true
}

// unescape resolves XML's references and leaves any other "&" as it stands, in which case ok is false.
// HTML's rules would not do: they read the "&reg" of "?a=1&region=2" as a character.
func unescape(raw string) (text string, ok bool) {
	before, rest, found := strings.Cut(raw, "&")
	if !found {
		return raw, true
	}

	const longestReference = 16
	var out strings.Builder
	ok = true
	for found {
		out.WriteString(before)
		name, _, ended := strings.Cut(rest[:min(len(rest), longestReference)], ";")
		if c := referencedCharacter(name); ended && c != 0 {
			out.WriteRune(c)
			rest = rest[len(name)+len(";"):]
		} else {
			out.WriteByte('&')
			ok = false
		}
		before, rest, found = strings.Cut(rest, "&")
	}
	return out.String() + before, ok
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// referencedCharacter gives the character that a reference names, or 0.
func referencedCharacter(name string) rune {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return entities[name]
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits = hex
		base = 16
	}
	const codePointBits = 21
	code, err := strconv.ParseUint(digits, base, codePointBits)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	return rune(code)
}
