package reply

import (
	"bytes"
	"regexp"

	"golang.org/x/net/html/atom"
)

const sniffLength = 4096

// plainLine matches a line of Markdown or robots.txt.
var plainLine = regexp.MustCompile(`(?im)^(#{1,6} \S|[-*] \[|user-agent\s*:)`)

// looksLikeHTML judges by the first tag. The Content-Type settles only whether
// stray text, such as a PHP warning, may come before it.
func looksLikeHTML(body []byte, servedAsHTML bool) bool {
	if bytes.HasPrefix(body, []byte("\xff\xfe")) || bytes.HasPrefix(body, []byte("\xfe\xff")) {
		body = decode(body[:min(len(body), sniffLength)], "")
	}
	start := afterProlog(body)
	start = start[:min(len(start), sniffLength)]
	if len(start) == 0 || start[0] != '<' {
		if !servedAsHTML || bytes.IndexAny(start, "{[") == 0 {
			return false
		}
		start = bytes.ToLower(start)
		at := max(bytes.Index(start, []byte("<!doctype html")), bytes.Index(start, []byte("<html")))
		return at >= 0 && !plainLine.Match(start[:at])
	}
	words := bytes.FieldsFunc(bytes.ToLower(start[1:min(len(start), 64)]), func(r rune) bool { return r <= ' ' || r == '>' || r == '/' })
	if len(words) == 0 {
		return false
	}
	if doctype, ok := bytes.CutPrefix(bytes.Join(words, nil), []byte("!doctype")); ok { // minifiers drop the space
		return bytes.HasPrefix(doctype, []byte("html"))
	}
	switch atom.Lookup(words[0]) {
	case atom.Html, atom.Head, atom.Body, atom.Title, atom.Meta, atom.Link, atom.Base, atom.Script, atom.Style, atom.Iframe, atom.Frameset, atom.Noscript:
		return true
	case atom.Div, atom.P, atom.H1, atom.H2, atom.H3, atom.H4, atom.Hr, atom.Strong, atom.A, atom.B, atom.Br, atom.Img, atom.Span, atom.Center, atom.Font, atom.Pre,
		atom.Table, atom.Ul, atom.Form, atom.Main, atom.Article, atom.Section, atom.Header, atom.Footer, atom.Nav:
		return !plainLine.Match(start) // Markdown may open with these
	}
	return false
}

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
