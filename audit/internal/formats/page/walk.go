package page

import (
	"bytes"
	"cmp"
	"net/url"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
	"github.com/sitewave-project/sitewave/audit/internal/formats/schemaorg"
)

// longestName bounds the text that is kept for a heading or a control, which may nest.
const longestName = 400

// walker gathers all of a page's facts in one pass over its tree. It reads attributes only
// through package attr, since the page was slimmed before it was parsed.
type walker struct {
	textWriter
	page *Page

	main, article span   // the text of the longest element of each kind
	images        int    // how many images with an alt have been met
	lastAlt       string // the alt of the last of them
	ids           int    // how many elements with an id have been met
	headingIDs    map[string]bool
	noscript      bytes.Buffer // the markup within noscript elements, which the parser leaves as text
	hasBase       bool         // a base element has been met; only the first counts
	hasItems      bool         // the page has microdata or RDFa, without which no walk is made for them
}

// scope is what an element inherits from those around it.
type scope struct {
	region Region
	inForm bool
}

// commonAttributes are those that matter on any element.
type commonAttributes struct {
	id      string // or an anchor's name, to which a fragment leads too
	role    string
	onclick bool
}

// content is what the walk found within one element.
type content struct {
	text span
	alt  string // of the last image that has one
	ids  int    // how many elements have an id, this one included
}

// walk gathers the facts of a parsed page that was served from an address.
func walk(root *html.Node, served *url.URL) *walker {
	w := &walker{
		page:       &Page{served: served, base: served, subjects: map[string]schemaorg.Subject{}},
		headingIDs: map[string]bool{},
	}
	w.children(root, scope{})
	w.finish()
	return w
}

// readNoscript adds what an agent without JavaScript finds in noscript elements. They are parsed apart: if the whole
// page were parsed with scripting off, their text would move from the head into the body, and a shell would not look empty.
func (w *walker) readNoscript() {
	if w.noscript.Len() == 0 {
		return
	}
	root, err := html.Parse(&w.noscript)
	if err != nil {
		return
	}

	p := w.page
	within := walk(root, p.served).page
	p.Noscript = within.Text
	p.Metas = append(p.Metas, within.Metas...)
	p.Links = append(p.Links, within.Links...)
	p.jsonld = append(p.jsonld, within.jsonld...)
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

// element walks an element's content, and then notes the element if it is a main block, a heading or a control.
func (w *walker) element(n *html.Node, around scope) {
	textBefore := len(w.text)
	imagesBefore := w.images
	idsBefore := w.ids

	common := w.readCommonAttributes(n)
	if visible := w.enter(n); !visible {
		return
	}
	inner := around.within(n.DataAtom, common.role)
	w.separate(n.DataAtom)
	w.children(n, inner)
	w.separate(n.DataAtom)

	found := content{text: span{start: textBefore, end: len(w.text)}, ids: w.ids - idsBefore}
	if w.images > imagesBefore {
		found.alt = w.lastAlt
	}
	isEmpty := found.text.len() == 0 && found.alt == ""

	switch {
	case n.DataAtom == atom.Main || strings.EqualFold(common.role, "main"):
		w.main = longer(w.main, found.text)
	case n.DataAtom == atom.Article:
		w.article = longer(w.article, found.text)
	case headingLevel(n.DataAtom) > 0 && !isEmpty:
		w.addHeading(n, common.id, found)
	case n.DataAtom == atom.A || isButton(n, common):
		w.addControl(n, inner, found)
	}
}

// within returns the scope inside an element. The outermost landmark names the region,
// except that a header gives way to one inside it, such as a menu.
func (s scope) within(element atom.Atom, role string) scope {
	if element == atom.Form {
		s.inForm = true
	}
	if s.region == Body || s.region == Header {
		if region := regionOf(element, role); region != Body {
			s.region = region
		}
	}
	return s
}

// readCommonAttributes also counts the element's id, and notes whether it starts an item of structured data.
func (w *walker) readCommonAttributes(n *html.Node) commonAttributes {
	var common commonAttributes
	for name, value := range attr.All(n) {
		switch name {
		case attr.ID:
			common.id = value
		case attr.ElementName:
			if n.DataAtom == atom.A && common.id == "" {
				common.id = value
			}
		case attr.Role:
			common.role = value
		case attr.ItemScope, attr.ItemType, attr.TypeOf:
			w.hasItems = true
		case attr.OnClick:
			common.onclick = true
		}
	}
	if strings.TrimSpace(common.id) != "" {
		w.ids++
	}
	return common
}

// enter notes what an element says by itself, and reports whether its content is visible.
func (w *walker) enter(n *html.Node) (visible bool) {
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
		w.addScript(n)
		return false
	case atom.Title:
		if p.Title == "" {
			p.Title = collapsed(rawText(n))
		}
		return false
	case atom.Html:
		p.Lang = cmp.Or(attr.Value(n, attr.Lang), attr.Value(n, attr.XMLLang))
	case atom.Base:
		w.setBase(attr.Value(n, attr.Href))
	case atom.Meta:
		w.addMeta(n)
	case atom.Link:
		p.Links = append(p.Links, Link{
			Rel:  strings.ToLower(attr.Value(n, attr.Rel)),
			Type: mediaType(attr.Value(n, attr.Type)),
			Href: attr.Value(n, attr.Href),
		})
	case atom.Img:
		if alt := attr.Value(n, attr.Alt); alt != "" {
			w.lastAlt = alt
			w.images++
		}
	case atom.Form:
		if name := attr.Value(n, attr.ToolName); name != "" {
			p.Tools.Declared = append(p.Tools.Declared, name)
		}
	}
	return true
}

