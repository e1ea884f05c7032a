package xmlscan

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

const space = " \t\r\n"

// step reads one run of text or one piece of markup.
func (s *Scanner) step() {
	switch rest := s.rest; {
	case rest[0] != '<':
		s.characters()
	case strings.HasPrefix(rest, "</"):
		s.endTag()
	case len(rest) > 1 && nameLength(rest[1:2]) > 0:
		s.startTag()
	case strings.HasPrefix(rest, "<![CDATA["):
		s.addText(s.through("]]>")[len("<![CDATA["):])
	case strings.HasPrefix(rest, "<!--"):
		s.rest = rest[len("<!--"):]
		s.through("-->")
	case strings.HasPrefix(rest, "<?"):
		if isDeclaration(rest) {
			s.fault("an XML declaration that is not at its very start")
		}
		s.through("?>")
	case strings.HasPrefix(rest, "<!") && s.Root == "":
		if doctype := s.through(">"); strings.Contains(doctype, "[") && !strings.Contains(doctype, "]") {
			s.through("]")
			s.through(">")
		}
	default:
		s.fault("a bare <")
		s.addText("<")
		s.rest = rest[1:]
	}
}

// through consumes the text up to and with an end mark, and returns what came before the mark.
func (s *Scanner) through(mark string) string {
	before, after, found := strings.Cut(s.rest, mark)
	if s.rest = after; !found {
		s.endedEarly()
	}
	return before
}

func (s *Scanner) characters() {
	end, blank, escaped := 0, true, false
	for rest := s.rest; end < len(rest) && rest[end] != '<'; end++ {
		switch c := rest[end]; {
		case c > ' ':
			blank, escaped = false, escaped || c == '&'
		case c != ' ' && c != '\n' && c != '\t' && c != '\r':
			s.fault("a control character")
		}
	}
	text, ok := s.rest[:end], true
	s.rest = s.rest[end:]
	if escaped {
		text, ok = unescape(text)
	}
	switch {
	case !blank && len(s.open) == 0:
		s.fault("text outside its root element")
	case !ok:
		s.fault("an unescaped &")
	}
	s.addText(text)
}

func (s *Scanner) startTag() {
	s.rest = s.rest[len("<"):]
	element := Element{Name: s.name()}
	element.attributes = s.rest
	for {
		_, value, after, ok := cutAttribute(s.rest)
		if !ok {
			break
		}
		if _, ok := unescape(value); !ok {
			s.fault("an unescaped &")
		}
		s.rest = after
	}
	element.attributes = element.attributes[:len(element.attributes)-len(s.rest)]
	tail, empty := strings.CutSuffix(s.restOfTag(), "/")
	if tail != "" && (s.rest != "" || !s.cut) {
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
	s.piece, s.text = "", s.text[:0]
	s.open = append(s.open, element)
	if empty {
		s.ended = 1
	}
}

// endTag ends the nearest open element of that name, and with it any that were left open inside it.
func (s *Scanner) endTag() {
	s.rest = s.rest[len("</"):]
	name := s.name()
	if s.restOfTag() != "" || len(s.open) == 0 || s.open[len(s.open)-1].Name != name {
		s.fault("tags that do not match")
	}
	for i := len(s.open) - 1; i >= 0; i-- {
		if s.open[i].Name == name {
			s.ended = len(s.open) - i
			return
		}
	}
}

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
	return strings.TrimLeft(s.through(">"), space)
}

func isDeclaration(text string) bool {
	return len(text) > 5 && text[:5] == "<?xml" && strings.IndexByte(space, text[5]) >= 0
}

// nameLength measures the XML name that text starts with.
func nameLength(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case 'a' <= c && c <= 'z', 'A' <= c && c <= 'Z', c == '_', c == ':', c >= utf8.RuneSelf:
		case i > 0 && ('0' <= c && c <= '9' || c == '-' || c == '.'):
		default:
			return i
		}
	}
	return len(text)
}

// cutAttribute takes ` key="value"` from the start of text.
func cutAttribute(text string) (key, value, rest string, ok bool) {
	if text == "" || text[0] > ' ' {
		return "", "", "", false
	}
	rest = strings.TrimLeft(text, space)
	key = rest[:nameLength(rest)]
	rest, ok = strings.CutPrefix(strings.TrimLeft(rest[len(key):], space), "=")
	rest = strings.TrimLeft(rest, space)
	if !ok || key == "" || rest == "" || rest[0] != '"' && rest[0] != '\'' {
		return "", "", "", false
	}
	end := 1 + strings.IndexAny(rest[1:], rest[:1]+"<")
	if end == 0 || rest[end] == '<' {
		return "", "", "", false
	}
	return key, rest[1:end], rest[end+1:], true
}

// unescape resolves XML's references and leaves any other "&" as it stands. HTML's
// rules would not do: they read the "&reg" of "?a=1&region=2" as a character.
func unescape(raw string) (text string, ok bool) {
	before, rest, found := strings.Cut(raw, "&")
	if !found {
		return raw, true
	}
	var out strings.Builder
	for ok = true; found; before, rest, found = strings.Cut(rest, "&") {
		out.WriteString(before)
		name, _, ended := strings.Cut(rest[:min(len(rest), 16)], ";")
		if c := referent(name); ended && c != 0 {
			out.WriteRune(c)
			rest = rest[len(name)+len(";"):]
		} else {
			out.WriteByte('&')
			ok = false
		}
	}
	return out.String() + before, ok
}

var entities = map[string]rune{"amp": '&', "lt": '<', "gt": '>', "quot": '"', "apos": '\''}

// referent gives the character that a reference names, or 0.
func referent(name string) rune {
	digits, numeric := strings.CutPrefix(name, "#")
	if !numeric {
		return entities[name]
	}
	base := 10
	if hex, ok := strings.CutPrefix(digits, "x"); ok {
		digits, base = hex, 16
	}
	code, err := strconv.ParseUint(digits, base, 21)
	if err != nil || !utf8.ValidRune(rune(code)) {
		return 0
	}
	return rune(code)
}
