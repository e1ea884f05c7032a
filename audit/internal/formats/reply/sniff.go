package reply

import (
	"bytes"
	"regexp"

	"golang.org/x/net/html/atom"
)

// sniffLength is how many bytes are examined to tell HTML from other text.
const sniffLength = 4096

// plainLine matches a line of Markdown or robots.txt.
var plainLine = regexp.MustCompile(`(?im)^(#{1,6} \S|[-*] \[|user-agent\s*:)`)

// looksLikeHTML judges a body by its first tag. The Content-Type decides only whether
// stray text, such as a PHP warning, may come before that tag.
func looksLikeHTML(body []byte, servedAsHTML bool) bool {
	if hasUTF16Mark(body) {
		body = decode(prefix(body, sniffLength), "")
	}

	start := prefix(afterProlog(body), sniffLength)
	if bytes.HasPrefix(start, []byte("<")) {
		return opensWithHTMLTag(start)
	}
	return servedAsHTML && hasHTMLAfterStrayText(start)
}

// hasHTMLAfterStrayText reports whether a page begins after text that is not JSON, Markdown or robots.txt.
func hasHTMLAfterStrayText(start []byte) bool {
	if isJSON := bytes.IndexAny(start, "{[") == 0; isJSON {
		return false
	}
	lower := bytes.ToLower(start)
	doctypeAt := bytes.Index(lower, []byte("<!doctype html"))
	rootAt := bytes.Index(lower, []byte("<html"))
	pageAt := max(doctypeAt, rootAt)
	return pageAt >= 0 && !plainLine.Match(lower[:pageAt])
}

// opensWithHTMLTag reports whether text that starts with "<" starts with HTML's doctype or one of its usual first tags.
func opensWithHTMLTag(start []byte) bool {
	const tagLength = 64 // enough for any tag's name, or a doctype's
	tag := bytes.ToLower(prefix(start, tagLength)[1:])
	words := bytes.FieldsFunc(tag, func(r rune) bool { return r <= ' ' || r == '>' || r == '/' })
	if len(words) == 0 {
		return false
	}

	// The words are joined because minifiers drop the space in "<!doctype html>".
	if doctype, ok := bytes.CutPrefix(bytes.Join(words, nil), []byte("!doctype")); ok {
		return bytes.HasPrefix(doctype, []byte("html"))
	}

	switch atom.Lookup(words[0]) {
	case atom.Html, atom.Head, atom.Body, atom.Title, atom.Meta, atom.Link, atom.Base,
		atom.Script, atom.Style, atom.Iframe, atom.Frameset, atom.Noscript:
		return true
	case atom.Div, atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.Hr, atom.Strong, atom.A, atom.B, atom.Br,
		atom.Img, atom.Span, atom.Center, atom.Font, atom.Pre, atom.Table, atom.Ul, atom.Form,
		atom.Main, atom.Article, atom.Section, atom.Header, atom.Footer, atom.Nav:
		return !plainLine.Match(start) // Markdown may open with these tags too
	}
	return false
}

// prefix returns at most the first length bytes.
func prefix(text []byte, length int) []byte { return text[:min(len(text), length)] }

// afterProlog skips what both HTML and XML may have before their first tag.
func afterProlog(body []byte) []byte {
	for {
		body = bytes.TrimLeft(body, "\ufeff \t\r\n\f\x00")
		switch {
		case bytes.HasPrefix(body, []byte("<!--")):
			_, body, _ = bytes.Cut(body[len("<!"):], []byte("-->"))
		case bytes.HasPrefix(body, []byte("<?")), bytes.HasPrefix(body, []byte("<![")):
			_, body, _ = bytes.Cut(body, []byte(">"))
		default:
			return body
		}
	}
}

func hasUTF16Mark(body []byte) bool {
	return bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff"))
}