// setBase applies the href of the first base element that has one.
func (w *walker) setBase(href string) {
	if href == "" || w.hasBase {
		return
	}
	w.hasBase = true
	if base := w.page.Resolve(href); base != nil {
		w.page.base = base
	}
}

// addMeta notes a meta tag once under each name that it has.
func (w *walker) addMeta(n *html.Node) {
	text := attr.Value(n, attr.Content)
	for name, value := range attr.All(n) {
		if name == attr.ElementName || name == attr.Property || name == attr.HTTPEquiv {
			meta := Meta{Name: strings.ToLower(strings.TrimSpace(value)), Content: text}
			w.page.Metas = append(w.page.Metas, meta)
		}
	}
}

// addScript notes a script's address, its JSON-LD or the tools that it registers.
// Slimming empties any script for which scriptMayHoldFacts is false.
func (w *walker) addScript(n *html.Node) {
	if src := attr.Value(n, attr.Src); src != "" {
		w.page.Scripts = append(w.page.Scripts, src)
	}

	kind := mediaType(attr.Value(n, attr.Type))
	switch {
	case kind == "application/ld+json":
		w.page.jsonld = append(w.page.jsonld, rawText(n))
	case kind == "" || kind == "module" || strings.HasSuffix(kind, "javascript"):
		w.page.Tools.scan(rawText(n))
	}
}

// addHeading notes a heading. Its Text is an image's alt until finish finds text of its own.
func (w *walker) addHeading(n *html.Node, id string, found content) {
	targets := found.ids
	if id != "" && w.headingIDs[id] {
		targets-- // a repeated id leads only to the first heading that has it
	}
	w.headingIDs[id] = true

	w.page.Headings = append(w.page.Headings, Heading{
		Level:    headingLevel(n.DataAtom),
		Text:     found.alt,
		Linkable: targets > 0 || followsTarget(n),
		span:     found.text,
	})
}

// addControl notes an a element with an href as an anchor, and any other control as a button.
func (w *walker) addControl(n *html.Node, around scope, found content) {
	p := w.page
	control := Control{
		Label:  cmp.Or(attr.Value(n, attr.AriaLabel), attr.Value(n, attr.Title), found.alt),
		Class:  attr.Class(n),
		Region: around.region,
		Order:  len(p.Anchors) + len(p.Buttons),
		span:   found.text,
	}

	hasHref := false
	for name, value := range attr.All(n) {
		switch name {
		case attr.Href:
			control.Href = strings.TrimSpace(value)
			hasHref = true
		case attr.Rel:
			control.Rel = strings.ToLower(value)
		case attr.AriaExpanded:
			control.Opens = true
		case attr.AriaHasPopup:
			control.Opens = control.Opens || value == "true" || value == "menu"
		}
	}
	if hasHref && n.DataAtom == atom.A {
		p.Anchors = append(p.Anchors, control)
		return
	}

	if n.DataAtom == atom.Input {
		control.Text = attr.Value(n, attr.InputValue)
	}
	control.Submits = around.inForm && isSubmitButton(n)
	p.Buttons = append(p.Buttons, control)
}

// finish fills in what could not be known before the text was whole.
func (w *walker) finish() {
	p := w.page
	p.Text = string(w.text)

	main := w.main
	if main.len() == 0 {
		main = w.article
	}
	p.HasMain = main.len() > 0
	if !p.HasMain {
		main = span{start: 0, end: len(p.Text)}
	}
	p.MainText = main.of(p.Text)

	for i := range p.Headings {
		heading := &p.Headings[i]
		heading.Text = cmp.Or(nameAt(heading.span, p.Text), heading.Text)
		heading.InMain = heading.span.within(main)
	}
	finishControls(p.Anchors, p.Text, main)
	finishControls(p.Buttons, p.Text, main)
}

func finishControls(controls []Control, text string, main span) {
	for i := range controls {
		control := &controls[i]
		control.Text = cmp.Or(nameAt(control.span, text), control.Text)
		// An empty span at the edge of the main text may be that of a picture link in the header or footer beside it.
		mayBeBeside := control.span.len() == 0 && control.Region != Body
		control.InMain = control.span.within(main) && !mayBeBeside
	}
}

// nameAt returns the text of a heading or control on one line, cut to longestName.
func nameAt(s span, text string) string {
	if s.len() <= longestName {
		return oneLine(s.of(text))
	}
	start := span{start: s.start, end: s.start + longestName}
	return oneLine(strings.ToValidUTF8(start.of(text), "")) // the cut may split a character
}

// separate keeps the words of neighbouring blocks and cells apart.
func (w *walker) separate(element atom.Atom) {
	switch element {
	case atom.Div, atom.P, atom.Li, atom.Br, atom.Tr, atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6,
		atom.Ul, atom.Ol, atom.Dl, atom.Dt, atom.Dd, atom.Table, atom.Caption, atom.Form, atom.Fieldset, atom.Legend,
		atom.Main, atom.Article, atom.Section, atom.Nav, atom.Aside, atom.Header, atom.Footer, atom.Address, atom.Center,
		atom.Blockquote, atom.Pre, atom.Hr, atom.Figure, atom.Figcaption,
		atom.Details, atom.Summary, atom.Dialog, atom.Option:
		w.breakLine()
	case atom.Td, atom.Th, atom.Button, atom.Label, atom.Img, atom.Input, atom.Textarea:
		w.space()
	}
}
