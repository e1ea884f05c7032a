// Package xmlscan walks the elements of sitemaps and feeds. Unlike encoding/xml it reads on
// past a fault, as search engines do, while noting that there was one; and it does not copy,
// which makes it fast enough for megabytes of sitemap from every site.
package xmlscan

import (
	"iter"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxDepth bounds the search for the start tag that an end tag closes. No sitemap or feed nests this deeply.
const maxDepth = 64

// Scanner reads one document, once.
type Scanner struct {
	Root  string // the first element's name, by [Local]; empty when there is none
	Fault string // the first breach of well-formedness met so far, in our words

	rest  string    // what is not yet read
	cut   bool      // the document is only the start of a file
	open  []Element // the outermost first
	ended int       // how many of the innermost open elements have ended, and are yet to be yielded

	// The text since the last tag is firstText and then laterText. Most is in one piece, which is never copied.
	firstText string
	laterText []byte
}

// Element is an element that has ended.
type Element struct {
	Name   string // as written, with any prefix
	Parent string // its parent's Name
	Text   string // what follows its last child, unescaped and trimmed

	attributes string // as written in the start tag
}

var declaredEncoding = regexp.MustCompile(`^\s*<\?xml\s[^>]*?encoding\s*=\s*["']([^"']+)`)

// Decode turns a body into text by its byte-order mark or else its XML declaration.
func Decode(body []byte) string {
	var decoder transform.Transformer = transform.Nop
	if match := declaredEncoding.FindSubmatch(body[:min(len(body), 256)]); match != nil {
		// A declaration that reads as ASCII is not in UTF-16, whatever it says.
		encoding, name := charset.Lookup(string(match[1]))
		if encoding != nil && !strings.HasPrefix(name, "utf-") {
			decoder = encoding.NewDecoder()
		}
	}
	body, _, _ = transform.Bytes(unicode.BOMOverride(decoder), body) // it replaces what it cannot decode
	return string(body)
}

// New reads a document up to its root's start tag. Cut says that it is only the start of a file, so an early end is no fault.
func New(text string, cut bool) *Scanner {
	if cut {
		text = text[:strings.LastIndexByte(text, '>')+1]
	}
	s := &Scanner{rest: text, cut: cut}
	if !utf8.ValidString(text) {
		s.fault("bytes that are not in its encoding")
	}
	if isDeclaration(text) {
		s.skipPast("?>")
	}
	for s.Root == "" && s.rest != "" {
		s.step()
	}
	return s
}

// Local returns a name in lower case and without its prefix.
func Local(name string) string {
	return strings.ToLower(name[strings.LastIndexByte(name, ':')+1:])
}

// Elements yields each element when it ends, so children come before their parent.
func (s *Scanner) Elements() iter.Seq[Element] {
	return func(yield func(Element) bool) {
		for s.rest != "" || s.ended > 0 {
			if s.ended == 0 {
				s.step()
				continue
			}
			innermost := len(s.open) - 1
			element := s.open[innermost]
			s.open = s.open[:innermost]
			s.ended--
			element.Text = s.takeText()
			if !yield(element) {
				return
			}
		}
		if len(s.open) > 0 {
			s.endedEarly()
		}
	}
}

// Attribute returns an attribute's unescaped value, or "".
func (e Element) Attribute(name string) string {
	for rest := e.attributes; ; {
		key, value, after, ok := cutAttribute(rest)
		if !ok {
			return ""
		}
		if key == name {
			value, _ = unescape(value)
			return value
		}
		rest = after
	}
}

// fault records a breach of well-formedness, unless there was one before.
func (s *Scanner) fault(what string) {
	if s.Fault == "" {
		s.Fault = what
	}
}

func (s *Scanner) endedEarly() {
	if !s.cut {
		s.fault("an end before its last tag")
	}
}

func (s *Scanner) addText(piece string) {
	if s.firstText == "" {
		s.firstText = piece
		return
	}
	s.laterText = append(s.laterText, piece...)
}

// takeText returns the text since the last tag, and forgets it.
func (s *Scanner) takeText() string {
	text := s.firstText
	if len(s.laterText) > 0 {
		text += string(s.laterText)
	}
	s.clearText()
	return strings.TrimSpace(text)
}

func (s *Scanner) clearText() {
	s.firstText = ""
	s.laterText = s.laterText[:0]
}
