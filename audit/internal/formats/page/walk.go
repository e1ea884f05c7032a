package page

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

// longestName bounds the text that is kept for a heading or a control, which may nest.
const longestName = 400

// walker gathers all of a page's facts in one pass over its tree.
type walker struct {
	textWriter
	page          *Page
	main, article span   // the longest of each
	alt           string // of the last image that had one
	images, ids   int    // how many images with an alt, and elements with an id, have been met
	headingIDs    map[string]bool
	noscript      bytes.Buffer // the markup within noscript elements, which the parser leaves as text
	hasBase       bool
	hasItems      bool // microdata or RDFa, which is worth a walk of its own only then
}

// scope is what an element inherits from those around it.
type scope struct {
	region Region
	inForm bool
}

// attributes are those that matter on any element.
type attributes struct {
	id, role string
	onclick  bool
}

func walk(root *html.Node, served *url.URL) *walker {
	w := &walker{page: &Page{served: served, base: served, subjects: map[string]schemaorg.Subject{}}, headingIDs: map[string]bool{}}
	w.children(root, scope{})
	w.finish()
	return w
}

// readNoscript adds what an agent without JavaScript finds in noscript elements. To parse the whole page
// as such an agent does would let their text spill from the head into the body, and hide a shell.
func (w *walker) readNoscript() {
	if w.noscript.Len() == 0 {
		return
	}
	if root, err := html.Parse(&w.noscript); err == nil {
		p, within := w.page, walk(root, w.page.served).page
		p.Noscript = within.Text
		p.Metas, p.Links, p.jsonld = append(p.Metas, within.Metas...), append(p.Links, within.Links...), append(p.jsonld, within.jsonld...)
	}
}

func (w *walker) children(parent *html.Node, around scope) {
	for n := parent.FirstChild; n != nil; n = n.NextSibling {
		switch n.Type {
		case html.TextNode:
			w.write(n.Data)
		case html.ElementNode:
			w.element(n, around)
		}
	}
}

func (w *walker) element(n *html.Node, around scope) {
	start, images, ids := len(w.text), w.images, w.ids
	attrs := w.attributes(n)
	if !w.enter(n) {
		return
	}
	around.inForm = around.inForm || n.DataAtom == atom.Form
	if around.region == Body || around.region == Header {
		around.region = cmp.Or(regionOf(n.DataAtom, attrs.role), around.region)
	}

	w.separate(n.DataAtom)
	w.children(n, around)
	w.separate(n.DataAtom)

	content, alt := span{start, len(w.text)}, ""
	if w.images > images {
		alt = w.alt
	}
	switch level := headingLevel(n.DataAtom); {
	case n.DataAtom == atom.Main || strings.EqualFold(attrs.role, "main"):
		w.main = longer(w.main, content)
	case n.DataAtom == atom.Article:
		w.article = longer(w.article, content)
	case level > 0 && (content.len() > 0 || alt != ""):
		if attrs.id != "" && w.headingIDs[attrs.id] {
			ids++ // a repeated id leads to the first heading alone
		}
		w.headingIDs[attrs.id] = true
		w.page.Headings = append(w.page.Headings, Heading{Level: level, Text: alt, Linkable: w.ids > ids || followsTarget(n), span: content})
	case n.DataAtom == atom.A || isButton(n, attrs):
		w.control(n, around, content, alt)
	}
}

func (w *walker) attributes(n *html.Node) (attrs attributes) {
	for _, a := range n.Attr {
		switch a.Key {
		case "id":
			attrs.id = a.Val
		case "name":
			if n.DataAtom == atom.A && attrs.id == "" {
				attrs.id = a.Val
			}
		case "role":
			attrs.role = a.Val
		case "itemscope", "itemtype", "typeof":
			w.hasItems = true
		case "onclick":
			attrs.onclick = true
		}
	}
	if strings.TrimSpace(attrs.id) != "" {
		w.ids++
	}
	return attrs
}

