package robots

import (
	"bytes"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// isMarkup reports whether a file opens with a tag, as one does that a site's template has wrapped.
func isMarkup(text string) bool { return strings.HasPrefix(strings.TrimSpace(text), "<") }

// readMarkup reads the records in the text of an HTML page. A record ends with its line, or at a tag such as <br>.
func (p *parser) readMarkup(markup string) {
	if !strings.Contains(strings.ToLower(markup), "user-agent") {
		return
	}

	var text strings.Builder // since the last tag that ends a record
	inCode := false
	tokens := html.NewTokenizer(strings.NewReader(markup))
	for kind := tokens.Next(); kind != html.ErrorToken; kind = tokens.Next() {
		if kind == html.TextToken && !inCode {
			text.Write(tokens.Text())
			continue
		}
		if kind == html.CommentToken { // a parser that reads line by line obeys these too
			p.readText(text.String())
			text.Reset()
			p.readText(string(tokens.Text()))
			continue
		}

		linesSkipped := bytes.Count(tokens.Raw(), []byte("\n"))
		name, _ := tokens.TagName()
		tag := atom.Lookup(name)
		inCode = kind == html.StartTagToken && (tag == atom.Script || tag == atom.Style)
		if isInline(tag) && linesSkipped == 0 {
			continue
		}

		p.readText(text.String())
		p.line += linesSkipped
		text.Reset()
	}
	p.readText(text.String())
}

// isInline reports whether a tag may stand inside a record, as a link around a sitemap's address does.
func isInline(tag atom.Atom) bool {
	switch tag {
	case atom.A, atom.B, atom.Code, atom.Em, atom.Font, atom.I, atom.Span, atom.Strong:
		return true
	}
	return false
}
