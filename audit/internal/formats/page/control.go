package page

import (
	"cmp"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/sitewave-project/sitewave/audit/internal/formats/attr"
)

// longestName bounds the text that is kept for a heading or a control, which may nest.
const longestName = 400

func (c contents) place() Place {
	return Place{Start: c.text.start, End: c.text.end, element: c.elements.start}
}

// nameIn returns the text of a heading or control on one line, cut to longestName.
func (p Place) nameIn(text string) string {
	name := span{start: p.Start, end: min(p.End, p.Start+longestName)}
	if name.end == p.End {
		return oneLine(name.of(text))
	}
	return oneLine(strings.ToValidUTF8(name.of(text), "")) // the cut may split a character
}

// addHeading notes a heading. Its Text is a picture's name until finish finds text of its own.
func (w *walker) addHeading(n *html.Node, id string, around scope, found contents) {
	targets := found.ids
	if id != "" && w.headingIDs[id] {
		targets-- // a repeated id leads only to the first heading that has it
	}
	w.headingIDs[id] = true

	heading := Heading{
		Place:    found.place(),
		Level:    headingLevel(n.DataAtom),
		Text:     found.alt,
		Linkable: targets > 0 || followsTarget(n),
		isTitle:  n.DataAtom == atom.H1 && around.link == nil && found.prose() > 0,
	}
	w.page.Headings = append(w.page.Headings, heading)
	w.headings++
	if heading.isTitle {
		w.titles++
		w.titleEnd = found.text.end
	}
}

// addControl notes an a element with an href as an anchor, and any other control as a button.
func (w *walker) addControl(n *html.Node, around scope, found contents) {
	p := w.page
	control := Control{
		Place:      found.place(),
		Label:      cmp.Or(attr.Value(n, attr.AriaLabel), attr.Value(n, attr.Title), found.alt),
		Class:      attr.Class(n),
		Region:     around.region,
		HasPicture: found.images > 0,
		Order:      len(p.Anchors) + len(p.Buttons),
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
		control.Type = mediaType(attr.Value(n, attr.Type))
		p.Anchors = append(p.Anchors, control)
		w.links++
		w.linkText += found.prose()
		return
	}

	if n.DataAtom == atom.Input {
		control.Text = attr.Value(n, attr.InputValue)
	}
	if around.link != nil {
		control.Href = attr.Value(around.link, attr.Href)
	}
	control.Submits = around.inForm && isSubmitButton(n)
	p.Buttons = append(p.Buttons, control)
	w.buttons++
}

// addField notes an input, select or textarea element that a visitor fills in.
func (w *walker) addField(n *html.Node) {
	field := Field{Type: n.Data, Name: attr.Value(n, attr.ElementName)}
	if n.DataAtom == atom.Input {
		field.Type = cmp.Or(strings.ToLower(attr.Value(n, attr.Type)), "text")
	}
	switch field.Type {
	case "hidden", "submit", "button", "reset", "image":
		return
	}
	w.page.Fields = append(w.page.Fields, field)
	w.fields++
}

// markEmailForm marks the buttons of a form that asks for an email address and little else.
func (w *walker) markEmailForm(form contents) {
	const mostFields = 3 // with a name and a box to tick
	if form.fields > mostFields || form.text.len() > longestNotice {
		return
	}
	asksEmail := false
	for _, field := range w.page.Fields[w.fields-form.fields:] {
		if field.Type == "password" || field.Type == "textarea" {
			return
		}
		asksEmail = asksEmail || field.Type == "email" || strings.Contains(strings.ToLower(field.Name), "mail")
	}
	for i := w.buttons - form.buttons; i < w.buttons; i++ {
		w.page.Buttons[i].AsksEmail = asksEmail
	}
}