// enter notes what an element says by itself, and reports whether its content is visible.
func (w *walker) enter(n *html.Node) bool {
	p := w.page
	switch n.DataAtom {
	case atom.Style, atom.Template, atom.Svg, atom.Iframe, atom.Noembed, atom.Noframes:
		return false
	case atom.Noscript:
		if markup := strings.TrimSpace(rawText(n)); !isLoneEmbed(markup) {
			w.noscript.WriteString(markup + "<br>")
		}
		return false
	case atom.Script:
		w.script(n)
		return false
	case atom.Title:
		if p.Title == "" {
			p.Title = collapsed(rawText(n))
		}
		return false
	case atom.Html:
		p.Lang = cmp.Or(attribute(n, "lang"), attribute(n, "xml:lang"))
	case atom.Base:
		if href := attribute(n, "href"); href != "" && !w.hasBase {
			p.base, w.hasBase = cmp.Or(p.Resolve(href), p.base), true
		}
	case atom.Meta:
		w.meta(n)
	case atom.Link:
		p.Links = append(p.Links, Link{Rel: strings.ToLower(attribute(n, "rel")), Type: mediaType(attribute(n, "type")), Href: attribute(n, "href")})
	case atom.Img:
		if alt := attribute(n, "alt"); alt != "" {
			w.alt = alt
			w.images++
		}
	case atom.Form:
		if name := attribute(n, "toolname"); name != "" {
			p.Tools.Declared = append(p.Tools.Declared, name)
		}
	}
	return true
}

func (w *walker) meta(n *html.Node) {
	content := attribute(n, "content")
	for _, a := range n.Attr {
		if a.Key == "name" || a.Key == "property" || a.Key == "http-equiv" {
			w.page.Metas = append(w.page.Metas, Meta{Name: strings.ToLower(strings.TrimSpace(a.Val)), Content: content})
		}
	}
}

func (w *walker) script(n *html.Node) {
	if src := attribute(n, "src"); src != "" {
		w.page.Scripts = append(w.page.Scripts, src)
	}
	switch kind := mediaType(attribute(n, "type")); {
	case kind == "application/ld+json":
		w.page.jsonld = append(w.page.jsonld, rawText(n))
	case kind == "" || kind == "module" || strings.HasSuffix(kind, "javascript"):
		w.page.Tools.scan(rawText(n))
	}
}

func (w *walker) control(n *html.Node, around scope, content span, alt string) {
	p := w.page
	control := Control{Region: around.region, Order: len(p.Anchors) + len(p.Buttons), span: content}
	var linked bool
	for _, a := range n.Attr {
		switch a.Key {
		case "href":
			control.Href, linked = strings.TrimSpace(a.Val), n.DataAtom == atom.A
		case "rel":
			control.Rel = strings.ToLower(a.Val)
		case "aria-expanded", "aria-haspopup":
			control.Opens = control.Opens || a.Key == "aria-expanded" || a.Val == "true" || a.Val == "menu"
		case "class":
			control.Class = a.Val
		}
	}
	control.Label = cmp.Or(attribute(n, "aria-label"), attribute(n, "title"), alt)
	if linked {
		p.Anchors = append(p.Anchors, control)
		return
	}
	kind := strings.ToLower(attribute(n, "type"))
	if n.DataAtom == atom.Input {
		control.Text = attribute(n, "value")
	}
	control.Submits = around.inForm && (n.DataAtom == atom.Button || n.DataAtom == atom.Input) && kind != "button" && kind != "reset"
	p.Buttons = append(p.Buttons, control)
}

// finish fills in what could not be known before the text was whole.
func (w *walker) finish() {
	p := w.page
	p.Text = string(w.text)
	main := cmp.Or(w.main, w.article)
	if p.HasMain = main.len() > 0; !p.HasMain {
		main = span{0, len(p.Text)}
	}
	p.MainText = main.of(p.Text)
	name := func(s span) string {
		if s.len() <= longestName {
			return oneLine(s.of(p.Text))
		}
		return oneLine(strings.ToValidUTF8(span{s.start, s.start + longestName}.of(p.Text), ""))
	}
	for i := range p.Headings {
		h := &p.Headings[i]
		h.Text, h.InMain = cmp.Or(name(h.span), h.Text), h.span.within(main)
	}
	for _, controls := range [][]Control{p.Anchors, p.Buttons} {
		for i := range controls {
			c := &controls[i]
			c.Text, c.InMain = cmp.Or(name(c.span), c.Text), c.span.within(main) && (c.span.len() > 0 || c.Region == Body)
		}
	}
}

// separate keeps the words of neighbouring blocks and cells apart.
func (w *walker) separate(element atom.Atom) {
	switch element {
	case atom.Div, atom.P, atom.Li, atom.Br, atom.Tr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Table, atom.Caption, atom.Form, atom.Fieldset, atom.Legend,
		atom.Main, atom.Article, atom.Section, atom.Nav, atom.Aside, atom.Header, atom.Footer, atom.Address, atom.Center,
		atom.Blockquote, atom.Pre, atom.Hr, atom.Figure, atom.Figcaption, atom.Details, atom.Summary, atom.Dialog, atom.Option:
		w.breakLine()
	case atom.Td, atom.Th, atom.Button, atom.Label, atom.Img, atom.Input, atom.Textarea:
		w.space()
	}
}

// isLoneEmbed holds for the lazy images and tracking frames that most noscript elements are.
func isLoneEmbed(markup string) bool {
	return strings.HasPrefix(markup, "<iframe") || strings.HasPrefix(markup, "<img") && strings.Count(markup, "<") == 1
}

func longer(a, b span) span {
	if b.len() > a.len() {
		return b
	}
	return a
}

func regionOf(element atom.Atom, role string) Region {
	switch {
	case element == atom.Nav, role == "navigation":
		return Navigation
	case element == atom.Header, role == "banner":
		return Header
	case element == atom.Footer, role == "contentinfo":
		return Footer
	case element == atom.Aside, role == "complementary":
		return Aside
	case element == atom.Dialog, role == "dialog", role == "alertdialog":
		return Dialog
	}
	return Body
}

func headingLevel(element atom.Atom) int {
	switch element {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		return int(element.String()[1] - '0')
	}
	return 0
}

func isButton(n *html.Node, attrs attributes) bool {
	if n.DataAtom == atom.Input {
		kind := strings.ToLower(attribute(n, "type"))
		return kind == "submit" || kind == "button"
	}
	return n.DataAtom == atom.Button || attrs.role == "button" || attrs.onclick
}

// followsTarget reports whether a heading opens a section with an id, or follows an empty anchor with one.
func followsTarget(heading *html.Node) bool {
	before := heading.PrevSibling
	for before != nil && before.Type != html.ElementNode {
		if before.Type == html.TextNode && strings.TrimSpace(before.Data) != "" {
			return false
		}
		before = before.PrevSibling
	}
	if before == nil {
		return heading.Parent.DataAtom == atom.Section && attribute(heading.Parent, "id") != ""
	}
	return (before.DataAtom == atom.A || before.DataAtom == atom.Span) && before.FirstChild == nil &&
		cmp.Or(attribute(before, "id"), attribute(before, "name")) != ""
}

func attribute(n *html.Node, key string) string {
	for _, a := range n.Attr {
		if a.Key == key {
			return strings.TrimSpace(a.Val)
		}
	}
	return ""
}

// rawText returns the content of a script or title.
func rawText(n *html.Node) string {
	if n.FirstChild == nil || n.FirstChild.Type != html.TextNode {
		return ""
	}
	return n.FirstChild.Data
}

func mediaType(contentType string) string {
	name, _, _ := strings.Cut(contentType, ";")
	return strings.ToLower(strings.TrimSpace(name))
}
